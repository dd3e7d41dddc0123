// The direct sum at scattered points, a SIMD register of them at a time.
#include <algorithm>
#include <array>
#include <numbers>
#include <span>
#include <type_traits>

#include "compute/cpu/apply.hpp"
#include "compute/ops/sample_ops.hpp"
#include "compute/ops/target_ops.hpp"
#include "compute/physics/dispatch.hpp"
#include "compute/physics/formulas.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/cpu/points_simd.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
//
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace molvolt::cpu::HWY_NAMESPACE {

#include "compute/cpu/pack.inc"
#include "compute/physics/pair_potential.inc"

template <PairLaw law>
HWY_NOINLINE HWY_FLATTEN void targets_pack(const SumAtTargets& work, Index begin, Index end) {
  using Floats = Pack<float>;
  constexpr Index kAtomsPerSum = 256;  // short sums keep the rounding error small
  std::array<std::array<float, Floats::kLanes>, 3> points{};
  for (Index n = begin; n < end; ++n)
    for (int axis = 0; axis < 3; ++axis) points[axis][n - begin] = work.targets.position(n)[axis];
  const Floats x = Floats::load(points[0].data());
  const Floats y = Floats::load(points[1].data());
  const Floats z = Floats::load(points[2].data());
  const Floats kappa(work.potential.kappa);
  Floats total;
  for (Index first = 0; first < work.charge_count; first += kAtomsPerSum) {
    Floats sum;
    for (const PointCharge& atom : std::span(work.charges + first, std::min(kAtomsPerSum, work.charge_count - first))) {
      const Floats dx = x - Floats(atom.x);
      const Floats dy = y - Floats(atom.y);
      const Floats dz = z - Floats(atom.z);
      sum += pair_potential<law>(Floats(atom.charge), dx * dx + (dy * dy + (dz * dz + Floats(kSoftening))), kappa);
    }
    total += sum;
  }
  (total * Floats(work.potential.prefactor)).store(points[0].data());
  for (Index n = begin; n < end; ++n) work.targets.potential(n) = points[0][n - begin];
}

void targets_range(const SumAtTargets& work, Index begin, Index end) {
  with_law(work.potential.law, [&](auto law) {
    for (Index first = begin; first < end; first += Pack<float>::kLanes)
      targets_pack<law.value>(work, first, std::min<Index>(end, first + Pack<float>::kLanes));
  });
}

// The items from `begin` to `end` must all be of one run of charges.
template <PairLaw law>
HWY_NOINLINE HWY_FLATTEN void sample_pack(const SumAtSamples& work, Index begin, Index end) {
  using Doubles = Pack<double>;
  std::array<std::array<double, Doubles::kLanes>, 3> points{};
  for (Index n = begin; n < end; ++n)
    for (int axis = 0; axis < 3; ++axis) points[axis][n - begin] = work.points[n % work.point_count][axis];
  const Index first = begin / work.point_count * work.each;
  Doubles sum;
  for (const PointCharge& atom : std::span(work.charges + first, std::min(work.each, work.charge_count - first))) {
    const Doubles dx = Doubles::load(points[0].data()) - Doubles(atom.x);
    const Doubles dy = Doubles::load(points[1].data()) - Doubles(atom.y);
    const Doubles dz = Doubles::load(points[2].data()) - Doubles(atom.z);
    const Doubles r2 = dx * dx + dy * dy + dz * dz + Doubles(kSoftening);
    const Doubles charge =
        choose<double>(r2 < Doubles(kLeastSampleDistance * kLeastSampleDistance), Doubles(NAN), Doubles(atom.charge));
    sum += pair_potential<law>(charge, r2, Doubles(work.potential.kappa));
  }
  sum.store(points[0].data());
  std::copy_n(points[0].begin(), end - begin, work.sums + begin);
}

void sample_range(const SumAtSamples& work, Index begin, Index end) {
  with_law(work.potential.law, [&](auto law) {
    for (Index stop = begin; begin < end; begin = stop) {
      stop = std::min({end, begin + Pack<double>::kLanes, (begin / work.point_count + 1) * work.point_count});
      sample_pack<law.value>(work, begin, stop);
    }
  });
}

}  // namespace molvolt::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace molvolt::cpu {

HWY_EXPORT(targets_range);
HWY_EXPORT(sample_range);

void sample_simd(const SumAtSamples& work, Index begin, Index end) {
  HWY_DYNAMIC_DISPATCH(sample_range)(work, begin, end);
}

void targets_simd(const SumAtTargets& work, Index begin, Index end) {
  HWY_DYNAMIC_DISPATCH(targets_range)(work, begin, end);
}

}  // namespace molvolt::cpu
#endif
