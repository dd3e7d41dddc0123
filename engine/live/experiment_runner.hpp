#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "compute/bench/catalogue.hpp"
#include "engine/live/live.hpp"

namespace molvolt::lab {

// An ExperimentRunner has the window's worker run experiments, one at a time, and holds their results. Nothing here
// waits for one.
class ExperimentRunner {
 public:
  ExperimentRunner(Devices& devices, void (*time_update)(const Run&));

  // Both replace any experiment that is under way. keep_current does nothing if the experiment's last run had the same
  // subject.
  void start(const Experiment& experiment, const LiveRequest& job, Switches switches);
  void keep_current(const Experiment& experiment, const LiveRequest& job, const Switches& switches);
  void cancel();
  // The running experiment, to be put in the worker's request.
  const std::shared_ptr<const ExclusiveWork>& exclusive_work() const { return exclusive_work_; }

  void take_news();  // call it once for each picture; the functions below see the worker's news only then
  const Results& results() const { return results_; }
  const Experiment* running() const { return running_; }
  double progress() const { return progress_; }
  // The task with the best settings, once, when the tuner has finished.
  std::optional<SumTask> take_tuned() { return std::exchange(tuned_, std::nullopt); }

  std::optional<LaunchSettings> take_tuned_step() { return std::exchange(tuned_step_, std::nullopt); }

 private:
  // A Subject is all that an experiment's result depends on.
  struct Subject {
    std::weak_ptr<const Structure> structure;
    SumTask task;
    Switches switches;
    FieldTask field;
  };
  // A Mailbox carries the result so far from the worker's thread to the window's, and a cancellation back.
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
