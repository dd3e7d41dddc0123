#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "compute/bench/catalogue.hpp"
#include "engine/live/live.hpp"

namespace molvolt::lab {

// Has the window's worker run experiments, one at a time, and holds their results. Nothing here waits for one.
class ExperimentRunner {
 public:
  ExperimentRunner(Devices& devices, void (*time_update)(const Run&));

  // Each replaces any that is under way. The second does nothing if the last run of the experiment was of the same
  // thing.
  void start(const Experiment& experiment, const LiveRequest& job, Switches switches);
  void keep_current(const Experiment& experiment, const LiveRequest& job, const Switches& switches);
  void cancel();
  const std::shared_ptr<const ExclusiveWork>& exclusive_work() const {
    return exclusive_work_;
  }  // for the worker's request

  void take_news();  // once a frame; what follows changes only then
  const Results& results() const { return results_; }
  const Experiment* running() const { return running_; }
  double progress() const { return progress_; }
  // The task with the best settings, once, when the tuner has finished.
  std::optional<SumTask> take_tuned() { return std::exchange(tuned_, std::nullopt); }

  std::optional<LaunchSettings> take_tuned_step() { return std::exchange(tuned_step_, std::nullopt); }

 private:
  struct Subject {
    std::weak_ptr<const Structure> structure;
    SumTask task;
    Switches switches;
  };
  struct Mailbox {
    std::mutex mutex;
    std::optional<Result> result;
    double progress = 0;
    bool finished = false, cancelled = false;
  };
  static Subject subject_of(const Experiment& experiment, const LiveRequest& job, const Switches& switches);

  Devices& devices_;
  void (*time_update_)(const Run&);
  Results results_;
  std::map<const Experiment*, Subject> subjects_;
  const Experiment* running_ = nullptr;
  double progress_ = 0;
  std::shared_ptr<Mailbox> mailbox_;
  std::shared_ptr<const ExclusiveWork> exclusive_work_;
  std::optional<SumTask> tuned_;
  std::optional<LaunchSettings> tuned_step_;
};

}  // namespace molvolt::lab
