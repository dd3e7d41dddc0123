#pragma once

#include <optional>

#include "compute/core/progress.hpp"
#include "render/scene_renderer.hpp"

namespace molvolt {

// A SceneView is one picture in the middle of the window. It draws when its data or the shot changes. A software driver
// draws a part in each turn of the window's loop, so that the controls stay alive, and smooths edges only at rest. The
// light maps, and a large scene's detail, also wait until it is at rest.
class SceneView {
 public:
  // Gives up the picture that is being drawn, whose buffers are no longer its own. The last whole one stays.
  void abandon() {
    renderer_.abandon();
    begun_.reset();
  }

  // `urgent` finishes the picture now. After OutOfMemory, the last picture stays.
  void draw(std::span<const RenderView> views, Shot shot, bool animating, bool urgent);
  bool is_drawing() const { return renderer_.is_drawing(); }
  bool is_busy() const { return is_drawing() && !refining_; }  // so new data must wait
  bool is_refined() const {
    return begun_ && begun_->antialiased && begun_->has_light_maps && !is_rough() && !is_drawing();
  }
  bool is_rough() const { return begun_ && begun_->most_atoms > 0; }
  bool lacks_detail() const { return is_rough() || (is_drawing() && is_large_); }
  const Canvas& picture() const { return renderer_.picture(); }  // of no size before the first

 private:
  SceneRenderer renderer_;
  bool software_ = gl::renders_in_software();
  std::optional<Shot> begun_;  // the shot last begun; nothing if new data has come since
  bool refining_ = false;      // the picture is being drawn again, only better
  bool is_large_ = false;
  Stopwatch since_change_;
};

}  // namespace molvolt
