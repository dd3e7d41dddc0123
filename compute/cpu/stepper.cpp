#include "compute/cpu/stepper.hpp"

#include <algorithm>
#include <cmath>

#include "compute/cpu/pair_rows.hpp"
#include "compute/model/structure.hpp"
#include "compute/physics/bonded.hpp"
#include "compute/physics/integrator.hpp"
#include "compute/physics/obc2.hpp"

namespace molvolt::cpu {
namespace {

// Below this many rows to a share, handing out the work costs more than it saves.
constexpr int kLeastRowsPerShare = 48;

template <class T>
PairInputs<T> pair_inputs(const Topology& topology, Solvent solvent) {
  // Ones keep the padding's arithmetic ordinary; its results are masked out.
  const std::vector<T> ones(topology.atom_count() + kPairPadding, 1);
  const std::vector<std::vector<T>> by_type(topology.type_count, ones);
  PairInputs<T> inputs{&topology, ones, ones, ones, ones, by_type, by_type, ones, ones, ones, ones};
  for (int i = 0; i < topology.atom_count(); ++i) {
    inputs.charge[i] = static_cast<T>(topology.charges[i] * std::sqrt(kCoulomb));
    for (int type = 0; type < topology.type_count; ++type) {
      const LennardJones& pair = topology.lennard_jones[type * topology.type_count + topology.types[i]];
      inputs.a[type][i] = static_cast<T>(pair.a);
      inputs.b[type][i] = static_cast<T>(pair.b);
    }
    if (solvent == Solvent::vacuum) continue;
    inputs.offset_radius[i] = static_cast<T>(offset_radius(topology.born_radii[i]));
    inputs.scaled_radius[i] = static_cast<T>(scaled_radius(topology.born_radii[i], topology.born_screens[i]));
  }
  return inputs;
}

template <class T>
class CpuStepper final : public Stepper {
 public:
  CpuStepper(ThreadPool& pool, const Topology& topology, std::span<const Cluster> clusters, Solvent solvent)
      : pool_(pool),
        topology_(topology),
        clusters_(clusters),
        solvent_(solvent),
        atoms_(topology.atom_count()),
        inputs_(pair_inputs<T>(topology, solvent)),
        shares_(std::clamp(atoms_ / kLeastRowsPerShare, 1, pool.threads())),
        born_(atoms_) {
    for (Share& share : shares_) share.pairs.included.assign(atoms_ + kPairPadding, 1);
    forces_.on_atoms.resize(atoms_);
  }

  void set_state(const DynamicsState& state) override { state_ = state; }
  DynamicsState state() override { return state_; }

  Forces forces() override {
    compute_forces();
    return forces_;
  }

  std::optional<StepFailure> advance(Index steps, const StepParameters& parameters) override {
    for (; steps > 0; --steps, ++state_.step) {
      compute_forces();
      for_each_share([&](int first, Share& share) { share.failure = move_clusters(first, parameters); });
      for (const Share& share : shares_)
        if (share.failure) return share.failure;
    }
    return std::nullopt;
  }

  void write_charges(PointCharge* charges) override {
    const Vec3d centre = centroid(state_.positions);
    for (int i = 0; i < atoms_; ++i) charges[i] = point_charge(state_.positions[i] - centre, topology_.charges[i]);
  }

 private:
  // Share s takes every stride()-th row, term and cluster, from the s-th on.
  struct alignas(64) Share {
    PairSums<T> pairs;
    std::vector<Vec3d> bonded;
    std::optional<StepFailure> failure;
  };

  int stride() const { return static_cast<int>(shares_.size()); }

  template <class Work>
  void for_each_share(Work work) {
    pool_.run(stride(), [&](Index s) { work(static_cast<int>(s), shares_[s]); });
  }

  void run_pass(PairPass pass) {
    for_each_share([&](int first, Share& share) { add_pair_rows(pass, inputs_, first, stride(), share.pairs); });
  }

  double total(std::vector<T> PairSums<T>::* array, int atom) const {
    double sum = 0;
    for (const Share& share : shares_) sum += (share.pairs.*array)[atom];
    return sum;
  }

  template <class Term>
  double add_terms(const std::vector<Term>& terms, int first, Share& share) const {
    double energy = 0;
    for (std::size_t t = first; t < terms.size(); t += stride()) {
      const TermForces<Term> result = evaluate(terms[t], state_.positions.data());
      energy += result.energy;
      for (int a = 0; a < Term::kAtoms; ++a) share.bonded[terms[t].atom[a]] += result.on[a];
    }
    return energy;
  }

  // Clears a share's sums and adds all that needs nothing from the other shares.
  void start_share(int first, Share& share) const {
    PairSums<T>& sums = share.pairs;
    for (std::vector<T>* array : {&sums.fx, &sums.fy, &sums.fz, &sums.integral, &sums.by_radius})
      array->assign(atoms_ + kPairPadding, 0);
    share.bonded.assign(atoms_, {});
    sums.energy = {.bond = add_terms(topology_.bonds, first, share),
                   .angle = add_terms(topology_.angles, first, share),
                   .torsion = add_terms(topology_.torsions, first, share),
                   .nonbonded = add_terms(topology_.pairs14, first, share)};
    const PairPass pass = solvent_ == Solvent::vacuum ? PairPass::forces_in_vacuum : PairPass::born_integrals;
    add_pair_rows(pass, inputs_, first, stride(), sums);
  }

  void add_forces_in_water() {
    for (int i = 0; i < atoms_; ++i) {
      born_[i] = born_radius(total(&PairSums<T>::integral, i), topology_.born_radii[i]);
      inputs_.born_radius[i] = static_cast<T>(born_[i].value);
    }
    run_pass(PairPass::forces_in_water);
    for (int i = 0; i < atoms_; ++i) {
      const double charge = topology_.charges[i];
      const BornSelf self = born_self(kCoulomb * charge * charge, topology_.born_radii[i], born_[i].value);
      forces_.energy.gb += self.energy;
      inputs_.by_integral[i] =
          static_cast<T>((total(&PairSums<T>::by_radius, i) + self.by_radius) * born_[i].by_integral);
    }
    run_pass(PairPass::born_forces);
  }

  void compute_forces() {
    for (int i = 0; i < atoms_; ++i) {
      const Vec3<T> at = (state_.positions[i] - state_.positions[0]).template as<T>();
      inputs_.x[i] = at.x;
      inputs_.y[i] = at.y;
      inputs_.z[i] = at.z;
    }
    forces_.energy = {};
    for_each_share([&](int first, Share& share) { start_share(first, share); });
    if (solvent_ == Solvent::obc2) add_forces_in_water();

    std::ranges::fill(forces_.on_atoms, Vec3d{});
    for (const Share& share : shares_) {
      const PairSums<T>& sums = share.pairs;
      for (int i = 0; i < atoms_; ++i)
        forces_.on_atoms[i] += share.bonded[i] + Vec3d{sums.fx[i], sums.fy[i], sums.fz[i]};
      for (double Energy::* term : {&Energy::bond, &Energy::angle, &Energy::torsion, &Energy::nonbonded, &Energy::gb})
        forces_.energy.*term += sums.energy.*term;
    }
  }

  std::optional<StepFailure> move_clusters(int first, const StepParameters& parameters) {
    for (std::size_t c = first; c < clusters_.size(); c += stride()) {
      const StepFailure failure = with_constraint_count(
          clusters_[c], ClusterStep{clusters_[c], parameters, state_.step, forces_.on_atoms.data(),
                                    state_.positions.data(), state_.velocities.data()});
      if (failure.fault != StepFault::none) return failure;
    }
    return std::nullopt;
  }

  ThreadPool& pool_;
  const Topology& topology_;
  std::span<const Cluster> clusters_;
  Solvent solvent_;
  int atoms_;
  PairInputs<T> inputs_;
  std::vector<Share> shares_;
  std::vector<BornRadius<double>> born_;
  DynamicsState state_;
  Forces forces_;
};

}  // namespace

std::unique_ptr<Stepper> make_stepper(ThreadPool& pool, const Topology& topology, std::span<const Cluster> clusters,
                                      Solvent solvent, Precision precision) {
  if (precision == Precision::float64) return std::make_unique<CpuStepper<double>>(pool, topology, clusters, solvent);
  return std::make_unique<CpuStepper<float>>(pool, topology, clusters, solvent);
}

}  // namespace molvolt::cpu
