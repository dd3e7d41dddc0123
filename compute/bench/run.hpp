#pragma once

#include <functional>
#include <span>
#include <vector>

#include "compute/bench/bench.hpp"
#include "compute/bench/results.hpp"
#include "compute/device/devices.hpp"

namespace molvolt::lab {

// The experiments' own controls.
struct Switches {
  int heat_x = 0, heat_y = 2;  // places among the kernel's tunables
  bool exhaustive = false;
  bool interop = false, pinned = true, overlap = true;
  DynamicsSettings dynamics;
  std::string workers;  // a list of devices; empty for all that there are
  bool operator==(const Switches&) const = default;
};

// The two tunables that the heat map is of: the same one twice if there is no other, and none if there is none.
std::vector<const Tunable*> heat_axes(const KernelVariant& kernel, const Switches& switches);

// One run of an experiment: the job on screen, and the result so far.
struct Run {
  Devices& devices;
  std::shared_ptr<const Structure> structure;
  std::span<const PointCharge> charges;
  SumTask task;  // by the direct sum
  std::optional<IsoLevels> levels;
  Switches switches;
  Result& result;
  std::function<void(double done)> report;    // shows the result so far, and throws if the run is cancelled
  void (*time_update)(const Run&) = nullptr;  // the one experiment that draws, from a program that can

  // With this kernel, if it is a CUDA kernel of ours; else with the fastest of those. Names it in the result.
  SumTask cuda_task() const;
  // The chosen launch settings, if it is the chosen kernel.
  SumTask task_for(const KernelVariant& kernel) const;
  // Quickly, on a part of the grid if need be. The first says what went wrong; the second throws.
  Rung measure(const SumTask& what) const;
  double verified_seconds(const SumTask& what) const;
};

}  // namespace molvolt::lab
