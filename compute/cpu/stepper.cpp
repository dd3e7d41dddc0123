#include "compute/cpu/stepper.hpp"

#include <cstddef>
#include <utility>

#include "compute/cpu/all_pairs.hpp"
#include "compute/cpu/pme.hpp"
#include "compute/physics/extra_points.hpp"
#include "compute/physics/integrator.hpp"
#include "compute/physics/term_lists.hpp"

namespace molvolt::cpu {
namespace {

template <class T>
std::unique_ptr<Nonbonded> make_nonbonded(StaticPartition& partition, const System& system) {
  return system.settings.solvent == Solvent::pme ? make_pme<T>(partition, system)
                                                 : make_all_pairs<T>(partition, system);
}

// Moving gives a ClusterStep access to the atoms' positions, velocities and forces.
struct Moving {
  Vec3d *positions, *velocities;
  const Vec3d* forces;

  Vec3d position(int atom) const { return positions[atom]; }
  Vec3d velocity(int atom) const { return velocities[atom]; }
  static void await_forces() {}
  Vec3d force(int atom) const { return forces[atom]; }
  void store(int atom, const Vec3d& position, const Vec3d& velocity) const {
    positions[atom] = position;
    velocities[atom] = velocity;
  }
};

// A CpuStepper runs dynamics on a pool's threads.
class CpuStepper final : public Stepper {
 public:
  CpuStepper(ThreadPool& pool, const System& system, Precision precision)
      : extra_points_(system.topology.extra_points),
        partition_(pool, system.topology.atom_count()),
        nonbonded_(precision == Precision::float64 ? make_nonbonded<double>(partition_, system)
                                                   : make_nonbonded<float>(partition_, system)),
        terms_(list_terms(system,
                          [this](const void* bytes, Index size) {
                            return kept_
                                .emplace_back(static_cast<const std::byte*>(bytes),
                                              static_cast<const std::byte*>(bytes) + size)
                                .data();
                          })),
        shares_(partition_.shares()) {
    forces_.on_atoms.resize(system.topology.atom_count());
  }

  void set_clusters(std::span<const Cluster> clusters) override { clusters_.assign(clusters.begin(), clusters.end()); }

  void set_state(const DynamicsState& state) override {
    state_ = {state.positions, state.velocities.empty() ? state_.velocities : state.velocities, state.step, state.cell,
              state.listed};
    place_extra_points();
    nonbonded_->forget();
  }

  DynamicsState state() override { return state_; }

  Forces forces() override {
    compute_forces(true);
    pass_on_extra_forces({});
    return forces_;
  }

  std::vector<Vec3d> positions() override { return state_.positions; }
  std::optional<Cell> cell() const override { return state_.cell; }

  double potential_energy() override {
    compute_forces(true);
    return forces_.energy.total();
  }

  void stretch(const MoleculeRuns& molecules, double factor) override {
    unstretched_ = state_;
    state_.cell = state_.cell.value_or(Cell{}).scaled(factor);
    state_.listed.clear();
    for (std::size_t m = 0; m + 1 < molecules.starts.size(); ++m) {
      const auto atoms = molecules.atoms.subspan(molecules.starts[m], molecules.starts[m + 1] - molecules.starts[m]);
      Vec3d sum;
      for (const int atom : atoms) sum += state_.positions[atom];
      for (const int atom : atoms) state_.positions[atom] += sum * ((factor - 1) / static_cast<double>(atoms.size()));
    }
    place_extra_points();
    nonbonded_->forget();
  }

  void undo_stretch() override { set_state(unstretched_); }

  std::optional<StepFailure> advance(Index steps, const StepParameters& parameters) override {
    for (; steps > 0; --steps, ++state_.step) {
      compute_forces(false);
      pass_on_extra_forces(parameters.field);
      partition_.each_part(
          "move and constrain", static_cast<int>(clusters_.size()), [&](int share, int begin, int end) {
            shares_[share].failure = move(std::span(clusters_).subspan(begin, end - begin), parameters);
          });
      for (const Share& share : shares_)
        if (share.failure) return share.failure;
      place_extra_points();
    }
    return std::nullopt;
  }

  std::vector<StageTime> time_stages(Index steps, const StepParameters& parameters) override {
    partition_.times.clear();
    advance(steps, parameters);
    for (StageTime& stage : partition_.times) stage.seconds /= static_cast<double>(steps);
    return partition_.times;
  }

 private:
  // A Share is what one part of the partition adds up: its bonded forces and energy, and any failure of its clusters.
  struct alignas(64) Share {
    const Vec3d* positions;
    std::vector<Vec3d> forces;
    Energy energy;
    std::optional<StepFailure> failure;

    Vec3d position(int atom) const { return positions[atom]; }
    void push(int atom, const Vec3d& force) { forces[atom] += force; }
  };

  void compute_forces(bool whole) {
    forces_.energy = {};
    nonbonded_->compute(state_, whole, forces_);
    const int atoms = whole ? static_cast<int>(forces_.on_atoms.size()) : terms_.flexible_atoms;
    const int slots = whole ? terms_.all_slots : terms_.flexible_slots;
    partition_.each_share("bonded terms", [&](int number) {
      Share& share = shares_[number];
      share.positions = state_.positions.data();
      share.forces.assign(atoms, {});
      share.energy = {};
      for (int first = number * TermLists::kAlignment; first < slots;
           first += partition_.shares() * TermLists::kAlignment) {
        for (int slot = first; slot < first + TermLists::kAlignment; ++slot) {
          const TermLists::Share term = terms_.evaluate_slot(slot, share);
          term.place_in(share.energy) += term.energy;
        }
      }
    });
    partition_.each_item("bonded terms", atoms, [&](int i) {
      for (const Share& share : shares_) forces_.on_atoms[i] += share.forces[i];
    });
    for (const Share& share : shares_) forces_.energy += share.energy;
  }

  void place_extra_points() {
    for (const ExtraPoint& point : extra_points_)
      state_.positions[point.atom] = ExtraPointFrame(point, state_.positions.data()).position();
  }

  void pass_on_extra_forces(const Vec3d& field) {
    for (const ExtraPoint& point : extra_points_)
      ExtraPointFrame(point, state_.positions.data())
          .pass_on(std::exchange(forces_.on_atoms[point.atom], {}) + field * point.charge,
                   [&](int atom, const Vec3d& force) { forces_.on_atoms[atom] += force; });
  }

  std::optional<StepFailure> move(std::span<const Cluster> clusters, const StepParameters& parameters) {
    const Moving atoms{state_.positions.data(), state_.velocities.data(), forces_.on_atoms.data()};
    for (const Cluster& cluster : clusters) {
      const StepFailure failure =
          with_constraint_count(cluster, ClusterStep<Moving>{cluster, parameters, state_.step, atoms});
      if (failure.fault != StepFault::none) return failure;
    }
    return std::nullopt;
  }

  const std::vector<ExtraPoint>& extra_points_;
  StaticPartition partition_;
  std::unique_ptr<Nonbonded> nonbonded_;
  std::vector<std::vector<std::byte>> kept_;
  TermLists terms_;
  std::vector<Cluster> clusters_;
  std::vector<Share> shares_;
  DynamicsState state_, unstretched_;
  Forces forces_;
};

}  // namespace

std::unique_ptr<Stepper> make_stepper(ThreadPool& pool, const System& system, Precision precision) {
  return std::make_unique<CpuStepper>(pool, system, precision);
}

}  // namespace molvolt::cpu
