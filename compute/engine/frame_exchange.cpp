#include "compute/engine/frame_exchange.hpp"

#include <utility>

#include "compute/model/errors.hpp"

namespace molvolt {

void FrameExchange::offer(const FrameTarget& target) {
  const std::scoped_lock lock(mutex_);
  target_ = target;
  offered_.notify_all();
}

void FrameExchange::refuse() {
  const std::scoped_lock lock(mutex_);
  refused_ = true;
}

std::optional<FrameExchange::Reply> FrameExchange::collect() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(reply_, std::nullopt);
}

bool FrameExchange::has_target() const {
  const std::scoped_lock lock(mutex_);
  return target_.has_value();
}

std::optional<FrameTarget> FrameExchange::borrow(const FrameBytes& bytes, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (offered_.wait(lock, stop, [&] { return target_.has_value(); })) {
    if (std::exchange(refused_, false)) throw OutOfMemory("there is not enough memory to draw this");
    if (target_ && target_->holds(bytes)) return target_;
    target_.reset();
    reply_ = {.bytes = bytes};
    wake_();
  }
  return std::nullopt;
}

void FrameExchange::publish(Frame frame) {
  const std::scoped_lock lock(mutex_);
  const FrameBytes bytes = frame.bytes();
  target_.reset();
  reply_ = {std::move(frame), bytes};
  wake_();
}

}  // namespace molvolt
