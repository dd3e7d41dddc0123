#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "compute/bench/bench.hpp"
#include "compute/device/cpu_device.hpp"
#include "compute/dynamics/simulation.hpp"

// Runs what the window has just computed again on the CPU, for the time and for the error.
namespace molvolt {

// A SumSnapshot is a copy of the window's map and of all that the CPU needs to sum it again.
struct SumSnapshot {
  std::vector<PointCharge> charges;
  SumTask rival_task;
  SumPlan rival_plan;
  std::vector<float> values;  // as the window's kernel gave them
  std::optional<IsoLevels> levels;
};

// A SumComparison is the CPU's times for a snapshot, and the error of the window's map against float64.
struct SumComparison {
  SumTiming timing;
  double mesh_seconds;
  std::optional<double> error;
};

SumComparison compare_sum(CpuDevice& cpu, const SumSnapshot& snapshot);

// A SolveSnapshot is the same for a Poisson–Boltzmann map. The error is then against the CPU's converged solution.
struct SolveSnapshot {
  std::shared_ptr<const Structure> structure;
  Atoms atoms, atoms_before;  // the second is null unless the solve started from their solution
  Vec3d origin;
  FieldTask task;
  std::vector<float> values;
  std::optional<IsoLevels> levels;
};

constexpr Index kMaxComparedPbPoints = 1 << 25;  // a larger map would keep the CPU busy for many seconds

SumComparison compare_solve(CpuDevice& cpu, const SolveSnapshot& snapshot);

// A StepSnapshot is a copy of all that the CPU needs to repeat a step of the window's dynamics.
struct StepSnapshot {
  std::shared_ptr<const Structure> structure;
  std::vector<Cluster> clusters;
  DynamicsSettings settings;
  std::optional<Cell> first_cell;  // of the run
  Snapshot run;
  bool rival_in_float64;
};

struct StepComparison {
  double seconds;
  double force_error;
};

// A larger system would keep the CPU busy for seconds on end.
constexpr int kMaxComparedAtoms = 10'000;

StepComparison compare_step(CpuDevice& cpu, const StepSnapshot& snapshot);

}  // namespace molvolt
