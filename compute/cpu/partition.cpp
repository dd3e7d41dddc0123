// Three ways to share tasks out among threads. The job ends when the slowest thread does.
#include "compute/cpu/partition.hpp"

#include <atomic>
#include <chrono>

namespace molvolt::cpu {
namespace {

unsigned long long nanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

void share_out(ThreadPool& pool, Partition partition, Index tasks, const std::function<void(Index)>& work,
               std::span<WorkSpan> spans) {
  const Index threads = partition == Partition::none ? 1 : pool.threads();
  std::atomic<Index> next = 0;
  pool.run(threads, [&](Index thread) {
    const auto start = nanoseconds();
    if (partition == Partition::block) {  // one run of neighbours each
      for (Index task = tasks * thread / threads; task < tasks * (thread + 1) / threads; ++task) work(task);
    } else if (partition == Partition::cyclic) {  // dealt like cards
      for (Index task = thread; task < tasks; task += threads) work(task);
    } else {  // whoever is free takes the next
      for (Index task = next++; task < tasks; task = next++) work(task);
    }
    if (thread < std::ssize(spans)) spans[thread] = {start, nanoseconds(), static_cast<int>(thread)};
  });
}

}  // namespace molvolt::cpu
