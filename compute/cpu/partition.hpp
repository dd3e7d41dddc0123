#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "compute/core/sum_job.hpp"
#include "compute/cpu/thread_pool.hpp"

namespace molvolt::cpu {

enum class Partition : std::uint8_t { none, block, cyclic, dynamic };  // `none` leaves all to one thread

// Shares the tasks out among the pool's threads. Records in `spans`, as far as they reach, when each was busy.
void share_out(ThreadPool& pool, Partition partition, Index tasks, const std::function<void(Index)>& work,
               std::span<WorkSpan> spans);

}  // namespace molvolt::cpu
