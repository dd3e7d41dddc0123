#pragma once

#include <optional>
#include <span>
#include <vector>

#include "compute/bench/standalone_sum.hpp"
#include "compute/device/cpu_device.hpp"

namespace molvolt {

// Seeded; spread evenly through the grid, with charges within ±0.8.
std::vector<PointCharge> random_charges(Index count, const Grid& grid);

struct SumTiming {
  double seconds;  // for the whole grid
  double share;    // of the grid that was run; below 1, `seconds` is an estimate
};

// Runs a growing part from the middle of the grid, until it takes `seconds` or is the whole grid.
// That part is left in `sum`.
SumTiming time_part(StandaloneSum& sum, const SumTask& task, double seconds);

// The same for the multilevel sum, on a slab. Its time is the way up, and the slab's way down over its share.
SumTiming time_slab(Device& device, StandaloneSum& sum, const SumTask& task, SumPlan plan, Index points);

struct BenchResult {
  Method method;
  SumTiming timing;
  double evaluations_per_second;
  std::optional<double> error;
};

struct BenchLimits {
  double longest_run = 10;  // a kernel that would take longer runs on a part of the grid
  double part_seconds = 0.5;
  double enough_seconds = 0.5;  // of all runs together
};

// The median of at least three warm runs. A multilevel sum always runs whole.
BenchResult bench(Device& device, std::span<const PointCharge> charges, const SumTask& task, CpuDevice& checker,
                  const Progress& progress, const BenchLimits& limits = {});

double median(std::vector<double> values);

}  // namespace molvolt
