#include "app/gui/pointer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/gui/marks.hpp"
#include "app/panels/widgets.hpp"
#include "engine/output/captions.hpp"

namespace molvolt {
namespace {

using ui::em;

glm::vec2 to_glm(ImVec2 point) { return {point.x, point.y}; }

// When a button has just been pressed, ImGui's delta includes the move to that spot, which is no drag.
glm::vec2 mouse_movement() {
  const ImGuiIO& io = ImGui::GetIO();
  return std::ranges::any_of(io.MouseClicked, std::identity{}) ? glm::vec2(0) : to_glm(io.MouseDelta);
}

// Returns whether a button is dragging.
bool steer(Camera& camera, const Area& picture) {
  const ImGuiIO& io = ImGui::GetIO();
  const glm::vec2 movement = mouse_movement() / std::max(picture.size().y, 1.0F);
  const bool left = ImGui::IsMouseDragging(ImGuiMouseButton_Left, 3);
  const bool panning = (left && io.KeyShift) || ImGui::IsMouseDragging(ImGuiMouseButton_Right, 0) ||
                       ImGui::IsMouseDragging(ImGuiMouseButton_Middle, 0);
  if (panning) camera.pan(movement);
  if (left && !panning) camera.orbit(movement);
  camera.zoom(std::pow(1.12F, io.MouseWheel));
  return left || panning;
}

// Where the slice meets the grid's side, towards the right of the view.
glm::vec3 handle_of(const SlicePlacement& slice, const Grid& grid, const Viewpoint& viewpoint) {
  const glm::vec3 hint = glm::vec3(1, 0.02F, 0.01F) * glm::mat3(viewpoint.view);
  const glm::vec3 way = glm::normalize(hint - slice.normal * glm::dot(hint, slice.normal));
  const glm::vec3 room =
      glm::max((gl::to_glm(grid.origin) - slice.centre) / way, (gl::to_glm(grid.last_point()) - slice.centre) / way);
  return slice.centre + way * std::fmax(0.0F, std::fmin(std::fmin(room.x, room.y), room.z));
}

// The point under the mouse that is as deep in the picture as `like`.
Vec3d under_mouse(const Viewpoint& viewpoint, const Area& area, const Vec3f& like) {
  const glm::mat4 transform = viewpoint.projection * viewpoint.view;
  const glm::vec4 clip = transform * glm::vec4(gl::to_glm(like), 1);
  const glm::vec2 place = area.share_of(ImGui::GetIO().MousePos);
  const glm::vec4 point =
      glm::inverse(transform) * glm::vec4((2 * place.x - 1) * clip.w, (1 - 2 * place.y) * clip.w, clip.z, clip.w);
  return Vec3d{point.x, point.y, point.z} * (1 / point.w);
}

void draw_restraints(const Restraints& restraints, std::span<const PointCharge> atoms, const Viewpoint& viewpoint,
                     const Area& area) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const ImU32 ink = TextColours(Background::dark).mark;
  const auto place_of = [&](int atom) { return project(viewpoint, gl::to_glm(atoms[atom].position())); };
  list.PushClipRect(area.top_left, area.bottom_right);
  for (const int atom : restraints.pinned)
    if (const auto place = place_of(atom)) list.AddNgon(area.at(*place), em(0.55F), ink, 4, em(0.15F));
  if (const auto place = restraints.grab ? place_of(restraints.grab->atom) : std::nullopt)
    list.AddLine(area.at(*place), ImGui::GetIO().MousePos, ink, em(0.15F));
  list.PopClipRect();
}

std::string describe_pick(const Pick& pick, const RenderData& data, const Settings& settings) {
  const PotentialSettings& units = settings.field.potential;
  const std::string atom = pick.atom < 0 ? "" : name_atom(*data.structure, pick.atom);
  if (!pick.potential)
    return data.structure->has_charges
               ? fmt::format("{}, charge {:+.3f} e", atom, data.structure->atoms[pick.atom].charge)
               : atom;
  const std::string place = pick.atom < 0 ? "On the slice" : describe_surface_reading(data, settings) + ' ' + atom;
  if (pick.atom >= 0 && data.surface_scale)
    return fmt::format("{}. {}: {:+.2f}", place, data.surface_scale->title, *pick.potential);
  return fmt::format("{}: {} {}", place, signed_figure(*pick.potential * units.units_per_kcal()),
                     info(units.unit).name);
}

}  // namespace

// Returns whether an atom has the mouse.
bool Pointer::pull(const ViewState& view_state, SceneEditor& editor, const Area& area) {
  SceneState state = editor.state();
  const Settings& settings = state.settings;
  Controls& controls = state.controls;
  std::vector<int>& pinned = state.settings.motion.pinned;
  const RenderView& data = view_state.sides[0];
  const ImGuiIO& io = ImGui::GetIO();
  if (data.measures->molecule != editor.document().molecule()) return false;
  const Viewpoint viewpoint = viewpoint_of(data, view_state.shot(area.size()));
  const bool may_hold = controls.tool != Tool::turn && !data.of_other && settings.field.statistic == Statistic::none &&
                        !settings.field.shows_file_map &&
                        !dynamics_obstacle(editor.structure(), settings.motion.dynamics);
  if (may_hold && ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !io.WantCaptureMouse) {
    Shot shot = view_state.shot(area.size());
    shot.look.slice = false;
    if (const auto pick = pickers_[0].pick(data, shot, area.share_of(io.MousePos))) {
      grabbed_at_ = (*data.atoms)[pick->atom].position();
      if (controls.tool != Tool::pin) controls.grab = {pick->atom, controls.tool == Tool::pull_residue};
      if (controls.tool == Tool::pin && std::erase(pinned, pick->atom) == 0) pinned.push_back(pick->atom);
      controls.run.playing = controls.run.playing || controls.grab;
    }
  }
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) grabbed_at_.reset();
  if (!grabbed_at_) controls.grab.reset();
  if (grabbed_at_ && controls.grab) controls.grab->target = under_mouse(viewpoint, area, *grabbed_at_);
  editor.change(state);
  draw_restraints({pinned, controls.grab}, *data.measures->atoms, viewpoint, area);
  return grabbed_at_.has_value();
}

// Returns whether the part has the mouse. It moves as a rigid body, and any run stops.
bool Pointer::move_part(const ViewState& view_state, SceneEditor& editor, const Area& area) {
  const RenderView& data = view_state.sides[0];
  const Mask& part = editor.selected().part;
  const ImGuiIO& io = ImGui::GetIO();
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left) || !part || data.of_other ||
      data.measures->molecule != editor.document().molecule() || editor.settings().field.statistic != Statistic::none) {
    carried_.reset();
    return false;
  }
  Shot shot = view_state.shot(area.size());
  const Viewpoint viewpoint = viewpoint_of(data, shot);
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !io.WantCaptureMouse && !io.KeyShift) {
    shot.look.slice = false;
    if (const auto pick = pickers_[0].pick(data, shot, area.share_of(io.MousePos)); pick && (*part)[pick->atom])
      carried_ = {*data.atoms, under_mouse(viewpoint, area, pick->point)};
  }
  if (!carried_) return false;
  if (mouse_movement() == glm::vec2(0)) return true;

  std::vector<PointCharge>& atoms = carried_->atoms;
  std::vector<Vec3d> own;
  for (std::size_t i = 0; i < atoms.size(); ++i)
    if ((*part)[i]) own.push_back(atoms[i].position().as<double>());
  const Vec3d centre = centroid(own), held = under_mouse(viewpoint, area, carried_->held.as<float>());
  const Vec3d shift = held - std::exchange(carried_->held, held);
  Camera turned = view_state.camera;
  turned.orbit(mouse_movement() / area.size().y);
  const glm::dquat turn = glm::normalize(glm::dquat(glm::conjugate(view_state.camera.turn) * turned.turn));
  for (std::size_t i = 0, n = 0; i < atoms.size(); ++i) {
    if (!(*part)[i]) continue;
    const Vec3d offset = own[n++] - centre;
    const glm::dvec3 swung = turn * glm::dvec3(offset.x, offset.y, offset.z);
    atoms[i] = point_charge(centre + (io.KeyCtrl ? Vec3d{swung.x, swung.y, swung.z} : offset + shift), atoms[i].charge);
  }
  SceneState state = editor.state();
  state.pose = {state.pose.frame, std::make_shared<const std::vector<PointCharge>>(atoms), data.measures->cell};
  state.controls.run.playing = state.controls.playback.playing = false;
  editor.change(state);
  return true;
}

// Returns whether the slice has the mouse.
bool Pointer::drag_slice(const ViewState& view_state, SceneEditor& editor, const Area& area) {
  Settings settings = editor.settings();
  Look& look = settings.picture.look;
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) grip_.reset();
  if (!look.slice && !look.clip) return false;
  const ImGuiIO& io = ImGui::GetIO();
  const Grid& grid = view_state.sides[0].grid;
  const Viewpoint viewpoint = viewpoint_of(view_state.sides[0], view_state.shot(area.size()));
  const SlicePlacement slice = place_slice(grid, look, viewpoint);
  const glm::vec3 handle = handle_of(slice, grid, viewpoint);
  const auto place = project(viewpoint, handle);
  if (!place) return false;
  const ImVec2 at = area.at(glm::clamp(*place, 0.03F, 0.97F));
  const bool over = !io.WantCaptureMouse && glm::distance(to_glm(at), to_glm(io.MousePos)) < em(0.8F);

  if (over && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
    grip_ = (project(viewpoint, handle + slice.normal * slice.reach).value_or(*place) - *place) * area.size();
    // A slice that faces the viewer moves nowhere on screen, so there down means nearer.
    if (glm::length(*grip_) < 0.15F * area.size().y)
      grip_ = {0, std::copysign(0.3F * area.size().y, glm::dot(slice.normal, viewpoint.backward))};
  }
  if (grip_ && io.KeyCtrl) {
    Camera turned = view_state.camera;
    turned.orbit(mouse_movement() / area.size().y);
    look.slice_normal = glm::normalize(glm::conjugate(view_state.camera.turn) * (turned.turn * slice.normal));
    look.slice_axis = SliceAxis::free;
  } else if (grip_) {
    look.slice_offset =
        std::clamp(look.slice_offset + glm::dot(mouse_movement(), *grip_) / glm::dot(*grip_, *grip_), -1.0F, 1.0F);
  }
  editor.change(settings);

  const TextColours colours(Background::dark);
  ImDrawList& list = *ImGui::GetForegroundDrawList();
  if (!io.WantCaptureMouse && area.contains(io.MousePos)) {
    list.AddCircleFilled(at, em(0.45F), colours.backdrop);
    list.AddCircle(at, em(0.45F), over || grip_ ? colours.mark : colours.plain, 0, em(0.12F));
  }
  if (over && !grip_) ImGui::SetTooltip("Drag to move the slice; with Ctrl, to tilt it.");
  return over || grip_;
}

// Returns whether a label has the mouse. One of several that a selection gave becomes a label of its own.
bool Pointer::drag_label(const Viewport& viewport, SceneEditor& editor) {
  const ImGuiIO& io = ImGui::GetIO();
  const auto under =
      std::ranges::find_if(viewport.labels(), [&](const DrawnLabel& label) { return label.box.contains(io.MousePos); });
  const bool is_over = under != viewport.labels().end() && !io.WantCaptureMouse;
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) held_label_.reset();
  if (is_over && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) held_label_ = *under;
  if (is_over || held_label_) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  if (!held_label_) return false;
  if (mouse_movement() == glm::vec2(0)) return true;

  Settings settings = editor.settings();
  std::vector<Label>& labels = settings.picture.labels;
  std::erase(labels, held_label_->source);
  held_label_->offset =
      glm::clamp(held_label_->offset + mouse_movement() * glm::vec2(1, -1) / em(1), -1000.0F, 1000.0F);
  held_label_->source.offset = held_label_->offset;
  if (labels.size() < kMostLabels) labels.push_back(held_label_->source);
  editor.change(settings);
  return true;
}

// It also says under the picture what is there.
std::optional<Pick> Pointer::hover(const ViewState& view_state, const PictureLayout& layout) {
  const ImVec2 mouse = ImGui::GetIO().MousePos;
  const auto area = std::ranges::find_if(layout.pictures, [&](const Area& one) { return one.contains(mouse); });
  if (area == layout.pictures.end()) return std::nullopt;
  const Panel& panel = layout.row.panels[area - layout.pictures.begin()];
  Shot shot = view_state.shot(area->size());
  std::optional<Pick> pick;
  const RenderView* data = nullptr;
  for (const int side : panel.sides) {
    const std::optional<Pick> found = pickers_[side].pick(view_state.sides[side], shot, area->share_of(mouse));
    shot.look.slice = false;  // only the panel's first side has one
    if (!found || (pick && pick->distance <= found->distance)) continue;
    pick = found;
    data = &view_state.sides[side];
  }
  if (!pick) return pick;

  const std::string words = (panel.sides.size() > 1 ? title_of(*data->structure) + ". " : "") +
                            describe_pick(*pick, *data, view_state.settings);
  ImGui::GetBackgroundDrawList()->PushClipRect(layout.pictures[0].top_left, layout.pictures.back().bottom_right);
  draw_label(area->bottom_right, words, TextColours(Background::dark));
  ImGui::GetBackgroundDrawList()->PopClipRect();
  if (data->entry > 0) return std::nullopt;  // only the first entry can be worked on
  if (data->of_other && pick->atom >= 0) {
    const Counterpart* other = view_state.sides[0].measures->other.get();
    pick->atom = other != nullptr && other->structure == data->structure ? other->sources[pick->atom] : -1;
  }
  return pick;
}

Pointer::Result Pointer::handle(Viewport& viewport, SceneEditor& editor, bool may_move_part) {
  const ViewState view_state = viewport.view_state(editor);
  const PictureLayout& layout = viewport.layout();
  const ImGuiIO& io = ImGui::GetIO();
  if (layout.pictures.empty() || layout.foot.size().x < em(6) || layout.pictures[0].size().y < em(6)) return {};
  if (drag_label(viewport, editor)) return {};
  const std::optional<Area> first = viewport.first_area();
  const bool on_handle = first && drag_slice(view_state, editor, *first);
  if (first && !on_handle &&
      (pull(view_state, editor, *first) || (may_move_part && move_part(view_state, editor, *first))))
    return {};
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) pressed_here_ = !on_handle && !io.WantCaptureMouse;
  if (io.WantCaptureMouse || grip_) return {.dragging = grip_.has_value()};

  Result result{.dragging = steer(viewport.camera, layout.pictures[0]),
                .double_clicked = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) && viewport.shows(editor)};
  if (result.dragging || result.double_clicked) pressed_here_ = false;
  if (result.dragging || on_handle || !ImGui::IsMousePosValid()) return result;
  if (viewport.lacks_detail() && !pressed_here_ && !result.double_clicked)
    return result;  // picking goes over every atom
  result.pick = hover(view_state, layout);
  result.clicked =
      ImGui::IsMouseReleased(ImGuiMouseButton_Left) && std::exchange(pressed_here_, false) && viewport.shows(editor);
  return result;
}

}  // namespace molvolt
