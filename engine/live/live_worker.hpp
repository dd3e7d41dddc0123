#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "compute/device/devices.hpp"
#include "engine/live/live.hpp"
#include "engine/live/render_exchange.hpp"

namespace molvolt {

// A LiveWorker is the thread that computes for the window. It never calls OpenGL, and neither call here waits for it.
class LiveWorker {
 public:
  LiveWorker(Devices& devices, std::span<RenderExchange> exchanges);

  void ask(const LiveRequest& request);  // replaces any request that is not yet served
  LiveStatus status() const;

 private:
  void run(const std::stop_token& stop, Devices& devices, std::span<RenderExchange> exchanges);

  mutable std::mutex mutex_;
  std::condition_variable_any asked_;
  LiveRequest request_;
  bool is_new_ = false;
  LiveStatus status_;
  std::jthread thread_;
};

}  // namespace molvolt
