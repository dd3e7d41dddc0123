#include "compute/cpu/pb_planes.hpp"

#include <algorithm>
#include <numbers>
#include <type_traits>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/cpu/pb_planes.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
//
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace molvolt::cpu::HWY_NAMESPACE {

#include "compute/cpu/pack.inc"
#include "compute/physics/pb_stencil.inc"

using Floats = Pack<float>;
using Words = hn::RebindToUnsigned<Floats::Tag>;
constexpr int kLanes = Floats::kLanes;
static_assert(PbLayout::kRowMultiple % kLanes == 0);

HWY_INLINE Floats load_coefficients(const Coefficient* from) {
  const auto words = hn::PromoteTo(Words{}, hn::LoadU(hn::Rebind<Coefficient, Words>{}, from));
  return Floats(hn::BitCast(Floats::Tag{}, hn::ShiftLeft<kCoefficientShift>(words))) * Floats(kCoefficientScale);
}

// A StencilReader loads the equations of a vector of nodes. It is a copy of what it needs of a level, which the
// compiler can keep in registers while the loop stores.
struct StencilReader {
  const Coefficient *x, *y, *z, *screening;
  Index plane, row;

  HWY_INLINE explicit StencilReader(const PbLevel& level)
      : x(level.conductances.x),
        y(level.conductances.y),
        z(level.conductances.z),
        screening(level.screening),
        plane(level.plane()),
        row(level.pitch()) {}

  HWY_INLINE PbStencil<Floats> with_zero_neighbours(Index at) const {
    return {load_coefficients(screening + at),
            {load_coefficients(x + at - plane), load_coefficients(x + at), load_coefficients(y + at - row),
             load_coefficients(y + at), load_coefficients(z + at - 1), load_coefficients(z + at)},
            {Floats(0), Floats(0), Floats(0), Floats(0), Floats(0), Floats(0)}};
  }

  HWY_INLINE PbStencil<Floats> with(const float* values, Index at) const {
    PbStencil<Floats> stencil = with_zero_neighbours(at);
    const Index offsets[6]{-plane, plane, -row, row, -1, 1};
    MOLVOLT_UNROLL
    for (int n = 0; n < 6; ++n) stencil.neighbours[n] = Floats::load(values + at + offsets[n]);
    return stencil;
  }

  HWY_INLINE Floats left_side(const float* values, Index at) const {
    return with(values, at).left_side(Floats::load(values + at));
  }
};

HWY_FLATTEN void relax(const PbLevel& level, int plane, int colour, bool from_zero) {
  const StencilReader reader(level);
  float* values = level.values;
  const float* sources = level.sources;
  const auto odd_lanes = hn::And(hn::Iota(Words{}, 0), hn::Set(Words{}, 1));
  for (int j = 0; j < level.shape.y; ++j) {
    const Index first = level.offset({plane, j, 0}), end = first + reader.row;
    const auto chosen = hn::RebindMask(
        Floats::Tag{}, hn::Ne(odd_lanes, hn::Set(Words{}, colour == 2 ? 2U : ((plane + j + colour) & 1U) ^ 1U)));
    if (from_zero) {
      for (Index at = first; at < end; at += kLanes)
        choose<float>(chosen, reader.with_zero_neighbours(at).solved(Floats::load(sources + at)), Floats(0))
            .store(values + at);
      continue;
    }
    // Each vector is stored only after the next is loaded, since a load that overlaps a fresh store must wait for it.
    Floats held;
    for (Index at = first; at < end; at += kLanes) {
      const Floats solved = reader.with(values, at).solved(Floats::load(sources + at));
      if (at > first) held.store(values + at - kLanes);
      held = choose<float>(chosen, solved, Floats::load(values + at));
    }
    held.store(values + end - kLanes);
  }
}

// Calls visit with the offset of each fine row in a coarse one.
template <class Visit>
HWY_INLINE void for_child_rows(const LevelPair& levels, int plane, int row, Visit visit) {
  const Node first = levels.first_child({plane, row, 0}), end = levels.first_child({plane + 1, row + 1, 0});
  for (int i = first.x; i < end.x; ++i)
    for (int j = first.y; j < end.y; ++j) visit(levels.fine.offset({i, j, 0}));
}

HWY_FLATTEN void sum_residual(const LevelPair& levels, int plane) {
  const StencilReader reader(levels.fine);
  const float *values = levels.fine.values, *sources = levels.fine.sources;
  const int* children = levels.axes.z.first_children;
  std::vector<float> sums(reader.row);
  for (int j = 0; j < levels.coarse.shape.y; ++j) {
    std::ranges::fill(sums, 0);
    for_child_rows(levels, plane, j, [&](Index row) HWY_ATTR {
      for (Index k = 0; k < reader.row; k += kLanes)
        (Floats::load(sources + row + k) - reader.left_side(values, row + k)).add_to(&sums[k]);
    });
    float* coarse = levels.coarse.sources + levels.coarse.offset({plane, j, 0});
    for (int k = 0; k < levels.coarse.shape.z; ++k)
      coarse[k] = sums[children[k]] + (children[k + 1] - children[k] == 2 ? sums[children[k] + 1] : 0);
  }
}

HWY_FLATTEN void correct(const LevelPair& levels, int plane) {
  const int pitch = levels.fine.pitch();
  std::vector<float> spread(pitch);
  for (int j = 0; j < levels.coarse.shape.y; ++j) {
    const float* coarse = levels.coarse.values + levels.coarse.offset({plane, j, 0});
    for (int k = 0; k < levels.fine.shape.z; ++k) spread[k] = coarse[levels.axes.z.parents[k]];
    for_child_rows(levels, plane, j, [&](Index row) HWY_ATTR {
      for (int k = 0; k < pitch; k += kLanes) Floats::load(&spread[k]).add_to(levels.fine.values + row + k);
    });
  }
}

HWY_FLATTEN void subtract(const PbLevel& level, int plane, const float* solution) {
  const StencilReader reader(level);
  for (Index at = plane * reader.plane; at < (plane + 1) * reader.plane; at += kLanes)
    (-reader.left_side(solution, at)).add_to(level.sources + at);
}

HWY_FLATTEN double dot(const Descent& descent, int plane) {
  const PbLevel level = descent.level;
  Floats sum;
  for (Index at = plane * level.plane(); at < (plane + 1) * level.plane(); at += kLanes)
    sum.add_product(Floats::load(level.sources + at), Floats::load(level.values + at));
  return sum.sum();
}

HWY_FLATTEN void turn(const Descent& descent, int plane, float kept) {
  const PbLevel level = descent.level;
  float* direction = descent.direction;
  for (Index at = plane * level.plane(); at < (plane + 1) * level.plane(); at += kLanes)
    (Floats::load(level.values + at) + Floats(kept) * Floats::load(direction + at)).store(direction + at);
}

HWY_FLATTEN double apply(const Descent& descent, int plane) {
  const StencilReader reader(descent.level);
  const float* direction = descent.direction;
  float* values = descent.level.values;
  Floats sum;
  for (Index at = plane * reader.plane; at < (plane + 1) * reader.plane; at += kLanes) {
    const Floats left = reader.left_side(direction, at);
    left.store(values + at);
    sum.add_product(left, Floats::load(direction + at));
  }
  return sum.sum();
}

HWY_FLATTEN DescentSums step(const Descent& given, int plane, float size) {
  const Descent descent = given;
  const PbLevel& level = descent.level;
  const auto* regions = reinterpret_cast<const std::uint8_t*>(descent.regions);
  Floats changes[2], solutions[2], residuals;
  for (Index at = plane * level.plane(); at < (plane + 1) * level.plane(); at += kLanes) {
    const Floats change = Floats(size) * Floats::load(descent.direction + at);
    const Floats solution = Floats::load(descent.solution + at) + change;
    const Floats residual = Floats::load(level.sources + at) - Floats(size) * Floats::load(level.values + at);
    solution.store(descent.solution + at);
    residual.store(level.sources + at);
    const auto region = hn::PromoteTo(Words{}, hn::LoadU(hn::Rebind<std::uint8_t, Words>{}, regions + at));
    const auto is_inside = hn::RebindMask(Floats::Tag{}, hn::Eq(region, hn::Set(Words{}, kMoleculeRegion)));
    changes[0].add_product(choose<float>(is_inside, Floats(0), change), change);
    changes[1].add_product(choose<float>(is_inside, change, Floats(0)), change);
    solutions[0].add_product(choose<float>(is_inside, Floats(0), solution), solution);
    solutions[1].add_product(choose<float>(is_inside, solution, Floats(0)), solution);
    residuals.add_product(residual, residual);
  }
  return {{changes[0].sum(), changes[1].sum()}, {solutions[0].sum(), solutions[1].sum()}, residuals.sum()};
}

}  // namespace molvolt::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace molvolt::cpu {

HWY_EXPORT(relax);
HWY_EXPORT(sum_residual);
HWY_EXPORT(correct);
HWY_EXPORT(subtract);
HWY_EXPORT(dot);
HWY_EXPORT(turn);
HWY_EXPORT(apply);
HWY_EXPORT(step);

void relax_plane(const PbLevel& level, int plane, int colour, bool from_zero) {
  HWY_DYNAMIC_DISPATCH(relax)(level, plane, colour, from_zero);
}
void restrict_plane(const LevelPair& levels, int coarse_plane) {
  HWY_DYNAMIC_DISPATCH(sum_residual)(levels, coarse_plane);
}
void correct_plane(const LevelPair& levels, int coarse_plane) { HWY_DYNAMIC_DISPATCH(correct)(levels, coarse_plane); }
void subtract_plane(const PbLevel& level, int plane, const float* solution) {
  HWY_DYNAMIC_DISPATCH(subtract)(level, plane, solution);
}
double dot_plane(const Descent& descent, int plane) { return HWY_DYNAMIC_DISPATCH(dot)(descent, plane); }
void turn_plane(const Descent& descent, int plane, float kept) { HWY_DYNAMIC_DISPATCH(turn)(descent, plane, kept); }
double apply_plane(const Descent& descent, int plane) { return HWY_DYNAMIC_DISPATCH(apply)(descent, plane); }
DescentSums step_plane(const Descent& descent, int plane, float size) {
  return HWY_DYNAMIC_DISPATCH(step)(descent, plane, size);
}

}  // namespace molvolt::cpu
#endif
