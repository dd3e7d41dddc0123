#include "compute/cpu/apply.hpp"

#include <algorithm>

#include "compute/ops/device_op.hpp"

namespace molvolt::cpu {
namespace {

template <class Work>
void do_range(const Work& work, Index begin, Index end) {
  for (Index item = begin; item < end; ++item) work(item);
}

void do_range(const SumAtTargets& work, Index begin, Index end) { targets_simd(work, begin, end); }
void do_range(const SumAtSamples& work, Index begin, Index end) { sample_simd(work, begin, end); }
void do_range(const Sweep& work, Index begin, Index end) { sweep_simd(work, begin, end); }

}  // namespace

void apply(ThreadPool& pool, const DeviceOp& op, Index count) {
  const Index share = std::clamp<Index>(count / 16 / pool.threads(), 16, 4096);
  pool.run(ceil_div(count, share), [&](Index task) {
    std::visit([&](const auto& work) { do_range(work, task * share, std::min(count, (task + 1) * share)); }, op.work);
  });
}

}  // namespace molvolt::cpu
