#include "app/gui/viewport.hpp"

#include <cmath>

#include "app/panels/widgets.hpp"
#include "compute/core/errors.hpp"
#include "render/picking.hpp"

namespace molvolt {
namespace {

template <std::size_t... n>
std::array<RenderExchange, sizeof...(n)> make_exchanges(const std::function<void()>& wake,
                                                        std::index_sequence<n...> /*places*/) {
  return {(static_cast<void>(n), RenderExchange(wake))...};
}

}  // namespace

Viewport::Viewport(Device& device, bool allow_interop, const std::function<void()>& wake)
    : device_(device),
      allow_interop_(allow_interop),
      exchanges_(make_exchanges(wake, std::make_index_sequence<kExchanges>())) {
  feeds_[0] = std::make_unique<DataFeed>(device_, allow_interop_, exchanges_[0]);
}

void Viewport::abandon_pictures() {
  for (SceneView& view : views_) view.abandon();
}

bool Viewport::collect(const SceneEditor& editor) {
  if (std::ranges::any_of(views_, &SceneView::is_busy)) return false;
  bool changed = false;
  for (int n = 0; n < kExchanges; ++n) {
    const bool is_needed =
        n == 1 ? editor.selected().other != nullptr : n < kFirstFurtherExchange + std::ssize(editor.further());
    try {
      if (is_needed && !feeds_[n]) feeds_[n] = std::make_unique<DataFeed>(device_, allow_interop_, exchanges_[n]);
      if (!feeds_[n] || !feeds_[n]->collect()) continue;
      changed = true;
      if (n == 0) has_new_map_ = data().moved;
    } catch (const OutOfMemory& error) {
      lack_ = error.what();
    }
  }
  if (changed) abandon_pictures();
  gather_sides(editor);
  if (!changed || !data().structure) return false;
  frame_camera(editor.settings().picture);
  return true;
}

// A further entry's data counts only while it is of the entry that its place now stands for.
void Viewport::gather_sides(const SceneEditor& editor) {
  if (!data().structure) return;
  const std::size_t before = sides_.size();
  sides_ = {feeds_[0]->shown().value()};
  if (data().has_second && feeds_[1] && feeds_[1]->shown()) sides_.push_back(feeds_[1]->shown().value());
  for (std::size_t n = 0; n < editor.further().size(); ++n) {
    const FurtherEntry& wanted = editor.further()[n];
    const std::unique_ptr<DataFeed>& feed = feeds_[kFirstFurtherExchange + n];
    if (feed && feed->data().structure == wanted.structure && feed->data().entry == wanted.entry)
      sides_.push_back(feed->shown().value());
  }
  if (sides_.size() != before) abandon_pictures();
}

bool Viewport::shows(const SceneEditor& editor) const {
  return data().structure && data().measures->molecule == editor.document().molecule() &&
         data().measures->other == editor.selected().other;
}

bool Viewport::shows_all(const SceneEditor& editor) const {
  const Look& look = editor.settings().picture.look;
  const Enclosure& enclosure = data().of_other ? editor.selected().other_enclosure : editor.selected().enclosure;
  const std::size_t surfaces = !look.has_surface() || data().atoms == nullptr || data().atoms->empty() ? 0
                               : data().surface_scale ? 1
                                                      : std::max<std::size_t>(enclosure.surfaces.size(), 1);
  return shows(editor) && data().surfaces.size() == surfaces && data().absent == enclosure.absent &&
         sides_.size() == (data().has_second ? 2 : 1) + editor.further().size();
}

SceneState Viewport::state_as_shown(const SceneEditor& editor) const {
  SceneState state = editor.state();
  if (shows(editor) && data().time) state.pose = {state.pose.frame, data().measures->atoms, data().measures->cell};
  return state;
}

void Viewport::set_camera(const Camera& of_scene) {
  camera = of_scene;
  keeps_camera_ = true;
  default_camera_.reset();
}

void Viewport::reset_camera(const PictureSettings& picture) {
  if (!sides_.empty()) default_camera_ = camera = default_camera(sides_in<RenderView>(sides_), picture);
}

void Viewport::orient_camera(const PictureSettings& picture, Orientation orientation) {
  if (!sides_.empty()) orient(camera, orientation, points_to_frame(sides_in<RenderView>(sides_), picture));
}

// Preparing a molecule in another way should not take the view away from it. A camera that the user has not moved
// follows what is shown.
void Viewport::frame_camera(const PictureSettings& picture) {
  const Molecule& molecule = data().measures->molecule;
  const std::tuple parts{picture.look.shows_map(), data().membrane.has_value(), sides_.size()};
  const bool has_other_parts = std::exchange(framed_parts_, parts) != parts;
  if (molecule == framed_) {
    if (has_other_parts && camera == default_camera_) reset_camera(picture);
    return;
  }
  const float distance = Camera::framing(data().grid).distance;
  if (!std::exchange(keeps_camera_, false) &&
      (!framed_ || molecule->source != framed_->source || std::abs(distance / framing_distance_ - 1) > 0.1))
    reset_camera(picture);
  framing_distance_ = distance;
  framed_ = molecule;
}

void Viewport::divide(const SceneEditor& editor, const Area& area) {
  gather_sides(editor);
  PictureLayout next = lay_out(sides_.empty() ? PanelRow{} : view_state(editor).panels({}), area);
  if (!std::ranges::equal(next.row.panels, layout_.row.panels, {}, &Panel::sides, &Panel::sides)) abandon_pictures();
  layout_ = std::move(next);
  views_.resize(layout_.pictures.size());
  const glm::vec2 scale(ImGui::GetIO().DisplayFramebufferScale.x, ImGui::GetIO().DisplayFramebufferScale.y);
  viewing_ = {camera, glm::max(glm::ivec2(area.size() * scale), 16), ImGui::GetStyle().FontScaleDpi * scale.y};
}

std::optional<Area> Viewport::first_area() const {
  if (layout_.pictures.empty() || layout_.row.panels[0].sides[0] != 0) return std::nullopt;
  const Area& area = layout_.pictures[0];
  return std::min(area.size().x, area.size().y) < ui::em(6) ? std::nullopt : std::optional(area);
}

std::optional<ImVec2> Viewport::pixel_of(const SceneEditor& editor, int atom) const {
  const std::optional<Area> area = first_area();
  if (!area || !shows(editor)) return std::nullopt;
  const auto place =
      project(viewpoint_of(data(), view_state(editor).shot(area->size())), place_of((*data().measures->atoms)[atom]));
  return place && area->contains(area->at(*place)) ? std::optional(area->at(*place)) : std::nullopt;
}

bool Viewport::draw(const SceneEditor& editor, int window_height, bool animating, bool urgent) {
  const glm::vec2 scale(ImGui::GetIO().DisplayFramebufferScale.x, ImGui::GetIO().DisplayFramebufferScale.y);
  const ViewState now = view_state(editor);
  viewing_.camera = camera;
  for (std::size_t n = 0; n < views_.size(); ++n) {
    Panel& panel = layout_.row.panels[n];
    panel.camera = camera;  // the mouse may have changed these since the layout was made
    panel.look = now.settings.picture.look;
    Shot shot = now.shot_of(panel, layout_.pictures[n].size() * scale);
    shot.line_pixels = viewing_.type_scale;
    try {
      views_[n].draw(now.views_of(panel), shot, animating, urgent);
    } catch (const OutOfMemory& error) {
      lack_ = error.what();
    }
  }

  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glClearColor(kBackgroundColour.r, kBackgroundColour.g, kBackgroundColour.b, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  labels_.clear();
  if (layout_.foot.size().x > ui::em(6)) {
    for (std::size_t n = 0; n < views_.size(); ++n) {
      const Canvas& picture = views_[n].picture();
      const ImVec2 corner = layout_.pictures[n].top_left;
      if (picture.size().x > 0)
        picture.copy_to(0,
                        {corner.x * scale.x, window_height - static_cast<int>(corner.y * scale.y) - picture.size().y});
    }
    labels_ = annotate(now, layout_, Background::dark, annotator_);
    for (const DrawnLabel& label : labels_) ui::name_place("picture/label", label.box.top_left, label.box.bottom_right);
    if (!views_.empty() && std::ranges::all_of(views_, &SceneView::is_refined))
      ui::name_place("picture/refined", layout_.headings.top_left, layout_.foot.bottom_right);
  }
  return !views_.empty() && !views_[0].is_drawing() && !(data().rough && views_[0].is_rough()) &&
         std::exchange(has_new_map_, false);
}

}  // namespace molvolt
