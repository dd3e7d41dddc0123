#include "compute/analysis/scanner.hpp"

#include <algorithm>

#include "compute/analysis/counterparts.hpp"
#include "compute/core/errors.hpp"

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

Box room_for_variants(const ScanJob& job, std::span<const Backbone> backbones) {
  constexpr double kLongestSideChain = 8.5, kMethyl = 3.5;  // Å from Cα, with the last atom's radius
  const Structure& molecule = *job.molecule;
  const std::vector<PointCharge> atoms = charges_from(job.grid.origin, molecule, molecule.positions);
  Box box = box_of_solute(molecule, job.grid, job.part, job.partner);
  for (const Variant& variant : job.variants) {
    for (const auto& [residue, to] : variant.mutations) {
      const Vec3d ca = atoms[backbones[residue].ca].position().as<double>();
      box = enclosing(box, widened({ca, ca}, to == "ALA" || to == "GLY" ? kMethyl : kLongestSideChain));
    }
  }
  return with_room(widened(box, job.surface.offset));
}

}  // namespace

Scanner::Scanner(Device& device, std::shared_ptr<const ScanJob> job) : result_{std::move(job)}, solver_(device) {
  grid_.covers = room_for_variants(job_, backbones_);
}

Descriptors Scanner::measure(const Counterpart& variant, const Progress& progress) {
  const auto own = [&](const Mask& mask) { return mask_in_variant(mask, variant, backbones_); };
  const DescriptorQuery query{own(job_.charged), own(job_.part), own(job_.partner),
                              own(job_.over),    job_.surface,   job_.patch_level};
  return solver_.solve(*variant.structure, grid_, query, progress).descriptors;
}

void Scanner::run(const Progress& progress) {
  const std::size_t count = job_.variants.size();
  const auto measure_next = [&](const Counterpart& variant, std::size_t done) {
    const double share = 1 / static_cast<double>(count + 1), from = share * static_cast<double>(done);
    if (!progress(from)) throw Cancelled();
    return measure(variant, part_of(progress, from, from + share));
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
  result_.report = solver_.report();
}

}  // namespace molvolt
