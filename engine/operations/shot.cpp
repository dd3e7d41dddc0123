#include "engine/operations/shot.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "engine/output/framing.hpp"

namespace molvolt {
namespace {

// The share of a figure that its panels get is known only once its text is set, so this errs on the small side.
float aspect_of_panels(const Job& job, const Sides& sides, const Camera& camera) {
  const FigureSettings& figure = job.request.shot.figure;
  const PanelRow row = panels_of(sides, job.document, job.settings, camera, figure);
  const glm::ivec2 panel(figure.size.x / std::max<int>(static_cast<int>(row.panels.size()), 1), figure.size.y);
  const float lines =
      (row.keys.empty() ? 0.0F : 3.8F) + (row.caption.empty() ? 0.0F : 1.4F) + (figure.legend ? 2.0F : 0.0F);
  const float height =
      std::max(static_cast<float>(panel.y) - 17 * lines * type_scale_for(figure.size, figure.dpi), 16.0F);
  return static_cast<float>(panel.x) / height;
}

void take_stored_view(Job& job) {
  const std::string& name = job.request.shot.stored_view;
  PictureSettings& picture = job.settings.picture;
  if (!job.is_given("stored-view")) return;
  const auto view = std::ranges::find(picture.stored_views, name, &StoredView::name);
  if (view == picture.stored_views.end()) {
    std::vector<std::string> names;
    names.reserve(picture.stored_views.size());
    for (const StoredView& other : picture.stored_views) names.push_back(excerpt(other.name));
    throw UsageError(fmt::format("--stored-view: the scene has no view {}; it has {}", excerpt(name),
                                 names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "))));
  }
  picture.look.focus = view->focus;
  if (!job.is_given("slab")) picture.look.slab = view->slab;
}

}  // namespace

void settle_shot(Job& job, bool keeps_settings) {
  const glm::ivec2 size = job.request.shot.figure.size;
  if (std::min(size.x, size.y) < 16 || std::max(size.x, size.y) > kMaxPictureSide)
    throw UsageError(
        fmt::format("that is {} × {} pixels, and a side must have from 16 to {}", size.x, size.y, kMaxPictureSide));
  take_stored_view(job);
  job.settle_picture(keeps_settings);
}

bool keeps_scenes_camera(const Job& job) {
  return job.scene != nullptr && !job.is_given("focus") && !job.is_given("pocket");
}

Camera camera_for(const Job& job, const Sides& sides) {
  const ShotSettings& shot = job.request.shot;
  const PictureSettings& picture = job.settings.picture;
  const auto view = std::ranges::find(picture.stored_views, shot.stored_view, &StoredView::name);
  Camera camera = job.is_given("stored-view") ? view->camera
                  : keeps_scenes_camera(job)  ? job.scene->viewing.camera
                                              : default_camera(sides, picture);
  if (const auto side = buried_side(*sides[0]->measures); side && job.scene == nullptr && picture.look.focus.empty())
    camera.face(*side);
  if (shot.orientation) orient(camera, *shot.orientation, points_to_frame(sides, picture));
  if (shot.turn != glm::vec2(0))
    camera.turn = glm::normalize(glm::quat(glm::radians(glm::vec3(shot.turn.y, 0, 0))) *
                                 glm::quat(glm::radians(glm::vec3(0, shot.turn.x, 0))) * camera.turn);
  // What will move or be seen from other sides needs room all round.
  if ((job.scene == nullptr || shot.orientation) && shot.film_frames == 0 && shot.figure.panels == Panels::one)
    fit_camera(camera, sides, picture, aspect_of_panels(job, sides, camera));
  if (shot.zoom != 1) camera.zoom(shot.zoom);
  const std::size_t panels = panels_of(sides, job.document, job.settings, camera, shot.figure).panels.size();
  if (picture.titles.size() > std::max<std::size_t>(panels, 1) && job.is_given("title"))
    throw UsageError(
        fmt::format("there are {} titles for {}", picture.titles.size(), counted(static_cast<Index>(panels), "panel")));
  return camera;
}

}  // namespace molvolt
