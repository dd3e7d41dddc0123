#include "compute/engine/simulation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "compute/engine/direct_sum.hpp"
#include "compute/engine/minimise.hpp"
#include "compute/model/errors.hpp"
#include "compute/model/limits.hpp"
#include "compute/physics/constraints.hpp"
#include "compute/physics/noise.hpp"
#include "compute/physics/obc2.hpp"
#include "compute/topology/clusters.hpp"

namespace molvolt {
namespace {

const Topology& usable_topology(const Structure& structure, Solvent solvent) {
  const auto obstacle = dynamics_obstacle(structure, solvent);
  if (obstacle || !structure.topology) throw InputError(structure.source, obstacle.value_or(""));
  return *structure.topology;
}

DynamicsState resting_state(const Structure& structure, std::span<const Vec3d> positions) {
  DynamicsState state{.positions = {positions.begin(), positions.begin() + structure.charged()},
                      .velocities = std::vector<Vec3d>(structure.charged())};
  const Vec3d centre = centre_of(structure, positions);
  for (Vec3d& position : state.positions) position -= centre;
  return state;
}

// Says which atom overlaps another, if the forces show that one does.
std::optional<std::string> find_overlap(const Structure& structure, std::span<const Vec3d> positions,
                                        const Forces& forces) {
  const auto wild = [](const Vec3d& force) { return !(length(force) < kMaxForce); };
  if (std::isfinite(forces.energy.total()) && std::ranges::none_of(forces.on_atoms, wild)) return std::nullopt;
  // One bad pair can spoil every atom's force through the Born radii, so look for the closest pair.
  std::size_t first = 0;
  std::size_t second = 0;
  double closest = INFINITY;
  for (std::size_t i = 0; i < positions.size() && closest > 0; ++i) {
    for (std::size_t j = 0; j < positions.size() && wild(forces.on_atoms[i]); ++j) {
      const double distance = length(positions[i] - positions[j]);
      if (i != j && distance < closest) std::tie(first, second, closest) = std::tuple(i, j, distance);
    }
  }
  if (!std::isfinite(closest)) return "the energy is not finite";
  return fmt::format("{} and {} are {:.2f} Å apart, and the force between them is out of range",
                     describe_atom(structure, static_cast<Index>(first)),
                     describe_atom(structure, static_cast<Index>(second)), closest);
}

// Maxwell and Boltzmann's distribution, with the centre of mass at rest.
std::vector<Vec3d> draw_velocities(const Topology& topology, const DynamicsSettings& settings, Index step) {
  std::vector<Vec3d> velocities;
  Vec3d momentum;
  double mass = 0;
  for (int i = 0; i < topology.atom_count(); ++i) {
    const double spread = std::sqrt(kBoltzmann * settings.temperature * kAccelerationUnit / topology.masses[i]);
    velocities.push_back(normal_vector(settings.seed, ~step, i) * spread);  // ~step: the thermostat's noise has `step`
    momentum += velocities.back() * topology.masses[i];
    mass += topology.masses[i];
  }
  for (Vec3d& velocity : velocities) velocity -= momentum * (1 / mass);
  return velocities;
}

bool restore_lengths(const Cluster& cluster, std::vector<Vec3d>& positions) {
  return with_constraint_count(cluster, [&]<int count>(ConstraintCount<count>) {
    ClusterVectors<count> x(cluster, positions.data());
    const bool restored = ConstraintSolver<count>(cluster, x).restore(x);
    x.store(cluster, positions.data());
    return restored;
  });
}

}  // namespace

std::optional<std::string> dynamics_obstacle(const Structure& structure, Solvent solvent) {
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
        "the ligand {} has charges but no bonds, angles or torsions of a force field; without its charges, the rest "
        "can be simulated",
        describe(structure.residues[structure.atoms[topology.atom_count()].residue]));
  }
  if (topology.atom_count() > kMaxDynamicsAtoms)
    return fmt::format("{} atoms are over the limit of {} for forces", topology.atom_count(), kMaxDynamicsAtoms);
  if (solvent == Solvent::vacuum) return std::nullopt;
  if (topology.born_radii.empty() || topology.born_screens.empty())
    return "obc2 needs the topology's RADII and SCREEN sections";
  const auto smallest = std::ranges::min_element(topology.born_radii);
  if (*smallest > kBornOffset) return std::nullopt;
  return fmt::format("{} has a radius of {:g} Å, too small for obc2",
                     describe_atom(structure, smallest - topology.born_radii.begin()), *smallest);
}

Forces evaluate_forces(Device& device, const Structure& structure, Solvent solvent) {
  const auto stepper = device.make_stepper(usable_topology(structure, solvent), {}, solvent);
  const DynamicsState state = resting_state(structure, structure.positions);
  stepper->set_state(state);
  Forces forces = stepper->forces();
  if (const auto overlap = find_overlap(structure, state.positions, forces))
    throw InputError(structure.source, *overlap);
  return forces;
}

StepParameters step_parameters(const DynamicsSettings& settings) {
  const double timestep = settings.timestep_fs / 1000;
  const double retention = settings.thermostat == Thermostat::none ? 1 : std::exp(-settings.friction * timestep);
  return {timestep, retention, std::sqrt(kBoltzmann * settings.temperature * (1 - retention * retention)),
          settings.seed};
}

Simulation::Simulation(Device& device, const Structure& structure, const DynamicsSettings& settings, Index frame)
    : device_(device),
      structure_(structure),
      topology_(usable_topology(structure, settings.solvent)),
      settings_(settings),
      clusters_(find_clusters(topology_, structure.source)),
      stepper_(device.make_stepper(topology_, clusters_, settings.solvent)),
      has_velocities_(frame == 0 && !structure.velocities.empty()) {
  stepper_->set_state(resting_state(structure, positions_in(structure, frame)));
  // A run that goes on from a restart must not meet the last run's noise again: repeated noise drives
  // the molecule along. So the file's velocities are stirred into the seed.
  for (const Vec3d& velocity : structure.velocities) {
    const Bits128 mixed = philox({{std::bit_cast<std::uint32_t>(static_cast<float>(velocity.x))}}, settings_.seed);
    settings_.seed = std::uint64_t{mixed.word[0]} << 32 | mixed.word[1];
  }
}

void Simulation::set_bath(const DynamicsSettings& settings) {
  settings_.thermostat = settings.thermostat;
  settings_.temperature = settings.temperature;
  settings_.friction = settings.friction;
}

void Simulation::minimise(Index steps, const Progress& progress) {
  DynamicsState state = stepper_->state();
  state.positions = molvolt::minimise(*stepper_, state.positions, steps, progress);
  stepper_->set_state(state);
  started_ = false;
}

// The velocities after `timesteps` of these forces, less any motion along the constrained bonds.
std::vector<Vec3d> Simulation::kicked(const DynamicsState& state, const Forces& forces, double timesteps) const {
  const double time = timesteps * step_parameters(settings_).timestep;
  std::vector<Vec3d> velocities(state.velocities.size());
  for (const Cluster& cluster : clusters_) {
    with_constraint_count(cluster, [&]<int count>(ConstraintCount<count>) {
      ClusterVectors<count> v(cluster, state.velocities.data());
      const ClusterVectors<count> f(cluster, forces.on_atoms.data());
      for (int a = 0; a <= count; ++a) v.at[a] += f.at[a] * (time * cluster.inverse_mass[a]);
      ConstraintSolver<count>(cluster, {cluster, state.positions.data()}).project(v);
      v.store(cluster, velocities.data());
    });
  }
  return velocities;
}

void Simulation::start() {
  DynamicsState state = stepper_->state();
  for (const Cluster& cluster : clusters_) {
    if (!restore_lengths(cluster, state.positions))
      blow_up(state.step, fmt::format("the bonds to hydrogen at {} are far from their lengths",
                                      describe_atom(structure_, cluster.atom[0])));
  }
  const bool from_file = !good_ && has_velocities_;
  state.velocities = from_file ? structure_.velocities : draw_velocities(topology_, settings_, state.step);
  stepper_->set_state(state);
  state.velocities = kicked(state, stepper_->forces(), -0.5);  // leapfrog keeps them half a step behind
  stepper_->set_state(state);
  started_ = true;
}

double Simulation::advance(Index steps) {
  if (!started_) observe();
  std::optional<StepFailure> failure;
  const double seconds = device_.timed([&] { failure = stepper_->advance(steps, step_parameters(settings_)); });
  if (!failure) return seconds;
  const std::string atom = describe_atom(structure_, failure->atom);
  blow_up(failure->step + 1, failure->fault == StepFault::too_fast
                                 ? fmt::format("{} moved more than 1 Å in one step", atom)
                                 : fmt::format("the bonds to hydrogen at {} could not be held", atom));
}

const GoodFrame& Simulation::observe() {
  if (!started_) start();
  GoodFrame frame{.state = stepper_->state(), .forces = stepper_->forces()};
  if (const auto overlap = find_overlap(structure_, frame.state.positions, frame.forces))
    blow_up(frame.state.step, *overlap);
  frame.velocities = kicked(frame.state, frame.forces, 0.5);

  double kinetic = 0;
  double freedom = 3.0 * topology_.atom_count();
  for (int i = 0; i < topology_.atom_count(); ++i)
    kinetic += topology_.masses[i] * dot(frame.velocities[i], frame.velocities[i]) / (2 * kAccelerationUnit);
  for (const Cluster& cluster : clusters_) freedom -= cluster.constraint_count;
  frame.observation = {.step = frame.state.step,
                       .time = static_cast<double>(frame.state.step) * step_parameters(settings_).timestep,
                       .potential = frame.forces.energy.total(),
                       .kinetic = kinetic,
                       .temperature = 2 * kinetic / (freedom * kBoltzmann)};
  return good_.emplace(std::move(frame));
}

std::vector<PointCharge> Simulation::atoms() const {
  std::vector<Vec3d> positions = stepper_->state().positions;
  const Vec3d centre = centre_of(structure_, positions);
  const Vec3d drift = centre - centre_of(structure_);
  for (const Vec3d& at : std::span(structure_.positions).subspan(structure_.charged())) positions.push_back(at + drift);
  return charges_from(centre, structure_, positions);
}

void Simulation::blow_up(Index step, const std::string& cause) {
  started_ = good_.has_value();
  if (good_) stepper_->set_state(good_->state);
  throw BlowUp(fmt::format("the run blew up at step {}: {}. Minimise first, or take a shorter time step", step, cause));
}

}  // namespace molvolt
