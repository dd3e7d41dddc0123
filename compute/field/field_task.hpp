#pragma once

#include <memory>
#include <optional>

#include "compute/core/map.hpp"
#include "compute/core/method.hpp"
#include "compute/device/kernel_table.hpp"
#include "compute/field/models.hpp"

namespace molvolt {

// A sum task says how to sum a pair law on a grid. The kernels' benchmarks and tuners work with this alone.
struct SumTask {
  Grid grid;  // in the charges' frame
  PairPotential potential;
  KernelChoice kernel;  // of the direct sum
  MethodSettings method;
  bool operator==(const SumTask&) const = default;
};

// A field task says which map is wanted of a set of charges, whatever solver that takes. Caches compare whole tasks, so
// a new member needs no mention in them.
struct FieldTask {
  Grid grid;  // in the charges' frame
  PotentialSettings potential;
  KernelChoice kernel;
  MethodSettings method;
  std::shared_ptr<const Map> file_map;  // to show in place of any model
  bool whole_box = false;               // the charges' periodic images count too

  // These are for a model with a dielectric boundary.
  double probe_radius = kWaterProbeRadius;
  Sliced sliced = Sliced::potential;  // anything else is wanted beside the map
  PbLaunch pb_launch;

  // The model's pair law on this grid, whether or not a file's map or the box takes its place. Nothing if it has none.
  std::optional<SumTask> model_sum() const {
    const std::optional<PairPotential> law = pair_potential_for(potential);
    return law ? std::optional(SumTask{grid, *law, kernel, method}) : std::nullopt;
  }

  // model_sum(), but only if it is what the map shows. Then the potential at any point follows from the charges alone.
  std::optional<SumTask> pair_sum() const { return file_map || whole_box ? std::nullopt : model_sum(); }

  // Tasks that differ only in their kernel and its launch settings give the same map.
  FieldTask without_kernel() const {
    FieldTask task = *this;
    task.kernel = {};
    task.pb_launch = {};
    return task;
  }

  bool operator==(const FieldTask&) const = default;
};

}  // namespace molvolt
