#include "app/gui/scene_view.hpp"

#include <algorithm>

#include "compute/core/errors.hpp"

namespace molvolt {
namespace {

constexpr Index kSoftwareTriangles = 65'000;     // in one turn of the loop: about 25 ms on two cores
constexpr Index kRefiningTriangles = 3'000'000;  // in one turn, when a GPU refines a large scene
constexpr double kRestSeconds = 0.3;

}  // namespace

void SceneView::draw(std::span<const RenderView> views, Shot shot, bool animating, bool urgent) {
  if (shot.size.x <= 0 || shot.size.y <= 0) return;
  const Index most_atoms = software_ ? 30'000 : 150'000;
  is_large_ = std::ranges::any_of(
      views, [&](const RenderView& view) { return view.rough || std::ssize(*view.atoms) > most_atoms; });
  shot.antialiased = begun_ && begun_->antialiased;
  shot.has_light_maps = begun_ && begun_->has_light_maps;
  shot.most_atoms = begun_ ? begun_->most_atoms : 0;
  const bool changed = shot != begun_;
  const bool at_rest = !changed && !is_drawing() && !animating && since_change_.seconds() > kRestSeconds;
  if ((changed && (urgent || !is_busy())) ||
      (at_rest && (!shot.antialiased || !shot.has_light_maps || shot.most_atoms > 0))) {
    refining_ = !changed;
    const bool is_quick = !software_ && !shot.look.is_translucent();
    shot.antialiased = refining_ || is_quick;
    shot.has_light_maps =
        refining_ || (is_quick && !is_large_ && !animating && shot.has_light_maps);  // a GPU keeps them in a turn
    shot.most_atoms = !refining_ && is_large_ ? most_atoms : 0;
    begun_ = shot;
    since_change_ = {};
    renderer_.begin(views, shot);
  }
  const Index in_part = software_ ? kSoftwareTriangles / (refining_ ? 3 : 1) : kRefiningTriangles;
  try {
    renderer_.proceed((software_ || (refining_ && is_large_)) && !urgent ? in_part : SceneRenderer::kAllAtOnce);
  } catch (const OutOfMemory&) {
    renderer_.abandon();
    throw;
  }
}

}  // namespace molvolt
