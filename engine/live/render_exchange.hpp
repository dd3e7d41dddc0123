#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>

#include "engine/pipeline/render_data_maker.hpp"

namespace molvolt {

// A RenderExchange passes one target, the memory for a picture's data, from the drawing thread to the worker, and one
// RenderData back. The drawing thread's calls never wait for the worker.
class RenderExchange {
 public:
  // `wake` is called, on the worker's thread, when the drawing thread has something to collect.
  explicit RenderExchange(std::function<void()> wake) : wake_(std::move(wake)) {}

  // A Reply is what comes back in place of the target: the data that was written to it, or a request for a larger one.
  struct Reply {
    std::optional<RenderData> data;
    RenderBytes bytes;
  };

  // For the drawing thread.
  void offer(const RenderMemory& target);
  void refuse();  // a larger target cannot be had: `borrow` throws OutOfMemory
  std::optional<Reply> collect();

  // For the worker. `borrow` waits for a target of this size, and gives nothing if told to stop.
  bool has_target() const;
  std::optional<RenderMemory> borrow(const RenderBytes& bytes, const std::stop_token& stop);
  void publish(RenderData data);

 private:
  std::function<void()> wake_;
  mutable std::mutex mutex_;
  std::condition_variable_any offered_;
  std::optional<RenderMemory> target_;
  std::optional<Reply> reply_;
  bool refused_ = false;
};

}  // namespace molvolt
