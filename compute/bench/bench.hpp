#pragma once

#include <optional>
#include <span>
#include <vector>

#include "compute/bench/standalone_sum.hpp"
#include "compute/device/cpu_device.hpp"

namespace molvolt {

// Makes the same random atoms each time, spread evenly through the grid, with charges within ±0.8.
std::vector<PointCharge> random_charges(Index count, const Grid& grid);

struct SumTiming {
  double seconds;  // for the whole grid
  double share;    // of the grid that was run; below 1, `seconds` is an estimate
};

// Runs a growing part from the middle of the grid, until it takes `seconds` or is the whole grid.
// That part is left in `sum`.
SumTiming time_part(StandaloneSum& sum, const SumTask& task, double seconds);

// Estimates the multilevel sum's time from a slab: the time to take the charges up the levels, plus the time to bring
// the slab's potential down divided by its share of the grid.
SumTiming time_slab(Device& device, StandaloneSum& sum, const SumTask& task, SumPlan plan, Index points);

// A BenchResult is a sum's speed, and its error against float64.
struct BenchResult {
  Method method;
  SumTiming timing;
  double evaluations_per_second;
  std::optional<double> error;
};

// BenchLimits say how many seconds a benchmark may take.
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
