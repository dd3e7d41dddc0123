#include "engine/live/experiment_runner.hpp"

#include <algorithm>

#include "compute/bench/experiments.hpp"

namespace molvolt::lab {
namespace {

SumTask direct_task(const LiveRequest& job) {
  SumTask task = job.task.model_sum().value_or(SumTask{job.task.grid, {}, job.task.kernel});
  task.method = {};
  return task;
}

}  // namespace

ExperimentRunner::ExperimentRunner(Devices& devices, void (*time_update)(const Run&))
    : devices_(devices), time_update_(time_update), results_{describe_machine(devices)} {}

// It leaves out whatever this experiment's result does not depend on.
ExperimentRunner::Subject ExperimentRunner::subject_of(const Experiment& experiment, const LiveRequest& job,
                                                       const Switches& switches) {
  Subject subject{job.structure, direct_task(job)};
  KernelChoice& kernel = subject.task.kernel;
  if (experiment.depends_on == DependsOn::all_kernels) kernel = {.revision = kernel.revision};
  if (experiment.conduct == sweep_launch) {
    subject.switches = {.heat_x = switches.heat_x, .heat_y = switches.heat_y};
    for (const Tunable* axis : heat_axes(*kernel.variant, switches)) kernel.launch.*axis->field = 0;
  } else if (experiment.conduct == time_workers) {
    subject.switches.workers = switches.workers;
  } else if (experiment.conduct == study_solver) {
    subject.field = job.task;
    subject.field.kernel = {};
  } else if (experiment.conduct == split_step) {
    subject.switches.dynamics = job.dynamics;
  } else if (experiment.name == std::string_view("update")) {
    subject.switches = {.interop = switches.interop, .pinned = switches.pinned, .overlap = switches.overlap};
  }
  return subject;
}

void ExperimentRunner::keep_current(const Experiment& experiment, const LiveRequest& job, const Switches& switches) {
  if (running_ != nullptr && running_->title == nullptr) return;
  const Subject now = subject_of(experiment, job, switches);
  const auto last = subjects_.find(&experiment);
  if (last == subjects_.end() || last->second.structure.lock() != job.structure || last->second.task != now.task ||
      last->second.switches != now.switches || last->second.field != now.field)
    start(experiment, job, switches);
}

void ExperimentRunner::start(const Experiment& experiment, const LiveRequest& job, Switches switches) {
  switches.dynamics = job.dynamics;
  if (running_ != nullptr) subjects_.erase(running_);  // it will start again when it is next looked at
  cancel();
  subjects_.insert_or_assign(&experiment, subject_of(experiment, job, switches));
  results_.by_experiment.erase(experiment.name);
  running_ = &experiment;
  progress_ = 0;
  mailbox_ = std::make_shared<Mailbox>();
  exclusive_work_ = std::make_shared<const ExclusiveWork>(
      [&devices = devices_, time_update = time_update_, &experiment, structure = job.structure, task = direct_task(job),
       field = job.task, levels = job.analysis.levels, switches,
       mailbox = mailbox_](std::span<const PointCharge> charges, const std::stop_token& stop) {
        Result result;
        const auto post = [&](double done, bool finished) {
          const std::scoped_lock lock(mailbox->mutex);
          if (mailbox->cancelled || stop.stop_requested() || charges.size() != structure->atoms.size())
            throw Cancelled();
          mailbox->result = result;
          mailbox->progress = done;
          mailbox->finished = finished;
        };
        try {
          conduct(experiment,
                  {devices, structure, charges, task, levels, switches, result, [&](double done) { post(done, false); },
                   time_update, field},
                  describe_job(*structure, task));
          post(1, true);
        } catch (const Cancelled&) {
          const std::scoped_lock lock(mailbox->mutex);
          mailbox->cancelled = true;
        }
      });
}

void ExperimentRunner::cancel() {
  if (running_ == nullptr) return;
  results_.by_experiment[running_->name].summary = "Cancelled.";
  running_ = nullptr;
  const std::scoped_lock lock(mailbox_->mutex);
  mailbox_->cancelled = true;
}

void ExperimentRunner::take_news() {
  if (running_ == nullptr) return;
  const std::scoped_lock lock(mailbox_->mutex);
  Result& result = results_.by_experiment[running_->name];
  if (auto news = std::exchange(mailbox_->result, std::nullopt)) result = std::move(*news);
  progress_ = mailbox_->progress;
  if (mailbox_->finished && running_->conduct == tune_launch && !result.trials.empty()) {
    SumTask best = subjects_.at(running_).task;
    best.kernel.launch = result.trials.front().launch;
    tuned_ = best;
  }
  if (mailbox_->finished && running_->conduct == tune_dynamics && !result.trials.empty())
    tuned_step_ = result.trials.front().launch;
  if (mailbox_->finished || mailbox_->cancelled) running_ = nullptr;
}

}  // namespace molvolt::lab
