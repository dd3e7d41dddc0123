#pragma once

#include <functional>
#include <span>
#include <vector>

#include "compute/bench/bench.hpp"
#include "compute/bench/results.hpp"
#include "compute/core/structure.hpp"
#include "compute/device/devices.hpp"

namespace molvolt::lab {

// Switches are the experiments' own controls.
struct Switches {
  int heat_x = 0, heat_y = 2;  // places among the kernel's tunables
  bool exhaustive = false;
  bool interop = false, pinned = true, overlap = true;  // how the update experiment gets a map to OpenGL
  DynamicsSettings dynamics;
  std::string workers;  // a list of devices; empty for all that there are
  bool operator==(const Switches&) const = default;
};

// The two tunables that the heat map is of: the same one twice if there is no other, and none if there is none.
std::vector<const Tunable*> heat_axes(const KernelVariant& kernel, const Switches& switches);

// A Run is one run of an experiment: the job on screen, and the result so far.
struct Run {
  Devices& devices;
  std::shared_ptr<const Structure> structure;
  std::span<const PointCharge> charges;
  SumTask task;  // by the direct sum
  std::optional<IsoLevels> levels;
  Switches switches;
  Result& result;
  std::function<void(double done)> report;    // shows the result so far, and throws if the run is cancelled
  void (*time_update)(const Run&) = nullptr;  // the one experiment that draws; null without OpenGL
  FieldTask field;                            // the map on screen, in whatever model

  // The task with the chosen kernel, if that is a CUDA kernel of ours, and else with the fastest of those. It names
  // that kernel in the result.
  SumTask cuda_task() const;
  // The task with this kernel, at the chosen launch settings if it is the chosen kernel, and else at its defaults.
  SumTask task_for(const KernelVariant& kernel) const;
  // These two time a sum quickly, on a part of the grid if need be. The first puts any problem in the rung; the second
  // throws it.
  Rung measure(const SumTask& what) const;
  double verified_seconds(const SumTask& what) const;
};

}  // namespace molvolt::lab
