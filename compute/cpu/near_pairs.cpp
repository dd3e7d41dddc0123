#include "compute/cpu/near_pairs.hpp"

#include <numbers>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/cpu/near_pairs.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
//
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace molvolt::cpu::HWY_NAMESPACE {

#include "compute/cpu/pack.inc"
#include "compute/physics/pair_forces.inc"

int vector_bytes() { return Pack<float>::kLanes * static_cast<int>(sizeof(float)); }

template <bool with_energy, class T>
HWY_FLATTEN double add_block(const NearInputs<T>& in, int block, std::span<const Neighbour> list, Vec3<T>* forces) {
  using Real = Pack<T>;
  constexpr Index kLanes = Real::kLanes;
  const typename Real::Tag tag;
  const NearAtom<T>* own = &in.atoms[block * kLanes];
  const auto gathered = [&](auto value) HWY_ATTR {
    std::array<T, kLanes> lanes;
    for (Index lane = 0; lane < kLanes; ++lane) lanes[lane] = value(own[lane]);
    return Real::load(lanes.data());
  };
  const Real x = gathered([](const NearAtom<T>& atom) { return atom.position.x; });
  const Real y = gathered([](const NearAtom<T>& atom) { return atom.position.y; });
  const Real z = gathered([](const NearAtom<T>& atom) { return atom.position.z; });
  const Real charge = gathered([](const NearAtom<T>& atom) { return atom.charge; });
  const Index types = in.topology->type_count;
  thread_local std::vector<T> table;  // A, then B, between each type and the block
  table.resize(2 * types * kLanes);
  T* const coefficients = table.data();
  for (Index type = 0; type < types; ++type) {
    for (Index lane = 0; lane < kLanes; ++lane) {
      const LennardJones& pair = in.topology->lennard_jones[type * types + own[lane].type];
      coefficients[2 * type * kLanes + lane] = static_cast<T>(pair.a);
      coefficients[(2 * type + 1) * kLanes + lane] = static_cast<T>(pair.b);
    }
  }

  const SmoothSeries<T> series = in.series;
  Real fx;
  Real fy;
  Real fz;
  Real energy;
  for (const Neighbour& neighbour : list) {
    const NearAtom<T>& other = in.atoms[neighbour.slot];
    const Vec3<T>& shift = in.shifts[neighbour.image];
    const Real dx = x - Real(other.position.x + shift.x);
    const Real dy = y - Real(other.position.y + shift.y);
    const Real dz = z - Real(other.position.z + shift.z);
    const Real r2 = dx * dx + dy * dy + dz * dz;
    const std::uint64_t bits = neighbour.partners;
    const auto counts =
        hn::And(hn::LoadMaskBits(tag, reinterpret_cast<const std::uint8_t*>(&bits)), r2 < Real(series.cutoff2));
    if (hn::AllFalse(tag, counts)) continue;
    const T* of_type = coefficients + 2 * kLanes * other.type;
    const auto pair = HWY_NAMESPACE::ewald_pair(charge * Real(other.charge), Real::load(of_type),
                                                Real::load(of_type + kLanes), r2, series);
    if constexpr (with_energy) energy += choose(counts, pair.energy, Real());
    const Real slope = choose(counts, pair.slope, Real());
    fx += slope * dx;
    fy += slope * dy;
    fz += slope * dz;
    forces[neighbour.slot] += {(slope * dx).sum(), (slope * dy).sum(), (slope * dz).sum()};
  }
  std::array<T, 3 * kLanes> pulls;
  fx.store(pulls.data());
  fy.store(pulls.data() + kLanes);
  fz.store(pulls.data() + 2 * kLanes);
  for (Index lane = 0; lane < kLanes; ++lane)
    forces[block * kLanes + lane] -= {pulls[lane], pulls[kLanes + lane], pulls[2 * kLanes + lane]};
  return energy.sum();
}

template <class T>
double add_pairs(const NearInputs<T>& inputs, int block, std::span<const Neighbour> list, bool with_energy,
                 Vec3<T>* forces) {
  return with_energy ? add_block<true>(inputs, block, list, forces) : add_block<false>(inputs, block, list, forces);
}

}  // namespace molvolt::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace molvolt::cpu {

HWY_EXPORT(vector_bytes);

int near_block_atoms(std::size_t number_bytes) {
  return HWY_DYNAMIC_DISPATCH(vector_bytes)() / static_cast<int>(number_bytes);
}

double add_near_pairs(const NearInputs<float>& inputs, int block, std::span<const Neighbour> list, bool with_energy,
                      Vec3f* forces) {
  HWY_EXPORT_T(table, add_pairs<float>);
  return HWY_DYNAMIC_DISPATCH_T(table)(inputs, block, list, with_energy, forces);
}

double add_near_pairs(const NearInputs<double>& inputs, int block, std::span<const Neighbour> list, bool with_energy,
                      Vec3d* forces) {
  HWY_EXPORT_T(table, add_pairs<double>);
  return HWY_DYNAMIC_DISPATCH_T(table)(inputs, block, list, with_energy, forces);
}

}  // namespace molvolt::cpu
#endif
