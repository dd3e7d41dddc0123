// The tuned direct sum: a block stages atoms in shared memory a tile at a time, and each thread
// sums them on a patch of points that it keeps in registers.
#include "compute/cuda/launch.cuh"
#include "compute/cuda/sum.hpp"
#include "compute/cuda/tuned_models.cuh"
#include "compute/physics/dispatch.hpp"

namespace molvolt::cuda {
namespace {

// Whole warps pass through here, so a tile ends with up to 31 atoms of no charge.
template <class Method, int columns>
__device__ void fill_tile(const SumJob& job, Index first, int count, float z, TileAtom<columns>* tile) {
  const auto dz = static_cast<float>(job.grid.spacing.z);
  for (int a = threadIdx.x; a < ceil_div(count, kWarpSize) * kWarpSize; a += blockDim.x) {
    const PointCharge charge = a < count ? job.charges[first + a] : PointCharge{};
    TileAtom<columns> atom{charge.x, charge.y};
#pragma unroll
    for (int c = 0; c < columns; ++c) {
      const float along = (z - charge.z) + static_cast<float>(c) * dz;
      atom.along[c] = fmaf(along, along, float{kSoftening});
    }
    Method::prepare(atom, charge, job.grid);
    tile[a] = atom;
  }
}

// With 64 registers a thread, a block of any size can be launched. The largest patch is given more,
// which lets the compiler look further ahead: worth 3 to 6 %.
template <Model model, int columns, int rows>
__global__ void __maxnreg__(columns* rows > 16 ? 128 : 64) tuned(const __grid_constant__ SumJob job, int tile_atoms) {
  using Method = Tuned<model, Patch<columns, rows>>;
  extern __shared__ float4 shared[];
  auto* tile = reinterpret_cast<TileAtom<columns>*>(shared);

  const Grid& grid = job.grid;
  const Index runs = ceil_div(grid.shape.z, columns);
  const Index patches_in_y = ceil_div(grid.shape.y, rows);
  const Index place = blockIdx.x / runs * blockDim.x + threadIdx.x;
  const Index i = place / patches_in_y;
  const Index j = place % patches_in_y * rows;
  const Index k = blockIdx.x % runs * columns;

  Patch<columns, rows> patch{static_cast<float>(grid.point(i, j, k).x)};
#pragma unroll
  for (int r = 0; r < rows; ++r) patch.y[r] = static_cast<float>(grid.point(i, j + r, k).y);
  const auto z = static_cast<float>(grid.point(i, j, k).z);

  for (Index first = 0; first < job.charge_count; first += tile_atoms) {
    const auto count = static_cast<int>(min(Index{tile_atoms}, job.charge_count - first));
    __syncthreads();
    fill_tile<Method>(job, first, count, z, tile);
    __syncthreads();
    Method::add(tile, count, static_cast<float>(job.potential.kappa), patch);
  }

  const auto prefactor = static_cast<float>(job.potential.prefactor);
#pragma unroll
  for (int p = 0; p < columns * rows; ++p) {
    if (i < grid.shape.x && j + p / columns < grid.shape.y && k + p % columns < grid.shape.z)
      job.store(grid.offset(i, j + p / columns, k + p % columns), prefactor * Method::scale(p) * patch.sum[p]);
  }
}

struct Variant {
  void (*kernel)(SumJob, int);
  int columns, rows;
  Index shared_bytes;
};

Variant variant_for(Model model, const LaunchSettings& settings) {
  Variant variant{};
  with_model(model, [&](auto constant) {
    with_constant<1, 2, 4, 8, 16, 32>(settings.points_per_thread, [&](auto points) {
      constexpr int kColumns = std::min(decltype(points)::value, 16);
      constexpr int kRows = decltype(points)::value / kColumns;
      variant = {tuned<decltype(constant)::value, kColumns, kRows>, kColumns, kRows,
                 settings.tile_atoms * Index{sizeof(TileAtom<kColumns>)}};
    });
  });
  return variant;
}

}  // namespace

void sum_tuned(const SumJob& job, const LaunchSettings& settings, cudaStream_t stream) {
  constexpr Index kSharedWithoutAsking = 48 * 1024;
  const Variant variant = variant_for(job.potential.model, settings);
  if (variant.shared_bytes > kSharedWithoutAsking) {
    MOLVOLT_CUDA(cudaFuncSetAttribute(variant.kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                      static_cast<int>(variant.shared_bytes)));
  }
  const Vec3<Index>& shape = job.grid.shape;
  const Index blocks =
      ceil_div(shape.z, variant.columns) * ceil_div(shape.x * ceil_div(shape.y, variant.rows), settings.block_size);
  launch(variant.kernel, {blocks, settings.block_size, stream, static_cast<std::size_t>(variant.shared_bytes)}, job,
         settings.tile_atoms);
}

BlockNeeds tuned_needs(Model model, const LaunchSettings& settings) {
  const Variant variant = variant_for(model, settings);
  return {reinterpret_cast<const void*>(variant.kernel), variant.shared_bytes};
}

}  // namespace molvolt::cuda
