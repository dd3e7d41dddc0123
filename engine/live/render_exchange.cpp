#include "engine/live/render_exchange.hpp"

#include <utility>

#include "compute/core/errors.hpp"

namespace molvolt {

void RenderExchange::offer(const RenderMemory& target) {
  const std::scoped_lock lock(mutex_);
  target_ = target;
  offered_.notify_all();
}

void RenderExchange::refuse() {
  const std::scoped_lock lock(mutex_);
  refused_ = true;
}

std::optional<RenderExchange::Reply> RenderExchange::collect() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(reply_, std::nullopt);
}

bool RenderExchange::has_target() const {
  const std::scoped_lock lock(mutex_);
  return target_.has_value();
}

std::optional<RenderMemory> RenderExchange::borrow(const RenderBytes& bytes, const std::stop_token& stop) {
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

void RenderExchange::publish(RenderData data) {
  const std::scoped_lock lock(mutex_);
  const RenderBytes bytes = data.bytes();
  target_.reset();
  reply_ = {std::move(data), bytes};
  wake_();
}

}  // namespace molvolt
