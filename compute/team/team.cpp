#include "compute/team/team.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <thread>
#include <utility>

#include "compute/team/in_order.hpp"

namespace molvolt {
namespace {

enum LetterKind : std::uint8_t { kAsks, kAnswers, kDelivers, kHasFinished };

}  // namespace

KernelChoice Workplace::kernel_for(const KernelChoice& wanted) const {
  return std::ranges::count(devices.ladder(), wanted.variant) > 0 ? wanted
                                                                  : with_defaults(devices.chosen().fastest_kernel());
}

// The leader's side of one assignment. After a failure it deals no more tasks.
class Team::Office {
 public:
  Office(const Assignment& assignment, int workers)
      : assignment_(assignment), shifts_(workers), in_order_(assignment.collect, assignment.scratch_folder) {}

  std::optional<Index> deal(int worker) {
    const std::scoped_lock lock(dealing_);
    const Index workers = std::ssize(shifts_);
    Index& count = shifts_[worker].tasks;
    Index task = dealt_;
    Index end = assignment_.tasks;
    if (assignment_.partition == cpu::Partition::cyclic) task = worker + count * workers;
    if (assignment_.partition == cpu::Partition::block) {
      task = end * worker / workers + count;
      end = end * (worker + 1) / workers;
    }
    if (task >= end || stop_.stop_requested()) return std::nullopt;
    ++count;
    ++dealt_;
    return task;
  }

  void deliver(Index task, Parcel parcel) {
    const std::scoped_lock lock(collecting_);
    if (stop_.stop_requested()) return;
    attempt([&] {
      in_order_.take(task, std::move(parcel));
      assignment_.progress(static_cast<double>(in_order_.taken()) / static_cast<double>(assignment_.tasks));
    });
  }

  void finish(int worker, std::string name, double seconds, const std::string& remainder) {
    const std::scoped_lock lock(collecting_);
    shifts_[worker].worker = std::move(name);
    shifts_[worker].seconds = seconds;
    if (assignment_.collect_remainder && !stop_.stop_requested()) assignment_.collect_remainder(remainder);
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
  std::vector<Shift> result() const {
    if (failure_) std::rethrow_exception(failure_);
    return shifts_;
  }

 private:
  const Assignment& assignment_;
  std::mutex dealing_, collecting_;
  std::vector<Shift> shifts_;
  Index dealt_ = 0;
  InOrder in_order_;
  std::stop_source stop_;
  std::exception_ptr failure_;
};

Team::Team(Devices& alone) : first_(alone), names_{alone.chosen().name()} {}

Team::Team(Devices& first, std::span<const DeviceName> names, int threads) : first_(first) {
  for (const DeviceName& name : names) {
    Devices& devices = names_.empty() ? first : others_.emplace_back(name.backend, threads, name.number);
    names_.push_back(devices.has_gpu() ? fmt::format("{}, {}", describe(name), devices.chosen().name())
                                       : fmt::format("CPU, {}", devices.cpu().resources()));
  }
  first.chosen().bind();
}

Team::Team(Devices& own, Ranks& ranks)
    : first_(own), names_{fmt::format("rank {}, {}", ranks.place().rank, own.chosen().name())}, ranks_(&ranks) {}

int Team::size() const { return ranks_ != nullptr ? ranks_->place().size : static_cast<int>(names_.size()); }

Index Team::agree(Index value) {
  if (!leads()) return ranks_->receive({}).value().number;
  for (int rank = 1; ranks_ != nullptr && rank < size(); ++rank) ranks_->send({rank, kAnswers, value});
  return value;
}

void Team::work_here(const Assignment& assignment, Office& office, int worker) {
  office.attempt([&] {
    Devices& devices = worker == 0 ? first_ : *std::next(others_.begin(), worker - 1);
    devices.chosen().bind();
    const Stopwatch watch;
    const std::string remainder =
        assignment.work({devices, [&] { return office.deal(worker); },
                         [&](Index task, Parcel parcel) { office.deliver(task, std::move(parcel)); }});
    office.finish(worker, names_[worker], watch.seconds(), remainder);
  });
}

void Team::serve_ranks(Office& office) {
  for (int working = size() - 1; working > 0;) {
    std::optional<Ranks::Letter> letter = ranks_->receive(office.stop());
    if (!letter) return;
    if (letter->kind == kAsks) ranks_->send({letter->rank, kAnswers, office.deal(letter->rank).value_or(-1)});
    if (letter->kind == kDelivers) office.deliver(letter->number, std::move(letter->parcel));
    if (letter->kind != kHasFinished) continue;
    office.finish(letter->rank, letter->parcel.note, 1e-6 * static_cast<double>(letter->number), letter->parcel.body);
    --working;
  }
}

void Team::work_for_leader(const Assignment& assignment) {
  std::mutex line;
  const auto next_task = [&] {
    const std::scoped_lock lock(line);
    ranks_->send({0, kAsks});
    const Index task = ranks_->receive({}).value().number;
    return task < 0 ? std::nullopt : std::optional(task);
  };
  const auto deliver = [&](Index task, Parcel parcel) {
    const std::scoped_lock lock(line);
    ranks_->send({0, kDelivers, task, std::move(parcel)});
  };
  const Stopwatch watch;
  std::string remainder = assignment.work({first_, next_task, deliver});
  ranks_->send({0, kHasFinished, std::llround(1e6 * watch.seconds()), {std::move(remainder), names_[0]}});
}

std::vector<Shift> Team::carry_out(const Assignment& assignment) {
  std::vector<Shift> shifts;
  if (leads()) {
    Office office(assignment, size());
    {
      std::vector<std::jthread> helpers;
      helpers.reserve(names_.size());
      for (int worker = 1; worker < std::ssize(names_); ++worker)
        helpers.emplace_back([&, worker] { work_here(assignment, office, worker); });
      if (ranks_ != nullptr) helpers.emplace_back([&] { office.attempt([&] { serve_ranks(office); }); });
      work_here(assignment, office, 0);
    }
    shifts = office.result();
  } else {
    work_for_leader(assignment);
  }
  agree(0);  // so that no rank starts on the next assignment while this one is served
  return shifts;
}

}  // namespace molvolt
