#include "engine/live/live_worker.hpp"

#include "engine/live/live_scheduler.hpp"

namespace molvolt {

LiveWorker::LiveWorker(Devices& devices, std::span<RenderExchange> exchanges)
    : thread_([this, &devices, exchanges](const std::stop_token& stop) { run(stop, devices, exchanges); }) {}

void LiveWorker::ask(const LiveRequest& request) {
  const std::scoped_lock lock(mutex_);
  if (request == request_) return;
  request_ = request;
  is_new_ = true;
  asked_.notify_all();
}

LiveStatus LiveWorker::status() const {
  const std::scoped_lock lock(mutex_);
  return status_;
}

void LiveWorker::run(const std::stop_token& stop, Devices& devices, std::span<RenderExchange> exchanges) {
  const auto newest_request = [this] {
    const std::scoped_lock lock(mutex_);
    return request_;
  };
  const auto report = [this](const LiveStatus& status) {
    const std::scoped_lock lock(mutex_);
    status_ = status;
  };
  LiveScheduler scheduler(devices, exchanges, {stop, newest_request, report});
  while (!stop.stop_requested()) {
    const std::optional<double> pause = scheduler.work();
    std::unique_lock lock(mutex_);
    if (!pause) {
      asked_.wait(lock, stop, [this] { return is_new_; });
    } else if (*pause > 0) {
      asked_.wait_for(lock, stop, std::chrono::duration<double>(*pause), [this] { return is_new_; });
    }
    is_new_ = false;
  }
}

}  // namespace molvolt
