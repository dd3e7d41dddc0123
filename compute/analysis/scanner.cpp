#include "compute/analysis/scanner.hpp"

#include <algorithm>

#include "compute/analysis/counterparts.hpp"
#include "compute/analysis/patches.hpp"
#include "compute/field/atom_errors.hpp"
#include "compute/topology/radii.hpp"
#include "compute/topology/residue_kinds.hpp"

namespace molvolt {
namespace {

// An atom that the variant has gained is selected if its residue's Cα is.
Mask mask_in_variant(const Mask& mask, const Counterpart& variant, std::span<const Backbone> backbones) {
  if (!mask) return nullptr;
  std::vector<bool> flags(variant.sources.size());
  for (std::size_t i = 0; i < flags.size(); ++i)
    flags[i] =
        (*mask)[variant.sources[i] >= 0 ? variant.sources[i] : backbones[variant.structure->atoms[i].residue].ca];
  return mask_of(std::move(flags));
}

Box room_for_variants(const ScanJob& job) {
  constexpr double kLongestSideChain = 8.5, kMethyl = 3.5;  // Å from Cα, with the last atom's radius
  const Structure& molecule = *job.molecule;
  const std::vector<PointCharge> atoms = charges_from(job.grid.origin, molecule, molecule.positions);
  const std::vector<float> radii = boundary_radii(molecule, job.grid.task.potential.pb.radii);
  const std::vector<Backbone> backbones = backbones_of(molecule);
  Box box = Solute(atoms, radii, either(job.part, job.partner)).box();
  for (const Variant& variant : job.variants) {
    for (const auto& [residue, to] : variant.mutations) {
      const Vec3d ca = atoms[backbones[residue].ca].position().as<double>();
      box = enclosing(box, widened({ca, ca}, to == "ALA" || to == "GLY" ? kMethyl : kLongestSideChain));
    }
  }
  return with_room(widened(box, job.surface.offset));
}

}  // namespace

Scanner::Scanner(Device& device, std::shared_ptr<const ScanJob> job)
    : result_{std::move(job)}, solver_(device), surface_(device) {
  grid_.covers = room_for_variants(job_);
}

Descriptors Scanner::measure(const Counterpart& variant, const Progress& progress) {
  const Structure& structure = *variant.structure;
  const std::vector<Backbone> backbones = backbones_of(*job_.molecule);
  const auto own = [&](const Mask& mask) { return mask_in_variant(mask, variant, backbones); };
  const Mask charged = own(job_.charged), part = own(job_.part), partner = own(job_.partner);
  const Mask both = either(part, partner);
  std::vector<PointCharge> atoms = charges_from(grid_.origin, structure, structure.positions);
  for (Index i = 0; i < std::ssize(atoms); ++i)
    if (!holds(charged, i)) atoms[i].charge = 0;
  const auto radii =
      std::make_shared<const std::vector<float>>(boundary_radii(structure, grid_.task.potential.pb.radii));
  const Solute whole(atoms, *radii, both);

  surface_.shape(structure, std::make_shared<const std::vector<PointCharge>>(atoms), both, job_.surface, radii);
  std::vector<SurfaceVertex> vertices = surface_.vertices().download();
  PbQuery query;
  query.points.reserve(vertices.size());
  for (const SurfaceVertex& vertex : vertices)
    query.points.push_back(vertex.outside(static_cast<float>(job_.surface.offset)).as<double>());
  const PbResponse response = solver_.respond(whole, grid_, std::move(query), part_of(progress, 0, 0.6))[0];
  for (std::size_t v = 0; v < vertices.size(); ++v) vertices[v].potential = static_cast<float>(response.at_points[v]);

  Descriptors found{
      .solvation = energy_of(whole, response),
      .net_charge = total_charge(whole.atoms),
      .dipole = centred_dipole(whole.atoms).value_or(CentredDipole{}).debye,
      .surface = sum_surface(vertices, surface_.triangles().download(), job_.patch_level, own(job_.over))};
  if (!part) return found;
  const Solute first(atoms, *radii, part), second(atoms, *radii, partner);
  if (first.size() == 0 || second.size() == 0) throw AtomError("one of the two sides has no charges and no radii");
  found.binding = found.solvation - energy_of(first, solver_.alone(first, grid_, part_of(progress, 0.6, 0.8))) -
                  energy_of(second, solver_.alone(second, grid_, part_of(progress, 0.8, 1)));
  const std::vector<double> coulomb = solver_.coulomb_at(second, first, grid_.task);
  for (int i = 0; i < first.size(); ++i) found.binding += first.atoms[i].charge * coulomb[i];
  return found;
}

void Scanner::run(const Progress& progress) {
  const std::size_t count = job_.variants.size();
  const auto measure_next = [&](const Counterpart& variant, std::size_t done) {
    const double share = 1 / static_cast<double>(count + 1), from = share * static_cast<double>(done);
    if (!progress(from)) throw Cancelled();
    return naming_atoms(*variant.structure, [&] { return measure(variant, part_of(progress, from, from + share)); });
  };
  const auto build_ahead = [&] {
    for (std::size_t n = result_.variants.size() + coming_.size(); n < count && std::ssize(coming_) < job_.threads; ++n)
      coming_.emplace_back(std::async(std::launch::async, [&job = job_, n] {
        return mutant_of(*job.molecule, job.variants[n].mutations, job.ph);
      }));
  };
  build_ahead();
  if (!has_original_) result_.original = measure_next(same_atoms(job_.molecule), 0);
  has_original_ = true;
  while (!coming_.empty()) {
    result_.variants.push_back(measure_next(coming_.front().get(), result_.variants.size() + 1));
    coming_.pop_front();
    build_ahead();
  }
  result_.report = solver_.report;
}

}  // namespace molvolt
