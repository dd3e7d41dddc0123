#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compute/bench/standalone_sum.hpp"
#include "compute/device/devices.hpp"
#include "compute/field/accuracy.hpp"

namespace molvolt {

// A Trial is the measurement of one launch setting.
struct Trial {
  LaunchSettings launch;
  double seconds = 0;  // for the whole grid; 0 if there is a problem
  double error = 0;
  std::string problem;  // why it cannot run, or is wrong
};

// A Tuner times launch settings of one kernel on one job. It verifies each before it times it.
class Tuner {
 public:
  // A Listener is told of each trial, with the share of the work that is done. It may throw, to cancel.
  using Listener = std::function<void(const std::vector<Trial>& so_far, double done)>;

  Tuner(Devices& devices, std::span<const PointCharge> charges, const SumTask& task, Listener listener);

  // Each throws if no setting works.
  Trial search();
  Trial search_exhaustively();
  // Tries every pair of values of two of the kernel's tunables, with the others as the task has them.
  void sweep(const Tunable& first, const Tunable& second);

  const std::vector<Trial>& trials() const { return trials_; }
  double share() const { return share_; }  // of the grid that is run; below 1, the times are estimates

 private:
  double seconds_of(const LaunchSettings& launch, double done);  // infinite if there is a problem
  Trial try_out(const LaunchSettings& launch);
  std::vector<LaunchSettings> all_settings() const;
  Trial run_off();

  StandaloneSum sum_;
  SumTask task_;
  double share_ = 1;
  std::optional<Verifier> verifier_;
  Listener listener_;
  std::vector<Trial> trials_;
};

}  // namespace molvolt
