#pragma once

#include "compute/cpu/thread_pool.hpp"

namespace molvolt {
struct DeviceOp;
struct SumAtTargets;
struct SumAtSamples;
struct Sweep;
}  // namespace molvolt

namespace molvolt::cpu {

void apply(ThreadPool& pool, const DeviceOp& op, Index count);

// The CPU does these DeviceOps in SIMD registers, for a range of items.
void targets_simd(const SumAtTargets& work, Index begin, Index end);
void sample_simd(const SumAtSamples& work, Index begin, Index end);
void sweep_simd(const Sweep& work, Index begin, Index end);

}  // namespace molvolt::cpu
