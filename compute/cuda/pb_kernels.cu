// The multigrid solver's kernels. They are limited by memory, so a thread takes a quad: four nodes along z, which it
// loads 16 bytes at a time. Each kernel is launched while the last is running, since most are only microseconds long.
#include "compute/cuda/chain.cuh"
#include "compute/cuda/pb_kernels.hpp"

namespace molvolt::cuda {
namespace {

#include "compute/physics/pb_stencil.inc"

constexpr int kQuad = 4;
constexpr int kMostThreads = 512;
constexpr int kMostSummingBlocks = 4096;

struct alignas(16) Quad {
  float at[kQuad];
};

struct alignas(8) CoefficientQuad {
  Coefficient at[kQuad];
};

__device__ __forceinline__ Quad& quad(float* values, Index offset) { return *reinterpret_cast<Quad*>(values + offset); }
__device__ __forceinline__ Quad quad(const float* values, Index offset) {
  return *reinterpret_cast<const Quad*>(values + offset);
}

__device__ __forceinline__ Quad quad(const Coefficient* coefficients, Index offset) {
  const CoefficientQuad bits = *reinterpret_cast<const CoefficientQuad*>(coefficients + offset);
  return {unpacked(bits.at[0]), unpacked(bits.at[1]), unpacked(bits.at[2]), unpacked(bits.at[3])};
}

__device__ __forceinline__ Node first_node_of(const PbLayout& layout, unsigned item) {
  const unsigned in_row = layout.pitch() / kQuad, row = item / in_row, plane = row / layout.shape.y;
  return Vec3<unsigned>{plane, row - plane * layout.shape.y, (item - row * in_row) * kQuad}.as<int>();
}

// The equations of a quad's nodes, and their values.
struct QuadStencil {
  PbStencil<float> nodes[kQuad];
  Quad values;

  __device__ __forceinline__ Quad left_side() const {
    Quad left;
#pragma unroll
    for (int n = 0; n < kQuad; ++n) left.at[n] = nodes[n].left_side(values.at[n]);
    return left;
  }
};

template <bool kAreZero = false>
__device__ __forceinline__ QuadStencil stencil_at(const PbLevel& level, const float* values, Index at) {
  const auto values_at = [&](Index offset) { return kAreZero ? Quad{} : quad(values, offset); };
  const Index plane = level.plane(), row = level.pitch();
  const Quad screening = quad(level.screening, at), z = quad(level.conductances.z, at), own = values_at(at);
  const Quad across[4]{quad(level.conductances.x, at - plane), quad(level.conductances.x, at),
                       quad(level.conductances.y, at - row), quad(level.conductances.y, at)};
  const Quad beside[4]{values_at(at - plane), values_at(at + plane), values_at(at - row), values_at(at + row)};
  const float z_before = unpacked(level.conductances.z[at - 1]);
  const float before = kAreZero ? 0 : values[at - 1], after = kAreZero ? 0 : values[at + kQuad];
  QuadStencil stencil;
  stencil.values = own;
#pragma unroll
  for (int n = 0; n < kQuad; ++n)
    stencil.nodes[n] = {
        screening.at[n],
        {across[0].at[n], across[1].at[n], across[2].at[n], across[3].at[n], n == 0 ? z_before : z.at[max(n - 1, 0)],
         z.at[n]},
        {beside[0].at[n], beside[1].at[n], beside[2].at[n], beside[3].at[n], n == 0 ? before : own.at[max(n - 1, 0)],
         n == kQuad - 1 ? after : own.at[min(n + 1, kQuad - 1)]}};
  return stencil;
}

// The nodes of the other colour are written back as they were, so the threads that read them see no change.
template <bool kFromZero>
__device__ __forceinline__ void relax_quad(const PbLevel& level, unsigned item, int colour) {
  const Node node = first_node_of(level, item);
  const Index at = Index{item} * kQuad;
  const QuadStencil stencil = stencil_at<kFromZero>(level, level.values, at);
  const Quad sources = quad(level.sources, at);
  Quad values = stencil.values;
#pragma unroll
  for (int n = 0; n < kQuad; ++n)
    if (((node.x + node.y + n) & 1) != (colour ^ 1)) values.at[n] = stencil.nodes[n].solved(sources.at[n]);
  quad(level.values, at) = values;
}

template <bool kFromZero>
__global__ void __launch_bounds__(kMostThreads) relax_pass(const __grid_constant__ PbLevel level, int colour) {
  await_last_kernel();
  if (thread_index() * kQuad < level.size())
    relax_quad<kFromZero>(level, static_cast<unsigned>(thread_index()), colour);
}

// A small level takes all its passes in one block, where a barrier costs less than a launch.
__global__ void __launch_bounds__(kMostThreads)
    relax_in_block(const __grid_constant__ PbLevel level, Relaxation relaxation) {
  await_last_kernel();
  const auto quads = static_cast<unsigned>(level.size() / kQuad);
  for (int pass = 0; pass < relaxation.passes; ++pass) {
    for (unsigned item = threadIdx.x; item < quads; item += blockDim.x) {
      if (pass == 0 && relaxation.from_zero) {
        relax_quad<true>(level, item, relaxation.colour_of(pass));
      } else {
        relax_quad<false>(level, item, relaxation.colour_of(pass));
      }
    }
    __syncthreads();
  }
}

// A thread for each coarse node. Black nodes have just been solved, so only the red ones have a residual.
__global__ void __launch_bounds__(kMostThreads) restrict_nodes(const __grid_constant__ LevelPair levels) {
  await_last_kernel();
  const PbLevel &fine = levels.fine, &coarse = levels.coarse;
  if (thread_index() >= coarse.size()) return;
  const auto item = static_cast<unsigned>(thread_index());
  const Node node = first_node_of(coarse, item / kQuad) + Node{0, 0, static_cast<int>(item % kQuad)};
  if (node.z >= coarse.shape.z) return;
  const Node first = levels.first_child(node), end = levels.first_child(node + Node{1, 1, 1});
  float sum = 0;
#pragma unroll
  for (int row = 0; row < 4; ++row) {
    Node child = first + Node{row / 2, row % 2, 0};
    child.z += (child.x + child.y + child.z) & 1;
    const bool exists = child.x < end.x && child.y < end.y && child.z < end.z;
    const Index at = fine.offset(exists ? child : first);  // so that all four rows' loads are in flight at once
    PbStencil<float> stencil{unpacked(fine.screening[at])};
#pragma unroll
    for (int n = 0; n < 6; ++n) {
      const Index other = at + fine.stride(n / 2) * (n % 2 == 0 ? -1 : 1);
      stencil.conductances[n] = unpacked(fine.conductances[n / 2][n % 2 == 0 ? other : at]);
      stencil.neighbours[n] = fine.values[other];
    }
    const float residual = fine.sources[at] - stencil.left_side(fine.values[at]);
    sum += exists ? residual : 0;
  }
  coarse.sources[item] = sum;
}

__global__ void __launch_bounds__(kMostThreads) correct_quads(const __grid_constant__ LevelPair levels) {
  await_last_kernel();
  const PbLevel& fine = levels.fine;
  const Index at = thread_index() * kQuad;
  if (at >= fine.size()) return;
  const Node node = first_node_of(fine, static_cast<unsigned>(thread_index()));
  const float* coarse =
      levels.coarse.values + levels.coarse.offset({levels.axes.x.parents[node.x], levels.axes.y.parents[node.y], 0});
  Quad values = quad(fine.values, at);
#pragma unroll
  for (int n = 0; n < kQuad; ++n)
    if (node.z + n < fine.shape.z) values.at[n] += coarse[levels.axes.z.parents[node.z + n]];
  quad(fine.values, at) = values;
}

__global__ void __launch_bounds__(kMostThreads)
    subtract_quads(const __grid_constant__ PbLevel level, const float* solution) {
  await_last_kernel();
  const Index at = thread_index() * kQuad;
  if (at >= level.size()) return;
  const Quad left = stencil_at(level, solution, at).left_side();
  Quad sources = quad(level.sources, at);
#pragma unroll
  for (int n = 0; n < kQuad; ++n) sources.at[n] -= left.at[n];
  quad(level.sources, at) = sources;
}

// What the kernels of a descent pass to each other, in the device's memory.
constexpr int kMostSums = sizeof(DescentSums) / sizeof(double);
struct DescentState {
  DescentScalars scalars;
  unsigned blocks_done;
  double of_blocks[kMostSummingBlocks][kMostSums];
};

// Afterwards the block's first thread has the sums.
template <int kCount>
__device__ __forceinline__ void sum_over_block(double (&sums)[kCount]) {
  __shared__ double of_warps[kMostThreads / kWarpSize][kCount];
  __syncthreads();
#pragma unroll
  for (int n = 0; n < kCount; ++n) {
    for (int distance = kWarpSize / 2; distance > 0; distance /= 2)
      sums[n] += __shfl_down_sync(kWholeWarp, sums[n], distance);
    if (lane() == 0) of_warps[threadIdx.x / kWarpSize][n] = sums[n];
  }
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (unsigned warp = 1; warp < blockDim.x / kWarpSize; ++warp)
#pragma unroll
    for (int n = 0; n < kCount; ++n) sums[n] += of_warps[warp][n];
}

// Returns true in one thread of the block that ends last, which then has the sums over all threads. It adds the
// blocks' sums in their order, not in that of their ending.
template <int kCount>
__device__ __forceinline__ bool sum_over_launch(double (&sums)[kCount], DescentState& state) {
  __shared__ bool is_last;
  sum_over_block(sums);
  if (threadIdx.x == 0) {
    for (int n = 0; n < kCount; ++n) state.of_blocks[blockIdx.x][n] = sums[n];
    __threadfence();
    is_last = atomicInc(&state.blocks_done, gridDim.x - 1) == gridDim.x - 1;
    __threadfence();
  }
  __syncthreads();
  if (!is_last) return false;
  for (double& sum : sums) sum = 0;
  for (unsigned block = threadIdx.x; block < gridDim.x; block += blockDim.x)
#pragma unroll
    for (int n = 0; n < kCount; ++n) sums[n] += __ldcg(&state.of_blocks[block][n]);
  sum_over_block(sums);
  return threadIdx.x == 0;
}

template <class Visit>
__device__ __forceinline__ void for_own_quads(const PbLayout& layout, Visit visit) {
  for (Index at = thread_index() * kQuad; at < layout.size(); at += Index{gridDim.x} * blockDim.x * kQuad) visit(at);
}

__device__ __forceinline__ float dot(const Quad& a, const Quad& b) {
  return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2] + a.at[3] * b.at[3];
}

__device__ __forceinline__ Quad plus(const Quad& a, float factor, const Quad& b) {
  return {a.at[0] + factor * b.at[0], a.at[1] + factor * b.at[1], a.at[2] + factor * b.at[2],
          a.at[3] + factor * b.at[3]};
}

__global__ void __launch_bounds__(kMostThreads)
    find_product(const __grid_constant__ PbLevel level, DescentState* state) {
  await_last_kernel();
  double sum[1]{};
  for_own_quads(level, [&](Index at) { sum[0] += dot(quad(level.sources, at), quad(level.values, at)); });
  if (sum_over_launch(sum, *state)) state->scalars = {sum[0], state->scalars.product, 0};
}

__global__ void __launch_bounds__(kMostThreads)
    turn_direction(const __grid_constant__ Descent descent, const DescentState* state) {
  await_last_kernel();
  const float kept = state->scalars.kept(descent.kind);
  for_own_quads(descent.level, [&](Index at) {
    quad(descent.direction, at) = plus(quad(descent.level.values, at), kept, quad(descent.direction, at));
  });
}

__global__ void __launch_bounds__(kMostThreads)
    find_curvature(const __grid_constant__ Descent descent, DescentState* state) {
  await_last_kernel();
  double sum[1]{};
  for_own_quads(descent.level, [&](Index at) {
    const QuadStencil stencil = stencil_at(descent.level, descent.direction, at);
    const Quad left = quad(descent.level.values, at) = stencil.left_side();
    sum[0] += dot(left, stencil.values);
  });
  if (sum_over_launch(sum, *state)) state->scalars.curvature = sum[0];
}

__global__ void __launch_bounds__(kMostThreads)
    take_step(const __grid_constant__ Descent descent, DescentState* state, DescentSums* result) {
  await_last_kernel();
  const float size = state->scalars.size(descent.kind);
  float own[kMostSums]{};
  for_own_quads(descent.level, [&](Index at) {
    const Quad change = plus({}, size, quad(descent.direction, at));
    const Quad solution = plus(quad(descent.solution, at), 1, change);
    const Quad residual = plus(quad(descent.level.sources, at), -size, quad(descent.level.values, at));
    const unsigned regions = *reinterpret_cast<const unsigned*>(descent.regions + at);
    quad(descent.solution, at) = solution;
    quad(descent.level.sources, at) = residual;
#pragma unroll
    for (int n = 0; n < kQuad; ++n) {
      const float inside = (regions >> 8 * n & 0xff) == kMoleculeRegion ? 1 : 0;
      own[0] += (1 - inside) * change.at[n] * change.at[n];
      own[1] += inside * change.at[n] * change.at[n];
      own[2] += (1 - inside) * solution.at[n] * solution.at[n];
      own[3] += inside * solution.at[n] * solution.at[n];
    }
    own[4] += dot(residual, residual);
  });
  double sums[kMostSums]{own[0], own[1], own[2], own[3], own[4]};
  if (sum_over_launch(sums, *state)) *result = {{sums[0], sums[1]}, {sums[2], sums[3]}, sums[4]};
}

class CudaPbKernels final : public PbKernels {
 public:
  explicit CudaPbKernels(cudaStream_t stream) : chain_{stream, can_overlap(find_product)} { state_.clear(stream); }

  void set_block_size(int threads) override { threads_ = threads; }
  void fill_bytes(void* memory, int value, Index bytes) override {
    MOLVOLT_CUDA(cudaMemsetAsync(memory, value, bytes, chain_.stream));
  }
  void apply(const PbItemOp& op, Index items) override { cuda::apply(op, items, chain_.stream); }
  void apply(const PbNodeOp& op, const Vec3<int>& shape) override { cuda::apply(op, shape, chain_.stream); }

  void relax(const PbLevel& level, const Relaxation& relaxation) override {
    if (level.size() <= 2 * kMostThreads * kQuad)
      return chain_.launch(relax_in_block, 1, kMostThreads, level, relaxation);
    for (int pass = 0; pass < relaxation.passes; ++pass)
      for_quads(pass == 0 && relaxation.from_zero ? relax_pass<true> : relax_pass<false>, level, level,
                relaxation.colour_of(pass));
  }

  void restrict_residual(const LevelPair& levels) override {
    chain_.launch(restrict_nodes, ceil_div(levels.coarse.size(), threads_), threads_, levels);
  }
  void add_correction(const LevelPair& levels) override { for_quads(correct_quads, levels.fine, levels); }
  void subtract_left_side(const PbLevel& level, const float* solution) override {
    for_quads(subtract_quads, level, level, solution);
  }

  DescentSums descend(const Descent& descent) override {
    constexpr int kSummingThreads = 1 << 18;  // about what a large card holds at once
    const Index blocks = std::min<Index>(ceil_div(descent.level.size(), Index{kQuad} * threads_),
                                         std::min(kMostSummingBlocks, kSummingThreads / threads_));
    auto* sums = static_cast<DescentSums*>(sums_.get());
    chain_.launch(find_product, blocks, threads_, descent.level, state_.data());
    for_quads(turn_direction, descent.level, descent, state_.data());
    chain_.launch(find_curvature, blocks, threads_, descent, state_.data());
    chain_.launch(take_step, blocks, threads_, descent, state_.data(), sums);
    MOLVOLT_CUDA(cudaStreamSynchronize(chain_.stream));
    return *sums;
  }

 private:
  template <class Kernel, class... Arguments>
  void for_quads(Kernel kernel, const PbLayout& layout, const Arguments&... arguments) {
    chain_.launch(kernel, ceil_div(layout.size(), Index{kQuad} * threads_), threads_, arguments...);
  }

  Chain chain_;
  int threads_ = PbLaunch{}.block_size;
  Array<DescentState> state_{1};
  PinnedMemory sums_ = allocate_pinned(sizeof(DescentSums));
};

}  // namespace

std::unique_ptr<PbKernels> make_pb_kernels(cudaStream_t stream) { return std::make_unique<CudaPbKernels>(stream); }

}  // namespace molvolt::cuda
