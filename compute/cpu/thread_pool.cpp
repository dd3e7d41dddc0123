#include "compute/cpu/thread_pool.hpp"

#include <algorithm>
#include <exception>

#include "compute/core/progress.hpp"
#include "compute/platform/host.hpp"

namespace molvolt::cpu {
namespace {

// A dynamics step hands out work every few tens of microseconds, about what it takes to wake a
// sleeping thread. So a thread stays awake for a moment before it sleeps.
template <class T>
void wait_for_change(const std::atomic<T>& value, T seen) {
  constexpr double kAwakeSeconds = 200e-6;
  for (const Stopwatch awake; value == seen && awake.seconds() < kAwakeSeconds;) std::this_thread::yield();
  value.wait(seen);
}

}  // namespace

// A Batch is the tasks of one call to run(). Each thread takes the next until none is left.
struct ThreadPool::Batch {
  Index count;
  const std::function<void(Index)>* work;
  std::atomic<Index> next = 0, done = 0;
  std::atomic_flag failed;
  std::exception_ptr error;

  void drain() {
    for (Index task = next++; task < count; task = next++) {
      try {
        (*work)(task);
      } catch (...) {
        if (!failed.test_and_set()) error = std::current_exception();
      }
      if (++done == count) done.notify_all();
    }
  }
};

ThreadPool::ThreadPool(int threads) {
  if (threads == 0) threads = usable_cores();
  for (int i = 1; i < threads; ++i) helpers_.emplace_back([this] { help(); });
}

ThreadPool::~ThreadPool() {
  const std::scoped_lock lock(mutex_);
  batch_.reset();
  ++generation_;
  generation_.notify_all();
}

void ThreadPool::run(Index count, const std::function<void(Index)>& work) {
  const auto batch = std::make_shared<Batch>(count, &work);
  if (count > 1) {
    const std::scoped_lock lock(mutex_);
    batch_ = batch;
    ++generation_;
    generation_.notify_all();
  }
  batch->drain();
  for (Index done = batch->done; done < count; done = batch->done) wait_for_change(batch->done, done);
  if (batch->error) std::rethrow_exception(batch->error);
}

void ThreadPool::help() {
  for (unsigned seen = 0;;) {
    wait_for_change(generation_, seen);
    std::unique_lock lock(mutex_);
    seen = generation_;
    const std::shared_ptr<Batch> batch = batch_;
    lock.unlock();
    if (!batch) return;
    batch->drain();
  }
}

}  // namespace molvolt::cpu
