#include "app/gui/scene_view.hpp"

#include <utility>

namespace molvolt {
namespace {

constexpr Index kSoftwareTriangles = 65'000;  // about 25 ms on two cores
constexpr double kRestSeconds = 0.3;

}  // namespace

SceneView::SceneView(Device& device, bool allow_interop, FrameExchange& exchange)
    : exchange_(exchange), buffers_(device, allow_interop) {
  exchange_.offer(buffers_.open({}));
}

bool SceneView::collect() {
  const std::optional<FrameExchange::Reply> reply = is_busy() ? std::nullopt : exchange_.collect();
  if (!reply) return false;
  const bool changed = reply->frame && !reply->frame->repeat;
  if (changed) {
    frame_ = *reply->frame;
    buffers_.show(frame_);
    begun_.reset();
    new_map_ = frame_.moved;
  }
  exchange_.offer(buffers_.open(reply->bytes));
  return changed;
}

bool SceneView::draw(Shot shot, bool animating, bool urgent) {
  const std::optional<FrameView>& view = buffers_.shown();
  if (!view || shot.size.x <= 0 || shot.size.y <= 0) return false;
  shot.antialiased = begun_ && begun_->antialiased;
  const bool changed = shot != begun_;
  const bool at_rest = !changed && !is_drawing() && !animating && since_change_.seconds() > kRestSeconds;
  if ((changed && (urgent || !is_busy())) || (at_rest && !shot.antialiased)) {
    refining_ = !changed;
    shot.antialiased = refining_ || (!software_ && !shot.look.is_layered());
    renderer_.begin(*view, shot);
    begun_ = shot;
    since_change_ = {};
  }
  renderer_.proceed(software_ && !urgent ? kSoftwareTriangles / (refining_ ? 3 : 1) : SceneRenderer::kAllAtOnce);
  return !is_drawing() && std::exchange(new_map_, false);
}

}  // namespace molvolt
