#include "compute/cpu/pb_kernels.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <vector>

#include "compute/cpu/pb_planes.hpp"

namespace molvolt::cpu {
namespace {

// The op is copied, so that the compiler knows that the loop's stores do not change it.
template <class Op>
void do_items(const Op op, Index begin, Index end) {
  for (Index item = begin; item < end; ++item) op(item);
}

template <class Op>
void do_plane(const Op op, int plane, const Vec3<int> shape) {
  for (int j = 0; j < shape.y; ++j)
    for (int k = 0; k < shape.z; ++k) op(Node{plane, j, k});
}

// CpuPbKernels share the planes of a level among the threads. Sums are taken plane by plane, in order.
class CpuPbKernels final : public PbKernels {
 public:
  explicit CpuPbKernels(ThreadPool& pool) : pool_(pool) {}

  void fill_bytes(void* memory, int value, Index bytes) override {
    constexpr Index kShare = 1 << 20;
    pool_.run(ceil_div(bytes, kShare), [&](Index n) {
      std::memset(static_cast<char*>(memory) + n * kShare, value, std::min(kShare, bytes - n * kShare));
    });
  }

  void apply(const PbItemOp& op, Index items) override {
    const Index share = std::clamp<Index>(items / 16 / pool_.threads(), 1, 4096);
    pool_.run(ceil_div(items, share), [&](Index task) {
      std::visit([&](const auto& work) { do_items(work, task * share, std::min(items, (task + 1) * share)); }, op);
    });
  }

  void apply(const PbNodeOp& op, const Vec3<int>& shape) override {
    for_planes({shape}, [&](int plane) { std::visit([&](const auto& work) { do_plane(work, plane, shape); }, op); });
  }

  // The passes follow one plane behind each other, so that a level goes through the cache once for all of them. Each
  // thread takes a run of planes, and stays one more plane away from its neighbours with each pass. The wedges that
  // this leaves between the runs are done afterwards.
  void relax(const PbLevel& level, const Relaxation& relaxation) override {
    const int planes = level.shape.x, passes = relaxation.passes;
    const int runs = std::clamp(planes / (2 * passes + 1), 1, pool_.threads());
    const auto edge = [&](Index run) { return static_cast<int>(run * planes / runs); };
    const auto relax_one = [&](int pass, int plane) {
      relax_plane(level, plane, relaxation.colour_of(pass), relaxation.from_zero && pass == 0);
    };
    pool_.run(runs, [&](Index run) {
      for (int front = edge(run); front < edge(run + 1) + passes; ++front) {
        for (int pass = 0; pass < passes; ++pass) {
          const int begin = run == 0 ? 0 : edge(run) + pass + 1, end = run + 1 == runs ? planes : edge(run + 1) - pass;
          if (front - pass >= begin && front - pass < end) relax_one(pass, front - pass);
        }
      }
    });
    pool_.run(runs - 1, [&](Index run) {
      for (int pass = 0; pass < passes; ++pass)
        for (int plane = edge(run + 1) - pass; plane <= edge(run + 1) + pass; ++plane) relax_one(pass, plane);
    });
  }

  void restrict_residual(const LevelPair& levels) override {
    for_planes(levels.coarse, [&](int plane) { restrict_plane(levels, plane); });
  }
  void add_correction(const LevelPair& levels) override {
    for_planes(levels.coarse, [&](int plane) { correct_plane(levels, plane); });
  }
  void subtract_left_side(const PbLevel& level, const float* solution) override {
    for_planes(level, [&](int plane) { subtract_plane(level, plane, solution); });
  }

  DescentSums descend(const Descent& descent) override {
    const PbLevel& level = descent.level;
    DescentScalars scalars{.last_product = product_};
    product_ = scalars.product = sum_over_planes(level, [&](int plane) { return dot_plane(descent, plane); });
    for_planes(level, [&](int plane) { turn_plane(descent, plane, scalars.kept(descent.kind)); });
    scalars.curvature = sum_over_planes(level, [&](int plane) { return apply_plane(descent, plane); });
    return sum_over_planes(level, [&](int plane) { return step_plane(descent, plane, scalars.size(descent.kind)); });
  }

 private:
  template <class Work>
  void for_planes(const PbLayout& layout, Work work) {
    constexpr Index kLeastShare = 8192;  // nodes
    const Index share = ceil_div(kLeastShare, layout.plane());
    pool_.run(ceil_div(layout.shape.x, share), [&](Index task) {
      for (Index plane = task * share; plane < std::min<Index>(layout.shape.x, (task + 1) * share); ++plane)
        work(static_cast<int>(plane));
    });
  }

  template <class Work>
  std::invoke_result_t<Work, int> sum_over_planes(const PbLayout& layout, Work work) {
    std::vector<std::invoke_result_t<Work, int>> sums(layout.shape.x);
    for_planes(layout, [&](int plane) { sums[plane] = work(plane); });
    return std::accumulate(sums.begin() + 1, sums.end(), sums[0]);
  }

  ThreadPool& pool_;
  double product_ = 0;
};

}  // namespace

std::unique_ptr<PbKernels> make_pb_kernels(ThreadPool& pool) { return std::make_unique<CpuPbKernels>(pool); }

}  // namespace molvolt::cpu
