#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <utility>

namespace molvolt {

// A GlThread is a thread for an OpenGL context to live on. Any other thread can use that context through it, whatever
// context it has itself.
class GlThread {
 public:
  // Returns when the work is done, and throws what it throws.
  void call(const std::function<void()>& work) {
    const std::scoped_lock one_caller(calling_);
    std::packaged_task<void()> task(work);
    std::future<void> done = task.get_future();
    {
      const std::scoped_lock lock(mutex_);
      task_ = std::move(task);
    }
    posted_.notify_one();
    done.get();
  }

 private:
  void serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (posted_.wait(lock, stop, [this] { return task_.valid(); })) std::exchange(task_, {})();
  }

  std::mutex calling_, mutex_;
  std::condition_variable_any posted_;
  std::packaged_task<void()> task_;
  std::jthread thread_{[this](const std::stop_token& stop) { serve(stop); }};
};

}  // namespace molvolt
