#include "app/gui/data_feed.hpp"

#include "compute/core/errors.hpp"

namespace molvolt {

DataFeed::DataFeed(Device& device, bool allow_interop, RenderExchange& exchange)
    : exchange_(exchange), buffers_(device, allow_interop) {
  exchange_.offer(buffers_.open({}));
}

void DataFeed::offer_target(const RenderBytes& bytes, bool is_awaited) {
  const auto offer_least = [&] {
    if (is_awaited) exchange_.refuse();
    exchange_.offer(buffers_.open({}));
  };
  try {
    exchange_.offer(buffers_.open(bytes));
  } catch (const OutOfMemory&) {
    offer_least();
  } catch (const std::bad_alloc&) {
    offer_least();
  }
}

bool DataFeed::collect() {
  const std::optional<RenderExchange::Reply> reply = exchange_.collect();
  if (!reply) return false;
  const bool changed = reply->data && !reply->data->repeat;
  if (changed) {
    try {
      buffers_.show(*reply->data);
    } catch (const OutOfMemory&) {
      offer_target({}, false);
      throw;
    }
    data_ = *reply->data;
  }
  offer_target(reply->bytes, !reply->data);
  return changed;
}

}  // namespace molvolt
