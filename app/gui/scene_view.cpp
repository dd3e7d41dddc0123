#include "app/gui/scene_view.hpp"

#include <utility>

#include "compute/core/errors.hpp"

namespace molvolt {
namespace {

constexpr Index kSoftwareTriangles = 65'000;     // in one turn of the loop: about 25 ms on two cores
constexpr Index kRefiningTriangles = 3'000'000;  // in one turn, when a GPU refines a large scene
constexpr double kRestSeconds = 0.3;

}  // namespace

SceneView::SceneView(Device& device, bool allow_interop, RenderExchange& exchange)
    : exchange_(exchange), buffers_(device, allow_interop) {
  exchange_.offer(buffers_.open({}));
}

void SceneView::offer_target(const RenderBytes& bytes, bool is_awaited) {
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

bool SceneView::collect() {
  const std::optional<RenderExchange::Reply> reply = is_busy() ? std::nullopt : exchange_.collect();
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
    begun_.reset();
    new_map_ = data_.moved;
  }
  offer_target(reply->bytes, !reply->data);
  return changed;
}

bool SceneView::draw(Shot shot, bool animating, bool urgent) {
  const std::optional<RenderView>& view = buffers_.shown();
  if (!view || shot.size.x <= 0 || shot.size.y <= 0) return false;
  shot.antialiased = begun_ && begun_->antialiased;
  shot.most_atoms = begun_ ? begun_->most_atoms : 0;
  const bool changed = shot != begun_;
  const bool at_rest = !changed && !is_drawing() && !animating && since_change_.seconds() > kRestSeconds;
  if ((changed && (urgent || !is_busy())) || (at_rest && (!shot.antialiased || shot.most_atoms > 0))) {
    refining_ = !changed;
    shot.antialiased = refining_ || (!software_ && !shot.look.is_layered());
    shot.most_atoms = !refining_ && is_large() ? most_atoms() : 0;
    begun_ = shot;
    since_change_ = {};
    renderer_.begin(*view, shot);
  }
  const Index in_part = software_ ? kSoftwareTriangles / (refining_ ? 3 : 1) : kRefiningTriangles;
  try {
    renderer_.proceed((software_ || (refining_ && is_large())) && !urgent ? in_part : SceneRenderer::kAllAtOnce);
  } catch (const OutOfMemory&) {
    renderer_.abandon();
    throw;
  }
  return !is_drawing() && !(data_.rough && begun_.value().most_atoms > 0) && std::exchange(new_map_, false);
}

}  // namespace molvolt
