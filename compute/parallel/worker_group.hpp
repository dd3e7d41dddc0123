#pragma once

#include <filesystem>
#include <functional>
#include <list>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compute/core/progress.hpp"
#include "compute/device/devices.hpp"
#include "compute/parallel/device_list.hpp"
#include "compute/parallel/ranks.hpp"

namespace molvolt {

// A Worker is what one member of a group has: its devices, a source of tasks and a place for their outputs.
struct Worker {
  Devices& devices;
  std::function<std::optional<Index>()> next_task;
  std::function<void(Index task, TaskOutput)> deliver;  // once for each task, from any thread

  // The job's kernel, if these devices have it; else their fastest.
  KernelChoice kernel_for(const KernelChoice& wanted) const;
};

// A SharedJob is a set of tasks, numbered from 0, for a group to share. Every process passes the same job, but only the
// leader's collects the outputs.
struct SharedJob {
  Index tasks;
  cpu::Partition partition;
  std::function<std::string(const Worker&)> work;  // runs on each worker's thread; returns bytes for collect_remainder
  // These are called by one thread at a time.
  std::function<void(const TaskOutput&)> collect;  // in the tasks' order
  std::function<void(const std::string&)> collect_remainder;
  Progress progress;
  std::filesystem::path scratch_folder;
};

struct WorkerTiming {
  std::string worker;
  Index tasks = 0;
  double seconds = 0;  // by the wall clock, from its start to its last delivery
};

// A WorkerGroup is the workers that share a job: threads with a device each, or the ranks of a cluster. The first one
// leads.
class WorkerGroup {
 public:
  explicit WorkerGroup(Devices& alone);
  // `first` are the devices of the first name. Each of the others gets so many threads.
  WorkerGroup(Devices& first, std::span<const DeviceName> names, int threads);
  WorkerGroup(Devices& own, Ranks& ranks);

  Devices& devices() const { return first_; }
  int size() const;
  bool leads() const { return ranks_ == nullptr || ranks_->place().rank == 0; }

  Sharing sharing() const { return ranks_ != nullptr ? ranks_->sharing() : Sharing{}; }  // between jobs

  // Throws what a worker here threw. Only the leader gets the timings.
  std::vector<WorkerTiming> carry_out(const SharedJob& job);
  Index agree(Index value);  // returns the leader's value in every process

 private:
  class Dispatcher;
  void work_here(const SharedJob& job, Dispatcher& dispatcher, int worker);
  void serve_ranks(Dispatcher& dispatcher);
  void work_for_leader(const SharedJob& job);

  Devices& first_;
  std::list<Devices> others_;
  std::vector<std::string> names_;  // of the workers in this process
  Ranks* ranks_ = nullptr;
};

// Plain values travel as their bytes: the machines of a cluster run the same program.
template <class T>
std::string to_bytes(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

template <class T>
std::string to_bytes(const T& value) {
  return to_bytes(std::span(&value, 1));
}

template <class T>
T from_bytes(std::string_view bytes, Index number = 0) {
  T value;
  bytes.copy(reinterpret_cast<char*>(&value), sizeof value, number * sizeof value);
  return value;
}

}  // namespace molvolt
