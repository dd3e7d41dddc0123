// The direct sum in SIMD registers. A vector holds points along z, and several rows of them are
// summed at once. r² splits into a part along z, shared by those rows, and a part across, shared by
// a whole row and kept in a table, so that each r² costs one addition.
#include <algorithm>
#include <array>
#include <numbers>
#include <type_traits>
#include <vector>

#include "compute/cpu/sum.hpp"
#include "compute/cpu/tiles.hpp"
#include "compute/physics/dispatch.hpp"
#include "compute/physics/formulas.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/cpu/sum_simd.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
//
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace molvolt::cpu::HWY_NAMESPACE {

#include "compute/cpu/pack.inc"
#include "compute/physics/pair_potential.inc"

using Floats = Pack<float>;

// In vacuum, q/r = ±1/sqrt(r²/q²), and the Newton step's factor of 1/2 is left for the end. That spares two of six
// multiplications. The atoms come in pairs of either sign, and then those that are left over.
template <PairLaw law>
constexpr double kTermScale = law == PairLaw::vacuum ? 0.5 : 1;

template <PairLaw law, int sign, int rows>
HWY_INLINE void add_atom(const PointCharge& atom, const float* across, Floats z, Floats kappa, Floats* partial) {
  const Floats dz = z - Floats(atom.z);
  const Floats weight(atom.charge);  // in vacuum, 1/q²
  Floats along = law == PairLaw::vacuum ? dz * dz * weight : dz * dz;
  asm("" : "+v"(along.v.raw));  // or the last product is fused into each addition, and takes the multipliers' time
  MOLVOLT_UNROLL
  for (int r = 0; r < rows; ++r) {
    const Floats r2 = along + Floats(across[r]);
    if constexpr (law == PairLaw::vacuum) {
      const Floats y = hn::ApproximateReciprocalSqrt(r2.v);
      partial[r] = sign > 0 ? partial[r] + y * newton_bracket(r2, y) : partial[r] - y * newton_bracket(r2, y);
    } else {
      partial[r] += pair_potential<law>(weight, r2, kappa);
    }
  }
}

// The squared distance across z from each atom of a tile to each of `rows` rows.
template <PairLaw law, int rows>
void fill_table(const Grid& grid, Index first_row, std::span<const PointCharge> tile, float* across) {
  std::array<float, rows> x;
  std::array<float, rows> y;
  for (int r = 0; r < rows; ++r) {
    const Vec3d start = grid.point((first_row + r) * grid.shape.z);
    x[r] = static_cast<float>(start.x);
    y[r] = static_cast<float>(start.y);
  }
  for (const PointCharge atom : tile) {
    const float weight = law == PairLaw::vacuum ? atom.charge : 1;
    // Nested, so that there is one way to fuse it, and a row gets the same bits wherever a piece of the grid begins.
    for (int r = 0; r < rows; ++r)
      across[r] = weight * ((x[r] - atom.x) * (x[r] - atom.x) +
                            ((y[r] - atom.y) * (y[r] - atom.y) + static_cast<float>(kSoftening)));
    across += rows;
  }
}

// Adds one tile of atoms to `rows` rows of `sums`, each `stride` long.
template <PairLaw law, int rows>
HWY_NOINLINE HWY_FLATTEN void add_tile(const SumJob& job, const Tile& tile, const float* across, float* sums,
                                       Index stride) {
  const Floats kappa(job.potential.kappa);
  for (Index k = 0; k < stride; k += Floats::kLanes) {
    const Floats z = Floats(job.grid.point(0, 0, k).z) + Floats::counting() * Floats(job.grid.spacing.z);
    Floats partial[rows];
    const PointCharge* atoms = tile.atoms.data();
    Index a = 0;
    for (; law == PairLaw::vacuum && a < tile.paired; a += 2) {
      add_atom<law, 1, rows>(atoms[a], across + a * rows, z, kappa, partial);
      add_atom<law, -1, rows>(atoms[a + 1], across + (a + 1) * rows, z, kappa, partial);
    }
    const Index end = std::ssize(tile.atoms);
    for (; law == PairLaw::vacuum && tile.rest_is_negative && a < end; ++a)
      add_atom<law, -1, rows>(atoms[a], across + a * rows, z, kappa, partial);
    for (; a < end; ++a) add_atom<law, 1, rows>(atoms[a], across + a * rows, z, kappa, partial);
    MOLVOLT_UNROLL
    for (int r = 0; r < rows; ++r) partial[r].add_to(sums + r * stride + k);
  }
}

template <PairLaw law, int rows>
void sum_rows(const SumJob& job, std::span<const Tile> tiles, Index tile_atoms, Index begin, Index end) {
  const Index nz = job.grid.shape.z;
  const Index stride = ceil_div(nz, Floats::kLanes) * Floats::kLanes;
  const auto scale = static_cast<float>(job.potential.prefactor * kTermScale<law>);
  std::vector<float> across(tile_atoms * rows);
  std::vector<float> sums(stride * rows);
  for (Index row = begin; row < end; row += rows) {
    std::ranges::fill(sums, 0.0F);
    for (const Tile& tile : tiles) {
      fill_table<law, rows>(job.grid, row, tile.atoms, across.data());
      add_tile<law, rows>(job, tile, across.data(), sums.data(), stride);
    }
    for (Index r = 0; r < rows && row + r < end; ++r)
      for (Index k = 0; k < nz; ++k) job.store((row + r) * nz + k, scale * sums[r * stride + k]);
  }
}

void sum_block(const SumJob& job, std::span<const Tile> tiles, const LaunchSettings& launch, Index begin, Index end) {
  with_law(job.potential.law, [&](auto law) {
    with_constant<1, 2, 4, 8, 16>(launch.points_per_thread, [&](auto rows) {
      sum_rows<decltype(law)::value, rows.value>(job, tiles, launch.tile_atoms, begin, end);
    });
  });
}

const char* target_name() { return HWY_TARGET <= HWY_AVX3 ? "AVX-512" : hwy::TargetName(HWY_TARGET); }

}  // namespace molvolt::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace molvolt::cpu {

HWY_EXPORT(sum_block);
HWY_EXPORT(target_name);

void sum_simd(ThreadPool& pool, Partition partition, const SumJob& job, const LaunchSettings& launch) {
  const std::vector<Tile> tiles = make_tiles(job, launch.tile_atoms);
  const Index rows = job.grid.shape.x * job.grid.shape.y;
  const auto sum_task = [&](Index task) {
    const Index begin = task * launch.block_size;
    HWY_DYNAMIC_DISPATCH(sum_block)(job, tiles, launch, begin, std::min(rows, begin + launch.block_size));
  };
  share_out(pool, partition, ceil_div(rows, launch.block_size), sum_task, std::span(job.spans, job.span_count));
}

std::string instruction_set() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

}  // namespace molvolt::cpu
#endif
