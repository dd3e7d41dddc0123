#include "compute/analysis/binding.hpp"

#include <array>

#include "compute/analysis/interface.hpp"
#include "compute/core/errors.hpp"

namespace molvolt {
namespace {

std::vector<AtomCharge> charges_among(const Solute& solute, int first, int count) {
  std::vector<AtomCharge> charges;
  charges.reserve(count);
  for (int atom = first; atom < first + count; ++atom) charges.push_back({atom, solute.atoms[atom].charge});
  return charges;
}

}  // namespace

// The complex is solved with each side's charges alone, and each side is solved alone. The linear equation's two
// potentials add up to the complex's; the nonlinear one needs a solve with all charges.
BindingEnergy binding_energy(SoluteSolver& solver, const Solute& part, const Solute& partner, SharedGrid grid,
                             Index atoms, const Progress& progress) {
  if (part.size() == 0 || partner.size() == 0) throw AtomError("one of the two sides has no charges and no radii");
  const std::array sides{&part, &partner};
  const std::array firsts{0, part.size()};
  Solute complex = part;
  complex.append(partner);
  grid.covers = with_room(complex.box());
  solver.report = {};

  BindingEnergy result{{}, std::vector<double>(atoms), std::vector<double>(atoms)};
  PbQuery query;
  for (const int side : {0, 1}) {
    query.charge_sets.push_back(charges_among(complex, firsts[side], sides[side]->size()));
    for (const InterfaceDot& dot : buried_dots(*sides[side], *sides[1 - side], grid.task.probe_radius)) {
      result.dots.push_back(dot);
      result.buried_area += dot.area;
      query.points.push_back(dot.position.as<double>());
    }
  }
  const bool is_nonlinear = PbProblem(grid.task, grid.origin).is_nonlinear();
  if (is_nonlinear) query.charge_sets.push_back(charges_among(complex, 0, complex.size()));
  const std::vector<PbResponse> bound = solver.respond(complex, grid, query, part_of(progress, 0, 0.6));

  for (const int side : {0, 1}) {
    const Solute& solute = *sides[side];
    const PbResponse free = solver.alone(solute, grid, part_of(progress, 0.6 + 0.2 * side, 0.8 + 0.2 * side));
    const std::vector<double> coulomb = solver.coulomb_at(*sides[1 - side], solute, grid.task);
    double& desolvation = side == 0 ? result.part_desolvation : result.partner_desolvation;
    desolvation = bound[side].of_salt - free.of_salt;
    result.of_salt += desolvation;
    for (int i = 0; i < solute.size(); ++i) {
      const int at = firsts[side] + i;
      const double half = solute.atoms[i].charge / 2.0, own = bound[side].at_atoms[at];
      const double of_other = is_nonlinear ? bound[2].at_atoms[at] - own : bound[1 - side].at_atoms[at];
      desolvation += result.desolvation_of_atoms[solute.sources[i]] = half * (own - free.at_atoms[i]);
      result.interaction += result.interaction_of_atoms[solute.sources[i]] = half * (of_other + coulomb[i]);
      result.coulomb += half * coulomb[i];
    }
  }
  const double of_salt = is_nonlinear ? bound[2].of_salt - bound[0].of_salt - bound[1].of_salt : 0;
  result.interaction += of_salt;
  result.of_salt += of_salt;
  result.complementarity = score_complementarity(result.dots, bound[0].at_points, bound[1].at_points,
                                                 grid.task.potential.pb.inner_dielectric);
  result.report = solver.report;
  return result;
}

}  // namespace molvolt
