#pragma once

#include <span>
#include <string>

#include "compute/core/probe.hpp"
#include "compute/core/sum_job.hpp"
#include "compute/cpu/partition.hpp"
#include "compute/cpu/thread_pool.hpp"

namespace molvolt::cpu {

// The potential at one point in float64, in kcal/(mol e).
double potential_at(std::span<const PointCharge> charges, const PairPotential& potential, const Vec3d& point);

// One point at a time, in float64.
void sum_reference(ThreadPool& pool, const SumJob& job);

void sum_scalar(const SumJob& job);

// Single precision in SIMD registers. `block_size` is the rows that a thread takes at a time,
// `tile_atoms` the atoms it keeps in its cache, and `points_per_thread` the vectors of points that
// it keeps in registers: 1, 2, 4, 8 or 16.
void sum_simd(ThreadPool& pool, Partition partition, const SumJob& job, const LaunchSettings& launch);

// The instruction set that the SIMD kernels use on this CPU, as "AVX2".
std::string instruction_set();

void probe(ThreadPool& pool, const ProbeJob& job);

}  // namespace molvolt::cpu
