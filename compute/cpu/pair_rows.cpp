#include "compute/cpu/pair_rows.hpp"

#include <numbers>
#include <type_traits>

#include "compute/physics/formulas.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/cpu/pair_rows.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
//
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace molvolt::cpu::HWY_NAMESPACE {

#include "compute/cpu/pack.inc"
#include "compute/physics/pair_forces.inc"

static_assert(Pack<float>::kLanes <= kPairPadding);

// A Row walks along row i, one vector of later atoms j at a time.
template <class T>
class Row {
 public:
  using Real = Pack<T>;

  HWY_INLINE Row(const PairInputs<T>& inputs, int i)
      : inputs_(inputs), i_(i), end_(inputs.topology->atom_count()), j_(i + 1 - Real::kLanes) {}

  HWY_INLINE bool next() {
    j_ += Real::kLanes;
    if (j_ >= end_) return false;
    dx_ = mine(inputs_.x) - theirs(inputs_.x);
    dy_ = mine(inputs_.y) - theirs(inputs_.y);
    dz_ = mine(inputs_.z) - theirs(inputs_.z);
    return true;
  }

  HWY_INLINE Real mine(const std::vector<T>& array) const { return Real(array[i_]); }
  HWY_INLINE Real theirs(const std::vector<T>& array) const { return Real::load(&array[j_]); }
  HWY_INLINE Real r2() const { return dx_ * dx_ + dy_ * dy_ + dz_ * dz_; }
  // How much the others shield atom i, and it them.
  HWY_INLINE std::array<BornIntegral<Real>, 2> born_integrals() const {
    const Real inv_r = inv_sqrt(r2());
    if (std::is_same_v<T, float> && hn::AllTrue(typename Real::Tag{}, Real(inputs_.medium.far2) < r2()))
      return {far_born_integral(inv_r, theirs(inputs_.scaled_radius)),
              far_born_integral(inv_r, mine(inputs_.scaled_radius))};
    const Real r = r2() * inv_r;
    return {born_integral(r, inv_r, mine(inputs_.offset_radius), theirs(inputs_.scaled_radius)),
            born_integral(r, inv_r, theirs(inputs_.offset_radius), mine(inputs_.scaled_radius))};
  }
  // Zero in the lanes past the last atom.
  HWY_INLINE Real real(Real value) const { return choose(Real::counting() < Real(end_ - j_), value, Real()); }
  HWY_INLINE void add_theirs(Real value, std::vector<T>& array) const { real(value).add_to(&array[j_]); }

  HWY_INLINE void push(Real slope, PairSums<T>& sums) {
    slope = real(slope);
    (slope * dx_).add_to(&sums.fx[j_]);
    (slope * dy_).add_to(&sums.fy[j_]);
    (slope * dz_).add_to(&sums.fz[j_]);
    pull_x_ += slope * dx_;
    pull_y_ += slope * dy_;
    pull_z_ += slope * dz_;
  }

  // Gives atom i the reaction to all that push gave the others.
  HWY_INLINE void push_back(PairSums<T>& sums) const {
    sums.fx[i_] -= pull_x_.sum();
    sums.fy[i_] -= pull_y_.sum();
    sums.fz[i_] -= pull_z_.sum();
  }

 private:
  const PairInputs<T>& inputs_;
  int i_, end_, j_;
  Real dx_, dy_, dz_, pull_x_, pull_y_, pull_z_;
};

template <class T>
HWY_FLATTEN void add_born_integrals(const PairInputs<T>& in, int i, PairSums<T>& sums) {
  Pack<T> integral;
  for (Row<T> row(in, i); row.next();) {
    const auto [on_mine, on_theirs] = row.born_integrals();
    integral += row.real(on_mine.value);
    row.add_theirs(on_theirs.value, sums.integral);
  }
  sums.integral[i] += integral.sum();
}

template <bool in_water, class T>
HWY_FLATTEN void add_forces(const PairInputs<T>& in, int i, PairSums<T>& sums) {
  const std::vector<T>& a = in.a[in.topology->types[i]];
  const std::vector<T>& b = in.b[in.topology->types[i]];
  for (const int j : in.topology->exclusions[i]) sums.included[j] = 0;

  Pack<T> nonbonded;
  Pack<T> gb;
  Pack<T> by_radius;
  Row<T> row(in, i);
  while (row.next()) {
    const Pack<T> coulomb = row.mine(in.charge) * row.theirs(in.charge);
    const Pack<T> inv_r = choose(Pack<T>() < row.real(row.theirs(sums.included)), inv_sqrt(row.r2()), Pack<T>());
    auto [energy, slope] = nonbonded_pair(coulomb, row.theirs(a), row.theirs(b), inv_r);
    nonbonded += energy;
    if constexpr (in_water) {
      const auto born =
          born_pair(coulomb, row.r2(), row.mine(in.born_radius) * row.theirs(in.born_radius), in.medium.kappa);
      gb += row.real(born.energy);
      slope += born.slope;
      by_radius += row.real(born.by_radii * row.theirs(in.born_radius));
      row.add_theirs(born.by_radii * row.mine(in.born_radius), sums.by_radius);
    }
    row.push(slope, sums);
  }
  row.push_back(sums);
  sums.by_radius[i] += by_radius.sum();
  sums.energy.nonbonded += nonbonded.sum();
  sums.energy.gb += gb.sum();

  for (const int j : in.topology->exclusions[i]) sums.included[j] = 1;
}

// The force that comes from the Born radii changing as atoms move.
template <class T>
HWY_FLATTEN void add_born_forces(const PairInputs<T>& in, int i, PairSums<T>& sums) {
  Row<T> row(in, i);
  while (row.next()) {
    const auto [on_mine, on_theirs] = row.born_integrals();
    row.push(row.mine(in.by_integral) * on_mine.slope + row.theirs(in.by_integral) * on_theirs.slope, sums);
  }
  row.push_back(sums);
}

template <class T>
void add_rows(PairPass pass, const PairInputs<T>& inputs, int first, int stride, PairSums<T>& sums) {
  for (int i = first; i < inputs.topology->atom_count(); i += stride) {
    switch (pass) {
      case PairPass::forces_in_vacuum: add_forces<false>(inputs, i, sums); break;
      case PairPass::born_integrals: add_born_integrals(inputs, i, sums); break;
      case PairPass::forces_in_water: add_forces<true>(inputs, i, sums); break;
      case PairPass::born_forces: add_born_forces(inputs, i, sums); break;
    }
  }
}

}  // namespace molvolt::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace molvolt::cpu {

void add_pair_rows(PairPass pass, const PairInputs<float>& inputs, int first, int stride, PairSums<float>& sums) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(add_rows<float>)(pass, inputs, first, stride, sums);
}

void add_pair_rows(PairPass pass, const PairInputs<double>& inputs, int first, int stride, PairSums<double>& sums) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(add_rows<double>)(pass, inputs, first, stride, sums);
}

}  // namespace molvolt::cpu
#endif
