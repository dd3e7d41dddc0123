#include "compute/dynamics/forces.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"
#include "compute/physics/extra_points.hpp"
#include "compute/physics/obc2.hpp"
#include "compute/topology/molecules.hpp"
#include "compute/topology/solvent.hpp"

namespace molvolt {
namespace {

std::optional<std::string> box_obstacle(const std::optional<Cell>& cell, double cutoff) {
  if (!cell) return "the topology is periodic, but its coordinates have no box";
  if (cell->width() >= 2 * cutoff) return std::nullopt;
  return fmt::format("the box is {:.1f} Å across, less than twice the cutoff of {:g} Å", cell->width(), cutoff);
}

}  // namespace

Solvent usual_solvent(const Structure& structure) {
  const bool is_periodic = structure.topology && structure.topology->periodic;
  return is_periodic && (structure.cell || has_water(structure)) ? Solvent::pme : Solvent::obc2;
}

std::optional<std::string> force_field_obstacle(const Structure& structure) {
  if (!structure.topology)
    return structure.has_charges ? "the file has charges but no force field; forces need an Amber topology, or else "
                                   "--prepare, which replaces the charges with Amber's"
                                 : "the file has no force field until it is prepared";
  const Topology& topology = *structure.topology;
  if (!topology.unsupported.empty()) {
    return fmt::format("the topology has {}, which molvolt does not compute; it still gives maps",
                       fmt::join(topology.unsupported, " and "));
  }
  if (topology.atom_count() < structure.charged()) {
    return fmt::format(
        "the ligand {} has charges but no bonds, angles or torsions of a force field; it gets those if its file has "
        "all its hydrogens, unless --ligand-charges is none",
        describe(structure.residues[structure.atoms[topology.atom_count()].residue]));
  }
  if (topology.atom_count() > kMaxDynamicsAtoms)
    return fmt::format("{} atoms are over the limit of {} for forces", topology.atom_count(), kMaxDynamicsAtoms);
  return std::nullopt;
}

std::optional<std::string> dynamics_obstacle(const Structure& structure, const DynamicsSettings& settings) {
  if (auto obstacle = force_field_obstacle(structure); obstacle || !structure.topology) return obstacle;
  const Topology& topology = *structure.topology;
  if (settings.solvent == Solvent::pme)
    return topology.periodic ? box_obstacle(structure.cell, settings.cutoff)
                             : "pme needs a periodic box; --solvate adds one, with water";
  if (topology.periodic && has_water(structure)) return "the topology has a periodic box, so its solvent must be pme";
  if (topology.atom_count() > kMaxAllPairsAtoms)
    return fmt::format("{} atoms are over the limit of {} for forces with no box; --solvate adds one, with water",
                       topology.atom_count(), kMaxAllPairsAtoms);
  if (settings.solvent == Solvent::vacuum) return std::nullopt;
  if (!topology.extra_points.empty()) return "obc2 has no radii for extra points; use vacuum, or --solvate";
  if (topology.born_radii.empty() || topology.born_screens.empty())
    return "obc2 needs the topology's RADII and SCREEN sections";
  const auto smallest = std::ranges::min_element(topology.born_radii);
  if (*smallest > kBornOffset) return std::nullopt;
  return fmt::format("{} has a radius of {:g} Å, too small for obc2",
                     describe_atom(structure, smallest - topology.born_radii.begin()), *smallest);
}

System system_of(const Structure& structure, const DynamicsSettings& settings, Index frame) {
  auto obstacle = dynamics_obstacle(structure, settings);
  const std::optional<Cell> cell = settings.solvent == Solvent::pme ? cell_in(structure, frame) : std::nullopt;
  if (!obstacle && settings.solvent == Solvent::pme) obstacle = box_obstacle(cell, settings.cutoff);
  if (obstacle || !structure.topology) throw InputError(structure.source, obstacle.value_or(""));
  return {*structure.topology, settings, cell};
}

DynamicsState resting_state(const Structure& structure, Index frame, const std::optional<Cell>& cell) {
  DynamicsState state{
      .positions = positions_in(structure, frame), .velocities = std::vector<Vec3d>(structure.charged()), .cell = cell};
  const Vec3d centre = centre_of(structure, state.positions);
  state.positions.resize(structure.charged());
  for (Vec3d& position : state.positions) position -= centre;
  if (state.cell && structure.topology) Molecules(*structure.topology).make_whole(state.positions, *state.cell);
  return state;
}

std::optional<std::string> find_overlap(const Structure& structure, const DynamicsState& state, const Forces& forces) {
  const auto wild = [](const Vec3d& force) { return !(dot(force, force) < kMaxForce * kMaxForce); };
  if (std::isfinite(forces.energy.total()) && std::ranges::none_of(forces.on_atoms, wild)) return std::nullopt;
  // One bad pair can spoil every atom's force through the Born radii, so look for the closest pair.
  const std::vector<Vec3d>& positions = state.positions;
  std::size_t first = 0;
  std::size_t second = 0;
  double closest = INFINITY;
  constexpr std::size_t kMostPairs = 1'000'000'000;  // a few seconds' search
  for (std::size_t i = 0, pairs = 0; i < positions.size() && closest > 0 && pairs < kMostPairs; ++i) {
    for (std::size_t j = 0; j < positions.size() && wild(forces.on_atoms[i]); ++j, ++pairs) {
      const Vec3d between = positions[i] - positions[j];
      const double distance = length(state.cell ? between - state.cell->home_of(between) : between);
      if (i != j && distance < closest) std::tie(first, second, closest) = std::tuple(i, j, distance);
    }
  }
  if (!std::isfinite(closest)) return "the energy is not finite";
  return fmt::format("{} and {} are {:.2f} Å apart, and the force between them is out of range",
                     describe_atom(structure, static_cast<Index>(first)),
                     describe_atom(structure, static_cast<Index>(second)), closest);
}

// Two lone pairs of one atom may have changed places, which changes nothing.
double farthest_misplacement(const Structure& structure, const std::optional<Cell>& cell) {
  if (!structure.topology || structure.topology->extra_points.empty()) return 0;
  const std::vector<ExtraPoint>& points = structure.topology->extra_points;
  const std::vector<Vec3d> positions = resting_state(structure, 0, cell).positions;
  double farthest = 0;
  for (std::size_t n = 0; n < points.size(); ++n) {
    const Vec3d place = ExtraPointFrame(points[n], positions.data()).position();
    double nearest = INFINITY;
    for (std::size_t other = n - std::min<std::size_t>(n, 1); other < std::min(n + 2, points.size()); ++other)
      if (points[other].parent == points[n].parent)
        nearest = std::min(nearest, length(positions[points[other].atom] - place));
    farthest = std::max(farthest, nearest);
  }
  return farthest;
}

Forces evaluate_forces(Device& device, const Structure& structure, const DynamicsSettings& settings) {
  const System system = system_of(structure, settings);
  const auto stepper = device.make_stepper(system);
  const DynamicsState state = resting_state(structure, 0, system.cell);
  stepper->set_state(state);
  Forces forces = stepper->forces();
  if (const auto overlap = find_overlap(structure, state, forces)) throw InputError(structure.source, *overlap);
  return forces;
}

}  // namespace molvolt
