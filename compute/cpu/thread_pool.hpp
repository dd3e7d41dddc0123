#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "compute/core/vec3.hpp"

namespace molvolt::cpu {

// A ThreadPool runs numbered tasks on threads that it keeps, and on the caller's.
class ThreadPool {
 public:
  explicit ThreadPool(int threads);  // the caller counts as one; 0 for one on each core
  ~ThreadPool();

  int threads() const { return static_cast<int>(helpers_.size()) + 1; }

  // Calls work(0) to work(count - 1), each on whichever thread is free, and returns when all are
  // done. If one throws, so does this.
  void run(Index count, const std::function<void(Index)>& work);

 private:
  struct Batch;
  void help();

  std::mutex mutex_;
  std::shared_ptr<Batch> batch_;  // null tells the helpers to end
  std::atomic<unsigned> generation_ = 0;
  std::vector<std::jthread> helpers_;
};

}  // namespace molvolt::cpu
