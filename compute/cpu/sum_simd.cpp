// The direct sum in SIMD registers. A vector holds points along z, and several rows of them are
// summed at once. r² splits into a part along z, shared by those rows, and a part across, shared by
// a whole row and kept in a table, so that each r² costs one addition.
#include <algorithm>
#include <array>
#include <numbers>
#include <type_traits>
#include <vector>

#include "compute/cpu/sum.hpp"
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

// In vacuum the Newton step's factor of 1/2 is left for the end, which spares a multiplication.
template <Model model>
constexpr double kTermScale = model == Model::vacuum ? 0.5 : 1;

template <Model model>
HWY_INLINE Floats term(Floats charge, Floats r2, Floats kappa) {
  if constexpr (model == Model::vacuum) {
    const Floats y = hn::ApproximateReciprocalSqrt(r2.v);
    return charge * y * newton_bracket(r2, y);
  } else {
    return pair_potential<model>(charge, r2, kappa);
  }
}

// The squared distance across z from each atom of a tile to each of `rows` rows.
template <int rows>
void fill_table(const Grid& grid, Index first_row, std::span<const PointCharge> tile, float* across) {
  std::array<float, rows> x;
  std::array<float, rows> y;
  for (int r = 0; r < rows; ++r) {
    const Vec3d start = grid.point((first_row + r) * grid.shape.z);
    x[r] = static_cast<float>(start.x);
    y[r] = static_cast<float>(start.y);
  }
  for (const PointCharge atom : tile) {
    for (int r = 0; r < rows; ++r) across[r] = (x[r] - atom.x) * (x[r] - atom.x) + (y[r] - atom.y) * (y[r] - atom.y);
    across += rows;
  }
}

// Adds one tile of atoms to `rows` rows of `sums`, each `stride` long.
template <Model model, int rows>
HWY_NOINLINE HWY_FLATTEN void add_tile(const SumJob& job, std::span<const PointCharge> tile, const float* across,
                                       float* sums, Index stride) {
  const Floats kappa(job.potential.kappa);
  for (Index k = 0; k < stride; k += Floats::kLanes) {
    const Floats z = Floats(job.grid.point(0, 0, k).z) + Floats::counting() * Floats(job.grid.spacing.z);
    Floats partial[rows];
    const float* entry = across;
    for (const PointCharge& atom : tile) {
      const Floats dz = z - Floats(atom.z);
      const Floats along = dz * dz + Floats(kSoftening);
      const Floats charge(atom.charge);
      MOLVOLT_UNROLL
      for (int r = 0; r < rows; ++r) partial[r] += term<model>(charge, along + Floats(entry[r]), kappa);
      entry += rows;
    }
    MOLVOLT_UNROLL
    for (int r = 0; r < rows; ++r) partial[r].add_to(sums + r * stride + k);
  }
}

template <Model model, int rows>
void sum_rows(const SumJob& job, Index tile_atoms, Index begin, Index end) {
  const Index nz = job.grid.shape.z;
  const Index stride = ceil_div(nz, Floats::kLanes) * Floats::kLanes;
  const auto scale = static_cast<float>(job.potential.prefactor * kTermScale<model>);
  std::vector<float> across(tile_atoms * rows);
  std::vector<float> sums(stride * rows);
  for (Index row = begin; row < end; row += rows) {
    std::ranges::fill(sums, 0.0F);
    for (Index first = 0; first < job.charge_count; first += tile_atoms) {
      const std::span tile(job.charges + first, std::min(tile_atoms, job.charge_count - first));
      fill_table<rows>(job.grid, row, tile, across.data());
      add_tile<model, rows>(job, tile, across.data(), sums.data(), stride);
    }
    for (Index r = 0; r < rows && row + r < end; ++r)
      for (Index k = 0; k < nz; ++k) job.store((row + r) * nz + k, scale * sums[r * stride + k]);
  }
}

void sum_block(const SumJob& job, const LaunchSettings& launch, Index begin, Index end) {
  with_model(job.potential.model, [&](auto model) {
    with_constant<1, 2, 4, 8>(launch.points_per_thread, [&](auto rows) {
      sum_rows<decltype(model)::value, rows.value>(job, launch.tile_atoms, begin, end);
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

void sum_simd(ThreadPool& pool, const SumJob& job, const LaunchSettings& launch) {
  const Index rows = job.grid.shape.x * job.grid.shape.y;
  pool.run(ceil_div(rows, launch.block_size), [&](Index block) {
    const Index begin = block * launch.block_size;
    HWY_DYNAMIC_DISPATCH(sum_block)(job, launch, begin, std::min(rows, begin + launch.block_size));
  });
}

std::string instruction_set() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

}  // namespace molvolt::cpu
#endif
