#include "compute/parallel/worker_group.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <thread>
#include <utility>

#include "compute/parallel/in_order.hpp"

namespace molvolt {
namespace {

enum MessageKind : std::uint8_t { kAsks, kAnswers, kDelivers, kHasFinished };

}  // namespace

KernelChoice Worker::kernel_for(const KernelChoice& wanted) const {
  return std::ranges::count(devices.ladder(), wanted.variant) > 0 ? wanted
                                                                  : with_defaults(devices.chosen().fastest_kernel());
}

// A Dispatcher is the leader's side of one job: it deals out the tasks and collects their outputs. After a failure it
// deals no more.
class WorkerGroup::Dispatcher {
 public:
  Dispatcher(const SharedJob& job, int workers)
      : job_(job), timings_(workers), in_order_(job.collect, job.scratch_folder) {}

  std::optional<Index> deal(int worker) {
    const std::scoped_lock lock(dealing_);
    const Index workers = std::ssize(timings_);
    Index& count = timings_[worker].tasks;
    Index task = dealt_;
    Index end = job_.tasks;
    if (job_.partition == cpu::Partition::cyclic) task = worker + count * workers;
    if (job_.partition == cpu::Partition::block) {
      task = end * worker / workers + count;
      end = end * (worker + 1) / workers;
    }
    if (task >= end || stop_.stop_requested()) return std::nullopt;
    ++count;
    ++dealt_;
    return task;
  }

  void deliver(Index task, TaskOutput output) {
    const std::scoped_lock lock(collecting_);
    if (stop_.stop_requested()) return;
    attempt([&] {
      in_order_.take(task, std::move(output));
      job_.progress(static_cast<double>(in_order_.taken()) / static_cast<double>(job_.tasks));
    });
  }

  void finish(int worker, std::string name, double seconds, const std::string& remainder) {
    const std::scoped_lock lock(collecting_);
    timings_[worker].worker = std::move(name);
    timings_[worker].seconds = seconds;
    if (job_.collect_remainder && !stop_.stop_requested()) job_.collect_remainder(remainder);
  }

  template <class Work>
  void attempt(Work work) {
    try {
      work();
    } catch (...) {
      if (stop_.request_stop()) failure_ = std::current_exception();
    }
  }

  std::stop_token stop() const { return stop_.get_token(); }
  std::vector<WorkerTiming> result() const {
    if (failure_) std::rethrow_exception(failure_);
    return timings_;
  }

 private:
  const SharedJob& job_;
  std::mutex dealing_, collecting_;
  std::vector<WorkerTiming> timings_;
  Index dealt_ = 0;
  InOrder in_order_;
  std::stop_source stop_;
  std::exception_ptr failure_;
};

WorkerGroup::WorkerGroup(Devices& alone) : first_(alone), names_{alone.chosen().name()} {}

WorkerGroup::WorkerGroup(Devices& first, std::span<const DeviceName> names, int threads) : first_(first) {
  for (const DeviceName& name : names) {
    Devices& devices = names_.empty() ? first : others_.emplace_back(name.backend, threads, name.number);
    names_.push_back(devices.has_gpu() ? fmt::format("{}, {}", describe(name), devices.chosen().name())
                                       : fmt::format("CPU, {}", devices.cpu().resources()));
  }
  first.chosen().bind();
}

WorkerGroup::WorkerGroup(Devices& own, Ranks& ranks)
    : first_(own), names_{fmt::format("rank {}, {}", ranks.place().rank, own.chosen().name())}, ranks_(&ranks) {}

int WorkerGroup::size() const { return ranks_ != nullptr ? ranks_->place().size : static_cast<int>(names_.size()); }

Index WorkerGroup::agree(Index value) {
  if (!leads()) return ranks_->receive({}).value().number;
  for (int rank = 1; ranks_ != nullptr && rank < size(); ++rank) ranks_->send({rank, kAnswers, value});
  return value;
}

void WorkerGroup::work_here(const SharedJob& job, Dispatcher& dispatcher, int worker) {
  dispatcher.attempt([&] {
    Devices& devices = worker == 0 ? first_ : *std::next(others_.begin(), worker - 1);
    devices.chosen().bind();
    const Stopwatch watch;
    const std::string remainder =
        job.work({devices, [&] { return dispatcher.deal(worker); },
                  [&](Index task, TaskOutput output) { dispatcher.deliver(task, std::move(output)); }});
    dispatcher.finish(worker, names_[worker], watch.seconds(), remainder);
  });
}

void WorkerGroup::serve_ranks(Dispatcher& dispatcher) {
  for (int working = size() - 1; working > 0;) {
    std::optional<Ranks::Message> message = ranks_->receive(dispatcher.stop());
    if (!message) return;
    if (message->kind == kAsks) ranks_->send({message->rank, kAnswers, dispatcher.deal(message->rank).value_or(-1)});
    if (message->kind == kDelivers) dispatcher.deliver(message->number, std::move(message->output));
    if (message->kind != kHasFinished) continue;
    dispatcher.finish(message->rank, message->output.note, 1e-6 * static_cast<double>(message->number),
                      message->output.body);
    --working;
  }
}

void WorkerGroup::work_for_leader(const SharedJob& job) {
  std::mutex line;
  const auto next_task = [&] {
    const std::scoped_lock lock(line);
    ranks_->send({0, kAsks});
    const Index task = ranks_->receive({}).value().number;
    return task < 0 ? std::nullopt : std::optional(task);
  };
  const auto deliver = [&](Index task, TaskOutput output) {
    const std::scoped_lock lock(line);
    ranks_->send({0, kDelivers, task, std::move(output)});
  };
  const Stopwatch watch;
  std::string remainder = job.work({first_, next_task, deliver});
  ranks_->send({0, kHasFinished, std::llround(1e6 * watch.seconds()), {std::move(remainder), names_[0]}});
}

std::vector<WorkerTiming> WorkerGroup::carry_out(const SharedJob& job) {
  std::vector<WorkerTiming> timings;
  if (leads()) {
    Dispatcher dispatcher(job, size());
    {
      std::vector<std::jthread> helpers;
      helpers.reserve(names_.size());
      for (int worker = 1; worker < std::ssize(names_); ++worker)
        helpers.emplace_back([&, worker] { work_here(job, dispatcher, worker); });
      if (ranks_ != nullptr) helpers.emplace_back([&] { dispatcher.attempt([&] { serve_ranks(dispatcher); }); });
      work_here(job, dispatcher, 0);
    }
    timings = dispatcher.result();
  } else {
    work_for_leader(job);
  }
  agree(0);  // so that no rank starts on the next job while this one is served
  return timings;
}

}  // namespace molvolt
