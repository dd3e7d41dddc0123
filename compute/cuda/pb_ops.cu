// The Poisson–Boltzmann solver's device ops, with a thread for each item or node.
#include "compute/cuda/launch.cuh"
#include "compute/cuda/pb_kernels.hpp"

namespace molvolt::cuda {
namespace {

template <class Op>
__global__ void for_items(const __grid_constant__ Op op, Index count) {
  if (thread_index() < count) op(thread_index());
}

template <class Op>
__global__ void for_nodes(const __grid_constant__ Op op, Vec3<int> shape, Index count) {
  if (thread_index() >= count) return;
  const auto item = static_cast<unsigned>(thread_index());  // a solver's grid has under 2³¹ nodes
  const unsigned row = item / shape.z, plane = row / shape.y;
  op(Vec3<unsigned>{plane, row - plane * shape.y, item - row * shape.z}.as<int>());
}

}  // namespace

void apply(const PbItemOp& op, Index items, cudaStream_t stream) {
  if (items == 0) return;
  // The items' loops differ in length, so a warp's threads take turns. Few items get small blocks, to fill the card.
  const int threads = items < 16384 ? 8 : items < 65536 ? 16 : 64;
  std::visit(
      [&]<class Op>(const Op& work) { launch(for_items<Op>, one_thread_each(items, threads, stream), work, items); },
      op);
}

void apply(const PbNodeOp& op, const Vec3<int>& shape, cudaStream_t stream) {
  const Index count = Index{shape.x} * shape.y * shape.z;
  std::visit(
      [&]<class Op>(const Op& work) { launch(for_nodes<Op>, one_thread_each(count, 128, stream), work, shape, count); },
      op);
}

}  // namespace molvolt::cuda
