#include <cub/device/device_scan.cuh>

#include "compute/cuda/launch.cuh"
#include "compute/cuda/mesher.hpp"
#include "compute/ops/marching_cubes.hpp"

namespace molvolt::cuda {
namespace {

constexpr int kThreads = 64;  // rows are few, and small blocks spread them over all multiprocessors

// Row r's counts go to place r + 1, so an inclusive scan leaves at r the sum of the rows before it.
__global__ void count_rows(const __grid_constant__ MeshJob job, const CubeTable* table, RowCounts* counts) {
  const Index row = thread_index();
  if (row == 0) counts[0] = {};
  if (row < mesh_rows(job.grid)) counts[row + 1] = MeshRow(job, *table, row).count();
}

__global__ void write_rows(const __grid_constant__ MeshJob job, const CubeTable* table, const RowCounts* before,
                           MeshVertex* vertices, Triangle* triangles) {
  const Index row = thread_index();
  if (row < mesh_rows(job.grid)) MeshRow(job, *table, row).write(before, vertices, triangles);
}

// A CudaMesher runs marching cubes with a thread for each row of the grid.
class CudaMesher final : public Mesher {
 public:
  explicit CudaMesher(cudaStream_t stream) : stream_(stream), table_({&cube_table(), 1}, stream) {}

  MeshSize count(const MeshJob& job) override {
    job_ = job;
    const Index rows = mesh_rows(job.grid);
    before_.room_for(rows + 1);
    launch(count_rows, one_thread_each(rows, kThreads, stream_), job, table_.data(), before_.data());

    std::size_t bytes = 0;
    MOLVOLT_CUDA(cub::DeviceScan::InclusiveSum(nullptr, bytes, before_.data(), rows + 1, stream_));
    scratch_.room_for(static_cast<Index>(bytes));
    MOLVOLT_CUDA(cub::DeviceScan::InclusiveSum(scratch_.data(), bytes, before_.data(), rows + 1, stream_));
    return mesh_size(before(rows / 2), before(rows));
  }

  void write(MeshVertex* vertices, Triangle* triangles) override {
    launch(write_rows, one_thread_each(mesh_rows(job_.grid), kThreads, stream_), job_, table_.data(), before_.data(),
           vertices, triangles);
    MOLVOLT_CUDA(cudaStreamSynchronize(stream_));
  }

 private:
  RowCounts before(Index row) const {
    RowCounts counts{};
    copy(&counts, before_.data() + row, sizeof counts, stream_);
    return counts;
  }

  cudaStream_t stream_;
  Array<CubeTable> table_;
  Array<RowCounts> before_;
  Array<char> scratch_;
  MeshJob job_{};
};

}  // namespace

std::unique_ptr<Mesher> make_mesher(cudaStream_t stream) { return std::make_unique<CudaMesher>(stream); }

}  // namespace molvolt::cuda
