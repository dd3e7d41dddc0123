#pragma once

#include <memory>

#include "compute/cpu/thread_pool.hpp"
#include "compute/physics/levels.hpp"

namespace molvolt::cpu {

std::unique_ptr<LevelKernels> make_level_kernels(ThreadPool& pool);

// These two are in levels_simd.cpp. The first fills the planes of the box from `begin` to `end`, counting from 0.
void spread_planes(const ChargeCells& cells, const LatticeBox& box, double spacing, int begin, int end, float* values);
void add_near_simd(ThreadPool& pool, const NearJob& job);

}  // namespace molvolt::cpu
