#pragma once

#include <memory>

#include "engine/commands/call.hpp"

// The commands that may draw pictures.
namespace molvolt {

// A render call opens a drawing context if its output needs one. Make it before the files are opened, so that a missing
// driver is found first.
class RenderCall {
 public:
  explicit RenderCall(const Call& call);
  PictureResult perform(Engine& engine) const;

 private:
  const Call& call_;
  std::shared_ptr<void> context_;
};

BatchResult perform_batch(Engine& engine, const Call& call);

}  // namespace molvolt
