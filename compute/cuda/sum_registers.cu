// A block stages atoms in shared memory a tile at a time, and each thread sums them on a patch of points that it keeps
// in registers. `Method` is the inner loop: Plain, or one of tuned_laws.cuh.
#include "compute/cuda/sum_parts.cuh"
#include "compute/cuda/tuned_laws.cuh"
#include "compute/physics/dispatch.hpp"

namespace molvolt::cuda {
namespace {

// Plain is the inner loop with the formula as it is written. An atom's load and most of its distance serve the whole
// patch: r² costs one addition.
template <PairLaw law, class Patch>
struct Plain {
  __device__ static int prepare(typename Patch::Atom& atom, const PointCharge& charge, const SumJob& /*job*/) {
    atom.weight = charge.charge;
    return lane();
  }

  __device__ __forceinline__ static void add(const typename Patch::Atom* tile, int count, float kappa, Patch& patch) {
#pragma unroll(Patch::kPoints > 8 ? 2 : 8)
    for (int a = 0; a < count; ++a) {
      const auto atom = tile[a];
#pragma unroll
      for (int p = 0; p < Patch::kPoints; ++p)
        patch.sum[p] += pair_potential<law>(atom.weight, patch.r2(atom, p), kappa);
    }
  }

  __device__ static float scale(int /*point*/, float /*kappa*/) { return 1; }
};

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
    const int place = Method::prepare(atom, charge, job);  // among the warp's 32
    tile[a - lane() + place] = atom;
  }
}

// With 64 registers a thread, a block of any size can be launched. The largest patch is given more,
// which lets the compiler look further ahead.
constexpr int registers_for(PairLaw law, int points) {
  return points <= 16 ? 64 : law == PairLaw::vacuum ? 96 : law == PairLaw::debye ? 88 : 128;
}

template <PairLaw law, template <PairLaw, class> class Loop, int columns, int rows>
__global__ void __maxnreg__(registers_for(law, columns* rows))
    in_registers(const __grid_constant__ SumJob job, int tile_atoms) {
  using Method = Loop<law, Patch<columns, rows>>;
  const Traced traced(job);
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
  const auto kappa = static_cast<float>(job.potential.kappa);
  const auto z = static_cast<float>(grid.point(i, j, k).z);

  for (Index first = 0; first < job.charge_count; first += tile_atoms) {
    const auto count = static_cast<int>(min(Index{tile_atoms}, job.charge_count - first));
    __syncthreads();
    fill_tile<Method>(job, first, count, z, tile);
    __syncthreads();
    Method::add(tile, count, kappa, patch);
  }

  const auto prefactor = static_cast<float>(job.potential.prefactor);
#pragma unroll
  for (int p = 0; p < columns * rows; ++p) {
    if (i < grid.shape.x && j + p / columns < grid.shape.y && k + p % columns < grid.shape.z)
      job.store(grid.offset(i, j + p / columns, k + p % columns), prefactor * Method::scale(p, kappa) * patch.sum[p]);
  }
}

// A Variant is the instance of the kernel for one pair law and one size of patch.
struct Variant {
  void (*kernel)(SumJob, int);
  int columns, rows;
  Index shared_bytes;

  Index blocks(const Vec3<Index>& shape, int block_size) const {
    return ceil_div(shape.z, columns) * ceil_div(shape.x * ceil_div(shape.y, rows), block_size);
  }
};

template <template <PairLaw, class> class Loop>
Variant variant_for(PairLaw law, const LaunchSettings& settings) {
  Variant variant{};
  with_constant<1, 2, 4, 8, 16, 32>(settings.points_per_thread, [&](auto points) {
    constexpr int kColumns = std::min(decltype(points)::value, 16);
    constexpr int kRows = decltype(points)::value / kColumns;
    variant = {MOLVOLT_FOR_LAW(law, in_registers, Loop, kColumns, kRows), kColumns, kRows,
               settings.tile_atoms * Index{sizeof(TileAtom<kColumns>)}};
  });
  return variant;
}

template <template <PairLaw, class> class Loop>
void start(const SumJob& job, const LaunchSettings& settings, const Queue& queue) {
  const Variant variant = variant_for<Loop>(job.potential.law, settings);
  launch(variant.kernel,
         {variant.blocks(job.grid.shape, settings.block_size), settings.block_size, queue.stream, variant.shared_bytes},
         job, settings.tile_atoms);
}

template <template <PairLaw, class> class Loop>
BlockNeeds needs(PairLaw law, const LaunchSettings& settings) {
  const Variant variant = variant_for<Loop>(law, settings);
  return needs_of(variant.kernel, variant.shared_bytes);
}

// Blocks are dealt out in rounds, and a round takes as long however few are left for it. So the planes that would
// start a nearly empty round are summed apart, in small patches that spread over the whole card.
void start_without_tail(const SumJob& job, const LaunchSettings& settings, const Queue& queue) {
  constexpr int kSchedulers = 4;  // on each multiprocessor
  constexpr LaunchSettings kForTail{.block_size = 128, .tile_atoms = 256, .points_per_thread = 4};
  const Variant variant = variant_for<Tuned>(job.potential.law, settings);
  const Index round = Index{queue.multiprocessors} * std::max(1, kSchedulers * kWarpSize / settings.block_size);
  const auto blocks = [&](Index planes) {
    return variant.blocks(job.grid.planes(0, planes).shape, settings.block_size);
  };
  const Index all = job.grid.shape.x;
  Index planes = all;
  if (settings.points_per_thread >= 16 && blocks(all) % round < round / 2)
    while (planes > 0 && blocks(planes) > blocks(all) / round * round) --planes;
  if (planes == 0 || blocks(all) - blocks(planes) > round * 2 / 3) planes = all;

  start<Tuned>(job.planes(0, planes), settings, queue);
  if (planes == all) return;
  SumJob tail = job.planes(planes, all - planes);
  const Index traced = std::min(blocks(planes), job.span_count);
  tail.spans += traced;
  tail.span_count -= traced;
  start<Plain>(tail, kForTail, queue);
}

}  // namespace

const SumKernel kRegisters{start<Plain>, needs<Plain>};
const SumKernel kTuned{start_without_tail, needs<Tuned>};

}  // namespace molvolt::cuda
