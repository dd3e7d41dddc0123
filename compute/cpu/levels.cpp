#include "compute/cpu/levels.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "compute/ops/level_ops.hpp"

namespace molvolt::cpu {
namespace {

// CpuLevelKernels sort the charges by counting, and leave the spreading and the near pairs to SIMD loops.
class CpuLevelKernels final : public LevelKernels {
 public:
  explicit CpuLevelKernels(ThreadPool& pool) : pool_(pool) {}

  void sort(const PointCharge* charges, Index count, ChargeCells& cells) override {
    starts_.assign(cells.count() + 1, 0);
    for (Index i = 0; i < count; ++i) ++starts_[cells.cell_of(charges[i])];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    sorted_.resize(count);
    for (Index i = count - 1; i >= 0; --i) sorted_[--starts_[cells.cell_of(charges[i])]] = charges[i];
    cells.charges = sorted_.data();
    cells.starts = starts_.data();
    cells_ = cells;
  }

  // Each task has planes of its own, so the sums do not depend on the threads.
  void spread(const LatticeBox& box, double spacing, double /*total*/, float* values) override {
    const int planes = std::max(kLevelOrder, box.shape.x / (4 * pool_.threads()));
    pool_.run(ceil_div(box.shape.x, planes), [&](Index task) {
      const int begin = static_cast<int>(task) * planes;
      spread_planes(cells_, box, spacing, begin, std::min(begin + planes, box.shape.x), values);
    });
  }

  void add_near(const NearJob& job) override { add_near_simd(pool_, job); }

 private:
  ThreadPool& pool_;
  std::vector<int> starts_;
  std::vector<PointCharge> sorted_;
  ChargeCells cells_{};
};

}  // namespace

std::unique_ptr<LevelKernels> make_level_kernels(ThreadPool& pool) { return std::make_unique<CpuLevelKernels>(pool); }

}  // namespace molvolt::cpu
