#include "compute/dynamics/simulation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "compute/core/point_charges.hpp"
#include "compute/dynamics/minimise.hpp"
#include "compute/physics/constraints.hpp"
#include "compute/physics/noise.hpp"
#include "compute/topology/clusters.hpp"
#include "compute/topology/rigid_fit.hpp"
#include "compute/topology/selection.hpp"

namespace molvolt {
namespace {

// Maxwell and Boltzmann's distribution, with the centre of mass at rest.
std::vector<Vec3d> draw_velocities(std::span<const double> masses, const DynamicsSettings& settings, Index step) {
  std::vector<Vec3d> velocities;
  Vec3d momentum;
  double mass = 0;
  for (int i = 0; i < std::ssize(masses); ++i) {
    const double spread =
        masses[i] > 0 ? std::sqrt(kBoltzmann * settings.temperature * kAccelerationUnit / masses[i]) : 0;
    velocities.push_back(normal_vector(settings.seed, ~step, i) * spread);  // ~step: the thermostat's noise has `step`
    momentum += velocities.back() * masses[i];
    mass += masses[i];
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

// Gives `use` each atom's velocity and acceleration, less any part along the constrained bonds.
template <class Use>
void for_each_motion(std::span<const Cluster> clusters, const DynamicsState& state, const Forces& forces, Use use) {
  for (const Cluster& cluster : clusters) {
    if (cluster.pinned) continue;
    with_constraint_count(cluster, [&]<int count>(ConstraintCount<count>) {
      const ConstraintSolver<count> solver(cluster, {cluster, state.positions.data()});
      ClusterVectors<count> velocity(cluster, state.velocities.data());
      ClusterVectors<count> acceleration(cluster, forces.on_atoms.data());
      for (int a = 0; a <= count; ++a) acceleration.at[a] = acceleration.at[a] * cluster.inverse_mass[a];
      solver.project(velocity);
      solver.project(acceleration);
      for (int a = 0; a <= count && a < cluster.atom_count; ++a)
        use(cluster.atom[a], velocity.at[a], acceleration.at[a]);
    });
  }
}

std::vector<Vec3d> positions_of(std::span<const int> atoms, std::span<const Vec3d> all) {
  std::vector<Vec3d> positions;
  positions.reserve(atoms.size());
  for (const int atom : atoms) positions.push_back(all[atom]);
  return positions;
}

}  // namespace

StepParameters step_parameters(const DynamicsSettings& settings) {
  const double timestep = settings.timestep_fs / 1000;
  const double retention = settings.thermostat == Thermostat::none ? 1 : std::exp(-settings.friction * timestep);
  return {timestep,
          retention,
          std::sqrt(kBoltzmann * settings.temperature * (1 - retention * retention)),
          settings.seed,
          settings.field_mv_per_cm * (1 / kMegavoltsPerCmPerKcal),
          {}};
}

Simulation::Simulation(Device& device, const Structure& structure, const DynamicsSettings& settings, Index frame)
    : device_(device),
      structure_(structure),
      system_(system_of(structure, settings, frame)),
      masses_(settings.heavy_hydrogens ? with_heavy_hydrogens(system_.topology, structure.source)
                                       : system_.topology.masses),
      clusters_(find_clusters(system_.topology, masses_, structure.source)),
      molecules_(system_.topology),
      stepper_(device.make_stepper(system_)),
      guides_(atoms_in(guide_atoms(structure))),
      has_velocities_(frame == 0 && !structure.velocities.empty()) {
  for (const Atom& atom : structure.atoms) {
    charges_.push_back(static_cast<float>(atom.charge));
    is_solvent_.push_back(atom.is_solvent);
  }
  const DynamicsState state = resting_state(structure, frame, system_.cell);
  stepper_->set_clusters(clusters_);
  set_state(state);
  std::erase_if(guides_, [&](int atom) { return atom >= structure.charged() || structure.atoms[atom].is_solvent; });
  first_guides_ = positions_of(guides_, state.positions);
  // A run that goes on from a restart must not meet the last run's noise again: repeated noise drives
  // the molecule along. So the file's velocities are stirred into the seed.
  for (const Vec3d& velocity : structure.velocities) {
    const Bits128 mixed =
        philox({{std::bit_cast<std::uint32_t>(static_cast<float>(velocity.x))}}, system_.settings.seed);
    system_.settings.seed = std::uint64_t{mixed.word[0]} << 32 | mixed.word[1];
  }
}

void Simulation::set_state(const DynamicsState& state) {
  is_observed_ = false;
  step_ = state.step;
  stepper_->set_state(state);
}

void Simulation::adjust(const DynamicsSettings& settings) {
  const DynamicsSettings before = std::exchange(system_.settings, settings);
  system_.settings.seed = before.seed;  // a restart's velocities may have been mixed into it
  if (settings.launch == before.launch) return;
  const DynamicsState state = stepper_->state();
  stepper_ = device_.make_stepper(system_);
  stepper_->set_clusters(clusters_);
  stepper_->set_state(state);
}

void Simulation::hold(const Restraints& restraints) {
  if (std::exchange(restraints_, restraints).pinned == restraints.pinned) return;
  std::vector<bool> pinned(structure_.atoms.size());
  for (const int atom : restraints.pinned) pinned[atom] = true;
  for (Cluster& cluster : clusters_)
    cluster.pinned =
        std::any_of(cluster.atom, cluster.atom + cluster.atom_count, [&](int atom) -> bool { return pinned[atom]; });
  stepper_->set_clusters(clusters_);
  pinned_centre_ = restraints.pinned.empty() ? std::nullopt : std::optional(centre_in(stepper_->positions()));
}

// The anchors are set from the last snapshot, which the window renews with each picture.
Spring Simulation::spring() const {
  constexpr double kStiffness = 10, kReach = 3;  // so 30 kcal/(mol Å) at most, or 2 nN
  if (!restraints_.grab || !snapshot_ || restraints_.grab->atom >= structure_.charged()) return {};
  const auto [atom, whole_residue, target] = *restraints_.grab;
  const std::vector<Vec3d>& positions = snapshot_->state.positions;
  Spring spring{.first = atom, .count = 1, .reach = kReach, .anchors = {}};
  const auto joins = [&](int other) {
    return whole_residue && other >= 0 && other < structure_.charged() && spring.count < Spring::kMostAtoms &&
           structure_.atoms[other].residue == structure_.atoms[atom].residue;
  };
  for (; joins(spring.first - 1); ++spring.count) --spring.first;
  while (joins(spring.first + spring.count)) ++spring.count;
  const Vec3d way = centre_in(positions) + target -
                    (structure_.atoms[atom].is_solvent ? gathered(snapshot_->state)[atom] : positions[atom]);
  for (int n = 0; n < spring.count; ++n) spring.anchors[n] = positions[spring.first + n] + way;
  spring.stiffness_per_mass =
      kStiffness / std::accumulate(&masses_[spring.first], &masses_[spring.first] + spring.count, 0.0);
  return spring;
}

void Simulation::minimise(Index steps, const Progress& progress) {
  DynamicsState state = stepper_->state();
  std::vector<int> fixed;
  for (const Cluster& cluster : clusters_)
    if (cluster.pinned) fixed.insert(fixed.end(), cluster.atom, cluster.atom + cluster.atom_count);
  state.positions = molvolt::minimise(*stepper_, state, fixed, steps, device_.host_threads, progress);
  state.listed.clear();
  set_state(state);
  started_ = false;
}

void Simulation::restore(const RunState& run) {
  set_state(run.state);
  barostat_ = run.barostat;
  started_ = true;
}

void Simulation::start() {
  DynamicsState state = stepper_->state();
  for (const Cluster& cluster : clusters_) {
    if (!restore_lengths(cluster, state.positions))
      blow_up(state.step, fmt::format("the bonds to hydrogen at {} are far from their lengths",
                                      describe_atom(structure_, cluster.atom[0])));
  }
  const bool from_file = !snapshot_ && has_velocities_;
  state.velocities = from_file ? structure_.velocities : draw_velocities(masses_, system_.settings, state.step);
  set_state(state);
  const double timestep = step_parameters(system_.settings).timestep;
  for_each_motion(
      clusters_, state, stepper_->forces(), [&](int atom, const Vec3d& velocity, const Vec3d& acceleration) {
        state.velocities[atom] = velocity - acceleration * (timestep / 2);  // leapfrog keeps them half a step behind
      });
  set_state(state);
  started_ = true;
}

double Simulation::advance(Index steps) {
  if (!started_) observe();
  StepParameters parameters = step_parameters(system_.settings);
  parameters.spring = spring();
  const bool at_pressure = system_.settings.holds_pressure() && restraints_.pinned.empty();
  is_observed_ = false;
  std::optional<StepFailure> failure;
  const double seconds = device_.timed([&] {
    for (const Index end = step_ + steps; step_ < end && !failure;) {
      const Index batch =
          std::min(end - step_, at_pressure ? Barostat::kStepsBetween - step_ % Barostat::kStepsBetween : steps);
      failure = stepper_->advance(batch, parameters);
      step_ += batch;
      if (at_pressure && !failure && step_ % Barostat::kStepsBetween == 0 &&
          !barostat_.attempt(*stepper_, molecules_, system_.settings, step_))
        blow_up(step_, "the box has shrunk to twice the cutoff", "Add water, or take a shorter cutoff");
    }
  });
  if (!failure) return seconds;
  const std::string atom = describe_atom(structure_, failure->atom);
  blow_up(failure->step + 1, failure->fault == StepFault::crowded ? kCrowded
                             : failure->fault == StepFault::too_fast
                                 ? fmt::format("{} moved more than 1 Å in one step", atom)
                                 : fmt::format("the bonds to hydrogen at {} could not be held", atom));
}

std::vector<StageTime> Simulation::time_stages(Index steps) {
  const RunState before = observe();
  std::vector<StageTime> stages = stepper_->time_stages(steps, step_parameters(system_.settings));
  restore(before);
  return stages;
}

// In a bath it is the velocities half a step away that have the right temperature, so the kinetic energy is the mean of
// theirs. At constant energy it is that of the mean velocities, with which the total varies half as much.
void Simulation::measure_motion(Snapshot& snapshot) const {
  const double half_step = step_parameters(system_.settings).timestep / 2;
  const bool in_bath = system_.settings.thermostat != Thermostat::none;
  Observation& now = snapshot.observation;
  snapshot.velocities.resize(masses_.size());
  for_each_motion(
      clusters_, snapshot.state, snapshot.forces, [&](int atom, const Vec3d& before, const Vec3d& acceleration) {
        const Vec3d kick = acceleration * half_step;
        const Vec3d& velocity = snapshot.velocities[atom] = before + kick;
        now.kinetic +=
            masses_[atom] * (dot(velocity, velocity) + (in_bath ? dot(kick, kick) : 0)) / (2 * kAccelerationUnit);
      });
  int freedom = 0;
  for (const Cluster& cluster : clusters_)
    freedom += cluster.pinned ? 0 : 3 * cluster.atom_count - cluster.constraint_count;
  now.temperature = 2 * now.kinetic / (std::max(freedom, 1) * kBoltzmann);
}

const Snapshot& Simulation::observe() {
  if (!started_) start();
  if (is_observed_ && snapshot_) return *snapshot_;
  const Stopwatch watch;
  Snapshot snapshot;
  snapshot.forces = stepper_->forces();
  snapshot.state = stepper_->state();
  snapshot.barostat = barostat_;
  if (const auto overlap = find_overlap(structure_, snapshot.state, snapshot.forces)) blow_up(step_, *overlap);
  const std::optional<Cell>& cell = snapshot.state.cell;
  snapshot.observation = {
      .step = step_,
      .time = time(),
      .potential = snapshot.forces.energy.total(),
      .density = cell ? kDensityUnit * std::accumulate(masses_.begin(), masses_.end(), 0.0) / cell->volume() : 0,
      .rmsd = fitted_rmsd(positions_of(guides_, snapshot.state.positions), first_guides_)};
  measure_motion(snapshot);
  is_observed_ = true;
  seconds_to_observe_ = watch.seconds();
  since_observed_ = {};
  return snapshot_.emplace(std::move(snapshot));
}

bool Simulation::can_afford_to_observe(double share) const {
  constexpr double kNegligibleSeconds = 1e-3;
  return seconds_to_observe_ <= std::max(kNegligibleSeconds, share * since_observed_.seconds());
}

void Simulation::gather(std::span<Vec3d> positions, const std::optional<Cell>& cell, const Vec3d& centre) const {
  if (cell) molecules_.gather(positions, *cell, centre, [&](int atom) -> bool { return is_solvent_[atom]; });
}

std::vector<Vec3d> Simulation::gathered(const DynamicsState& state) const {
  std::vector<Vec3d> positions = state.positions;
  gather(positions, state.cell, centre_in(positions));
  return positions;
}

std::vector<PointCharge> Simulation::atoms() const {
  std::vector<Vec3d> positions = is_observed_ && snapshot_ ? snapshot_->state.positions : stepper_->positions();
  const Vec3d centre = centre_in(positions);
  gather(positions, cell(), centre);
  const Vec3d drift = structure_.uncharged > 0 ? centre - centre_of(structure_) : Vec3d{};
  for (const Vec3d& at : std::span(structure_.positions).subspan(structure_.charged())) positions.push_back(at + drift);
  std::vector<PointCharge> atoms;
  atoms.reserve(positions.size());
  for (std::size_t i = 0; i < positions.size(); ++i) atoms.push_back(point_charge(positions[i] - centre, charges_[i]));
  return atoms;
}

void Simulation::blow_up(Index step, const std::string& cause, const char* advice) {
  started_ = false;
  if (snapshot_) restore(*snapshot_);
  throw BlowUp(fmt::format("the run blew up at step {}: {}. {}", step, cause, advice));
}

}  // namespace molvolt
