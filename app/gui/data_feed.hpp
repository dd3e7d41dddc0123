#pragma once

#include <optional>

#include "engine/live/render_exchange.hpp"
#include "render/interop/display_buffers.hpp"

namespace molvolt {

// A DataFeed takes the worker's RenderData for one side of the picture, and holds it in OpenGL's memory.
class DataFeed {
 public:
  DataFeed(Device& device, bool allow_interop, RenderExchange& exchange);

  // Takes the next RenderData, if there is one. Returns whether it did; the buffers of the last are then the worker's.
  // After OutOfMemory the last stays, and smaller data can still come.
  bool collect();
  const RenderData& data() const { return data_; }  // has no structure before the first
  const std::optional<RenderView>& shown() const { return buffers_.shown(); }
  const Route& route() const { return buffers_.route(); }

 private:
  void offer_target(const RenderBytes& bytes, bool is_awaited);

  RenderExchange& exchange_;
  DisplayBuffers buffers_;
  RenderData data_;
};

}  // namespace molvolt
