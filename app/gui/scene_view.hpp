#pragma once

#include <optional>

#include "compute/core/progress.hpp"
#include "engine/live/render_exchange.hpp"
#include "render/interop/display_buffers.hpp"
#include "render/scene_renderer.hpp"

namespace molvolt {

// A SceneView is one picture in the middle of the window. It takes the worker's RenderData, and draws when that or the
// shot changes. A software driver draws a part in each turn of the window's loop, so that the controls stay alive, and
// smooths edges only at rest. A large scene has less detail until it is at rest.
class SceneView {
 public:
  SceneView(Device& device, bool allow_interop, RenderExchange& exchange);

  // Takes the next RenderData, if there is one and the last is drawn. Returns whether it did. After OutOfMemory from
  // this or from `draw`, the last picture stays, and smaller data can still come.
  bool collect();
  const RenderData& data() const { return data_; }  // has no structure before the first

  const std::optional<RenderView>& shown() const { return buffers_.shown(); }
  // Gives up the picture that is being drawn. Call it while this view is off the screen.
  void abandon() {
    renderer_.abandon();
    begun_.reset();
  }

  // `urgent` finishes the picture now. Returns whether this finished the picture of a new full map.
  bool draw(Shot shot, bool animating, bool urgent);
  bool is_drawing() const { return renderer_.is_drawing(); }
  Index rough_triangles() const { return software_ ? 250'000 : 800'000; }  // the most to draw while moving
  bool lacks_detail() const { return begun_ && (begun_->most_atoms > 0 || (is_drawing() && is_large())); }
  const Canvas& picture() const { return renderer_.picture(); }  // of no size before the first
  const Route& route() const { return buffers_.route(); }

 private:
  Index most_atoms() const { return software_ ? 30'000 : 150'000; }
  bool is_large() const { return data_.rough || std::ssize(data_.structure->atoms) > most_atoms(); }
  void offer_target(const RenderBytes& bytes, bool is_awaited);
  bool is_busy() const { return is_drawing() && !refining_; }

  RenderExchange& exchange_;
  DisplayBuffers buffers_;
  SceneRenderer renderer_;
  bool software_ = gl::renders_in_software();
  RenderData data_;
  std::optional<Shot> begun_;  // the shot last begun; nothing if new data has come since
  bool refining_ = false;      // the picture is being drawn again, only better
  bool new_map_ = false;
  Stopwatch since_change_;
};

}  // namespace molvolt
