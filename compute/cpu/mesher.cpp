#include "compute/cpu/mesher.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "compute/ops/marching_cubes.hpp"

namespace molvolt::cpu {
namespace {

// A CpuMesher runs marching cubes with the grid's rows shared among a pool's threads.
class CpuMesher final : public Mesher {
 public:
  explicit CpuMesher(ThreadPool& pool) : pool_(pool) {}

  MeshSize count(const MeshJob& job) override {
    job_ = job;
    const Index rows = mesh_rows(job.grid);
    before_.assign(rows + 1, {});
    for_each_row([&](Index row, const MeshRow& mesh_row) { before_[row + 1] = mesh_row.count(); });
    std::partial_sum(before_.begin(), before_.end(), before_.begin());
    return mesh_size(before_[rows / 2], before_[rows]);
  }

  void write(MeshVertex* vertices, Triangle* triangles) override {
    for_each_row([&](Index /*row*/, const MeshRow& mesh_row) { mesh_row.write(before_.data(), vertices, triangles); });
  }

 private:
  template <class Work>
  void for_each_row(Work work) {
    constexpr Index kRowsPerTask = 64;
    const Index rows = mesh_rows(job_.grid);
    pool_.run(ceil_div(rows, kRowsPerTask), [&](Index task) {
      for (Index row = task * kRowsPerTask; row < std::min(rows, (task + 1) * kRowsPerTask); ++row)
        work(row, MeshRow(job_, cube_table(), row));
    });
  }

  ThreadPool& pool_;
  MeshJob job_{};
  std::vector<RowCounts> before_;
};

}  // namespace

std::unique_ptr<Mesher> make_mesher(ThreadPool& pool) { return std::make_unique<CpuMesher>(pool); }

}  // namespace molvolt::cpu
