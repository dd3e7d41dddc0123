#pragma once

#include <optional>
#include <span>

#include "compute/cpu/thread_pool.hpp"
#include "compute/model/sum_job.hpp"

namespace molvolt {

// The relative L2 error of a map against float64, on 1,000 seeded points that each lie 1 Å or more
// from every atom, or on as many as can be found. Nothing if there is no such point.
std::optional<double> sampled_error(cpu::ThreadPool& pool, std::span<const PointCharge> charges, const Grid& grid,
                                    const Potential& potential, std::span<const float> values);

double relative_error(std::span<const Vec3d> got, std::span<const Vec3d> exact);

}  // namespace molvolt
