#include "compute/cpu/all_pairs.hpp"

#include <cmath>

#include "compute/cpu/pair_rows.hpp"
#include "compute/physics/obc2.hpp"

namespace molvolt::cpu {
namespace {

template <class T>
PairInputs<T> pair_inputs(const System& system) {
  const Topology& topology = system.topology;
  // Ones keep the padding's arithmetic ordinary; its results are masked out.
  const std::vector<T> ones(topology.atom_count() + kPairPadding, 1);
  const std::vector<std::vector<T>> by_type(topology.type_count, ones);
  PairInputs<T> inputs{&topology, ones, ones, ones, ones, by_type,
                       by_type,   ones, ones, ones, ones, BornMedium<T>::of(system)};
  for (int i = 0; i < topology.atom_count(); ++i) {
    inputs.charge[i] = static_cast<T>(topology.charges[i] * std::sqrt(kCoulomb));
    for (int type = 0; type < topology.type_count; ++type) {
      const LennardJones& pair = topology.lennard_jones[type * topology.type_count + topology.types[i]];
      inputs.a[type][i] = static_cast<T>(pair.a);
      inputs.b[type][i] = static_cast<T>(pair.b);
    }
    if (system.settings.solvent == Solvent::vacuum) continue;
    inputs.offset_radius[i] = static_cast<T>(offset_radius(topology.born_radii[i]));
    inputs.scaled_radius[i] = static_cast<T>(scaled_radius(topology.born_radii[i], topology.born_screens[i]));
  }
  return inputs;
}

// AllPairs computes the nonbonded forces with no cutoff: in one pass over all pairs in vacuum, and in three in implicit
// water.
template <class T>
class AllPairs final : public Nonbonded {
 public:
  AllPairs(StaticPartition& partition, const System& system)
      : partition_(partition),
        topology_(system.topology),
        in_water_(system.settings.solvent == Solvent::obc2),
        atoms_(topology_.atom_count()),
        inputs_(pair_inputs<T>(system)),
        shares_(partition.shares()),
        born_(atoms_) {
    for (PairSums<T>& sums : shares_) sums.included.assign(atoms_ + kPairPadding, 1);
  }

  void compute(DynamicsState& state, bool /*with_energy*/, Forces& forces) override {
    for (int i = 0; i < atoms_; ++i) {
      const Vec3<T> at = (state.positions[i] - state.positions[0]).template as<T>();
      inputs_.x[i] = at.x;
      inputs_.y[i] = at.y;
      inputs_.z[i] = at.z;
    }
    partition_.each_share(in_water_ ? "Born radii" : "pair forces", [&](int share) {
      PairSums<T>& sums = shares_[share];
      for (std::vector<T>* array : {&sums.fx, &sums.fy, &sums.fz, &sums.integral, &sums.by_radius})
        array->assign(atoms_ + kPairPadding, 0);
      sums.energy = {};
      add_pair_rows(in_water_ ? PairPass::born_integrals : PairPass::forces_in_vacuum, inputs_, share,
                    partition_.shares(), sums);
    });
    if (in_water_) add_forces_in_water();
    partition_.each_item("pair forces", atoms_, [&](int i) {
      forces.on_atoms[i] = {total(&PairSums<T>::fx, i), total(&PairSums<T>::fy, i), total(&PairSums<T>::fz, i)};
    });
    for (const PairSums<T>& sums : shares_) forces.energy += sums.energy;
  }

 private:
  void run_pass(const char* stage, PairPass pass) {
    partition_.each_share(stage,
                          [&](int share) { add_pair_rows(pass, inputs_, share, partition_.shares(), shares_[share]); });
  }

  double total(std::vector<T> PairSums<T>::* array, int atom) const {
    double sum = 0;
    for (const PairSums<T>& sums : shares_) sum += (sums.*array)[atom];
    return sum;
  }

  void add_forces_in_water() {
    partition_.each_item("Born radii", atoms_, [&](int i) {
      born_[i] = born_radius(total(&PairSums<T>::integral, i), topology_.born_radii[i]);
      inputs_.born_radius[i] = static_cast<T>(born_[i].value);
    });
    run_pass("pair forces", PairPass::forces_in_water);
    partition_.each_part("forces through the radii", atoms_, [&](int share, int begin, int end) {
      for (int i = begin; i < end; ++i) {
        const double charge = topology_.charges[i];
        const BornSelf self = born_self<double>(kCoulomb * charge * charge, topology_.born_radii[i], born_[i].value,
                                                inputs_.medium.kappa);
        shares_[share].energy.gb += self.energy;
        inputs_.by_integral[i] =
            static_cast<T>((total(&PairSums<T>::by_radius, i) + self.by_radius) * born_[i].by_integral);
      }
    });
    run_pass("forces through the radii", PairPass::born_forces);
  }

  StaticPartition& partition_;
  const Topology& topology_;
  bool in_water_;
  int atoms_;
  PairInputs<T> inputs_;
  std::vector<PairSums<T>> shares_;
  std::vector<BornRadius<double>> born_;
};

}  // namespace

template <class T>
std::unique_ptr<Nonbonded> make_all_pairs(StaticPartition& partition, const System& system) {
  return std::make_unique<AllPairs<T>>(partition, system);
}

template std::unique_ptr<Nonbonded> make_all_pairs<float>(StaticPartition&, const System&);
template std::unique_ptr<Nonbonded> make_all_pairs<double>(StaticPartition&, const System&);

}  // namespace molvolt::cpu
