// The inner loops of multilevel summation, in SIMD registers.
#include <algorithm>
#include <array>
#include <numbers>
#include <type_traits>
#include <vector>

#include "compute/cpu/apply.hpp"
#include "compute/cpu/levels.hpp"
#include "compute/physics/splitting.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/cpu/levels_simd.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
//
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include "compute/ops/level_ops.hpp"

HWY_BEFORE_NAMESPACE();
namespace molvolt::cpu::HWY_NAMESPACE {

#include "compute/cpu/pack.inc"
#include "compute/physics/pair_potential.inc"
//
#include "compute/physics/near_potential.inc"

using Floats = Pack<float>;
constexpr int kLanes = Floats::kLanes;

HWY_FLATTEN void spread_range(const ChargeCells& cells, const LatticeBox& box, double spacing, int begin, int end,
                              float* values) {
  const hn::CappedTag<float, kLevelOrder> run;
  begin += box.low.x;
  end += box.low.x;
  std::fill(values + box.offset(begin, box.low.y, box.low.z), values + box.offset(end, box.low.y, box.low.z), 0.0F);
  const auto place = [&](int plane) { return static_cast<float>(plane * spacing); };
  constexpr int kReach = kLevelOrder / 2 + 1;
  cells.for_runs({place(begin - kReach), -INFINITY, -INFINITY}, {place(end + kReach), INFINITY, INFINITY},
                 [&](int first, int last) HWY_ATTR {
                   for (const PointCharge& atom : std::span(cells.charges + first, last - first)) {
                     const SplineWeights x(atom.x, spacing);
                     const SplineWeights y(atom.y, spacing);
                     const SplineWeights z(atom.z, spacing);
                     for (int i = std::max(x.first, begin); i < std::min(x.first + kLevelOrder, end); ++i) {
                       float* row = values + box.offset(i, y.first, z.first);
                       for (int j = 0; j < kLevelOrder; ++j, row += box.shape.z) {
                         const auto share = hn::Set(run, atom.charge * x.weight[i - x.first] * y.weight[j]);
                         for (std::size_t k = 0; k < kLevelOrder; k += hn::Lanes(run))
                           hn::StoreU(hn::MulAdd(share, hn::LoadU(run, z.weight + k), hn::LoadU(run, row + k)), run,
                                      row + k);
                       }
                     }
                   }
                 });
}

// Whether the outputs of a register are those of a convolution, clear of the input's ends.
HWY_INLINE bool slides(const Sweep& work, Index place) {
  for (Index channel = 0; channel < work.in_channels; ++channel) {
    const Taps* taps = work.taps + channel * work.out_length + place;
    const Taps& last = taps[kLanes - 1];
    if (last.first != taps->first + kLanes - 1 || last.weights != taps->weights || last.count != taps->count)
      return false;
  }
  return work.out_channels == 1;
}

// Sweeps along the fastest axis. A register holds neighbouring outputs where `slides` allows, and else one output's
// taps.
HWY_INLINE void sweep_along(const Sweep& work, Index begin, Index end) {
  const Floats::Tag tag;
  for (Index item = begin; item < end;) {
    const Index block = item / work.out_length;
    const Index channel = block / work.outer;
    for (const Index stop = std::min(end, (block + 1) * work.out_length); item < stop;) {
      const Index place = item - block * work.out_length;
      const auto for_taps = [&](Index at, auto visit)
                                HWY_ATTR { work.for_taps(channel, block - channel * work.outer, at, visit); };
      // Which way an output is summed must not depend on where a thread's items begin.
      const Index first = place - place % kLanes;
      const Index count = std::min(first + kLanes - place, stop - item);
      std::array<float, kLanes> sums;
      if (first + kLanes <= work.out_length && slides(work, first)) {
        Floats even;
        Floats odd;
        for_taps(first, [&](const float* inputs, const float* weights, int taps) HWY_ATTR {
          for (int n = 0; n < taps; n += 2) {
            even.add_product(Floats(weights[n]), Floats::load(inputs + n));
            if (n + 1 < taps) odd.add_product(Floats(weights[n + 1]), Floats::load(inputs + n + 1));
          }
        });
        (even + odd).store(sums.data());
      } else {
        for (Index at = place; at < place + count; ++at) {
          Floats sum;
          for_taps(at, [&](const float* inputs, const float* weights, int taps) HWY_ATTR {
            for (int n = 0; n < taps; n += kLanes)
              sum.add_product(hn::LoadN(tag, inputs + n, taps - n), hn::LoadN(tag, weights + n, taps - n));
          });
          sums[at - first] = sum.sum();
        }
      }
      for (Index n = 0; n < count; ++n, ++item)
        work.out[item] = sums[place - first + n] + (work.accumulate ? work.out[item] : 0);
    }
  }
}

// Sweeps along one of the two slower axes. Registers hold neighbouring outputs: `packs` of them, or `count` lanes of
// one.
template <int packs>
HWY_INLINE void sweep_across(const Sweep& work, Index line, Index item, Index count) {
  const Floats::Tag tag;
  const auto load = [&](const float* from)
                        HWY_ATTR -> Floats { return packs == 1 ? hn::LoadN(tag, from, count) : hn::LoadU(tag, from); };
  const Index block = line / work.out_length;
  Floats sums[packs];
  work.for_taps(block / work.outer, block % work.outer, line % work.out_length,
                [&](const float* inputs, const float* weights, int taps) HWY_ATTR {
                  inputs += item - line * work.inner;
                  for (int n = 0; n < taps; ++n, inputs += work.inner) {
                    MOLVOLT_UNROLL
                    for (Index p = 0; p < packs; ++p)
                      sums[p].add_product(Floats(weights[n]), load(inputs + p * kLanes));
                  }
                });
  MOLVOLT_UNROLL
  for (Index p = 0; p < packs; ++p) {
    float* out = work.out + item + p * kLanes;
    if (work.accumulate) sums[p] += load(out);
    packs == 1 ? hn::StoreN(sums[p].v, tag, out, count) : sums[p].store(out);
  }
}

HWY_FLATTEN void sweep_range(const Sweep& work, Index begin, Index end) {
  constexpr Index kPacks = 4;
  if (work.inner == 1) return sweep_along(work, begin, end);
  for (Index line = begin / work.inner; line * work.inner < end; ++line) {
    const Index stop = std::min(end, (line + 1) * work.inner);
    Index item = std::max(begin, line * work.inner);
    for (; item + kPacks * kLanes <= stop; item += kPacks * kLanes) sweep_across<kPacks>(work, line, item, 0);
    for (; item < stop; item += kLanes) sweep_across<1>(work, line, item, stop - item);
  }
}

// A register holds rows of four points along z, and a tile is 4 × 2 registers. The nearer a tile is to a small cube,
// the fewer pairs past the cutoff are computed.
constexpr int kRow = 4, kRows = kLanes / kRow;
constexpr Vec3<int> kTile{4, 2 * kRows, kRow};

template <PairLaw law, int terms>
HWY_NOINLINE HWY_FLATTEN void add_tile(const NearSeries& series, const NearTile& tile,
                                       std::span<const PointCharge> atoms) {
  std::array<std::array<float, kLanes>, 3> lanes{};
  for (int n = 0; n < kLanes; ++n) {
    lanes[0][n] = tile.place(1, n / kRow);
    lanes[1][n] = tile.place(1, kRows + n / kRow);
    lanes[2][n] = tile.place(2, n % kRow);
  }
  const std::array x{tile.place(0, 0), tile.place(0, 1), tile.place(0, 2), tile.place(0, 3)};
  Floats sums[2][kTile.x];
  for (const PointCharge& atom : atoms) {
    const Floats dz = Floats::load(lanes[2].data()) - Floats(atom.z);
    const Floats along = dz * dz + Floats(tile.softening());
    MOLVOLT_UNROLL
    for (int half = 0; half < 2; ++half) {
      const Floats dy = Floats::load(lanes[half].data()) - Floats(atom.y);
      const Floats across = dy * dy + along;
      MOLVOLT_UNROLL
      for (int i = 0; i < kTile.x; ++i) {
        const Floats dx = Floats(x[i]) - Floats(atom.x);
        const Floats r2 = hn::Min((dx * dx + across).v, Floats(1).v);
        sums[half][i] += Floats(atom.charge) * near_potential<law, terms>(series.smooth, r2, Floats(series.kappa));
      }
    }
  }
  MOLVOLT_UNROLL
  for (int n = 0; n < 2 * kTile.x; ++n) {
    sums[n % 2][n / 2].store(lanes[0].data());
    for (int lane = 0; lane < kLanes; ++lane) tile.add(n / 2, n % 2 * kRows + lane / kRow, lane % kRow, lanes[0][lane]);
  }
}

// Leaves the atoms that reach the tile at the front of `atoms`, as it sees them, and returns how many they are.
HWY_INLINE Index gather(const ChargeCells& cells, const NearTile& tile, std::vector<PointCharge>& atoms) {
  Index count = 0;
  tile.for_runs([&](int begin, int end) HWY_ATTR {
    if (std::ssize(atoms) < count + end - begin) atoms.resize(2 * (count + end - begin));
    for (int i = begin; i < end; ++i) {
      const PointCharge atom = tile.seen(cells.charges[i]);
      atoms[count] = atom;
      count += tile.is_reached_by(atom) ? 1 : 0;
    }
  });
  return count;
}

void add_tiles(const NearJob& job, Index begin, Index end) {
  std::vector<PointCharge> atoms;
  for (Index number = begin; number < end; ++number) {
    const NearTile tile(job, kTile, number);
    const Index count = gather(job.cells, tile, atoms);
    if (count == 0) continue;
    with_near_series(job.series, [&](auto law, auto terms) {
      add_tile<law.value, terms.value>(job.series, tile, std::span(atoms).first(count));
    });
  }
}

void add_near(ThreadPool& pool, const NearJob& job) {
  constexpr Index kTilesPerTask = 64;
  const Vec3<Index> tiles = job.tiles(kTile);
  const Index count = tiles.x * tiles.y * tiles.z;
  pool.run(ceil_div(count, kTilesPerTask),
           [&](Index task) { add_tiles(job, task * kTilesPerTask, std::min(count, (task + 1) * kTilesPerTask)); });
}

}  // namespace molvolt::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace molvolt::cpu {

HWY_EXPORT(spread_range);
HWY_EXPORT(sweep_range);
HWY_EXPORT(add_near);

void spread_planes(const ChargeCells& cells, const LatticeBox& box, double spacing, int begin, int end, float* values) {
  HWY_DYNAMIC_DISPATCH(spread_range)(cells, box, spacing, begin, end, values);
}

void sweep_simd(const Sweep& work, Index begin, Index end) { HWY_DYNAMIC_DISPATCH(sweep_range)(work, begin, end); }

void add_near_simd(ThreadPool& pool, const NearJob& job) { HWY_DYNAMIC_DISPATCH(add_near)(pool, job); }

}  // namespace molvolt::cpu
#endif
