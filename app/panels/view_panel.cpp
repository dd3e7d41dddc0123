// The rows for the camera, the pocket, labels and light.
#include <fmt/format.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

#include "app/panels/panels.hpp"
#include "app/panels/picture_panels.hpp"
#include "app/panels/widgets.hpp"
#include "compute/topology/selection.hpp"

namespace molvolt::ui {
namespace {

constexpr std::array<Choice<Marking>, 3> kMarkings{{
    {Marking::name, "names", "A click names an atom for now."},
    {Marking::label, "labels", "A click labels a residue, or takes its label away. Drag a label to move it."},
    {Marking::distance, "measures", "Click two atoms for their distance."},
}};

// The user's text is drawn apart: as a label, a "##" in it would hide the rest.
bool button_with_text(const char* id, const std::string& words, bool is_chosen, const char* help) {
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  const float width = ImGui::CalcTextSize(words.c_str()).x + 2 * padding.x;
  if (ImGui::GetItemRectMax().x + width + em(1) < ImGui::GetWindowPos().x + ImGui::GetWindowWidth() - em(0.7F))
    ImGui::SameLine(0, em(0.2F));
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::PushStyleColor(ImGuiCol_Button, ImGui::GetStyleColorVec4(is_chosen ? ImGuiCol_ButtonActive : ImGuiCol_Button));
  const bool is_pressed = button(fmt::format("##{}", id).c_str(), width, help);
  ImGui::PopStyleColor();
  ImGui::GetWindowDrawList()->AddText({corner.x + padding.x, corner.y + padding.y}, ImGui::GetColorU32(ImGuiCol_Text),
                                      words.c_str());
  return is_pressed;
}

void orientation_rows(const PictureContext& context) {
  constexpr int kAlongAxes = 6;
  std::vector<Segment> all;
  all.reserve(kOrientations.size());
  for (const auto& [value, name, explanation] : kOrientations) all.push_back({name, explanation});
  if (const int chosen = segments("from", std::span(all).first(kAlongAxes), -1); chosen >= 0)
    context.requests.orientation = static_cast<Orientation>(chosen);
  if (const int chosen = segments("shape", std::span(all).subspan(kAlongAxes), -1); chosen >= 0)
    context.requests.orientation = static_cast<Orientation>(kAlongAxes + chosen);
}

void slab_row(Look& look) {
  bool has_slab = look.slab.has_value();
  float depth = look.slab.value_or(0);
  checkbox("Slab", has_slab,
           "Cut away what lies in front of the view's centre, and cap the cut. The focus is never cut.");
  if (has_slab) slider("Cut at", depth, {-30, 30, "%+.1f Å"}, "How far in front of the view's centre.");
  look.slab = has_slab ? std::optional(depth) : std::nullopt;
}

void stored_view_rows(const PictureContext& context) {
  std::vector<StoredView>& views = context.settings.picture.stored_views;
  for (std::size_t n = 0; n < views.size(); ++n) {
    begin_group(fmt::format("view {}", n + 1).c_str());
    const bool is_removed = button("×", ImGui::GetFrameHeight(), "Forget this view.");
    if (button_with_text("go", views[n].name, false, "Go to this view.")) context.requests.stored_view = n;
    end_group();
    if (is_removed) views.erase(views.begin() + static_cast<Index>(n));
  }
  std::string& name = context.state.view_name;
  ImGui::BeginDisabled(views.size() >= kMostStoredViews);
  if (button("Store this view", 0, "Keep the camera and its slab with the scene. A figure can have a panel for each."))
    context.requests.view_to_store = name.empty() ? fmt::format("View {}", views.size() + 1) : std::exchange(name, "");
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-FLT_MIN);
  ImGui::InputTextWithHint("##view name", "its name", &name);
  name_control("view name");
  ImGui::EndDisabled();
}

template <class Item, class Name>
void removable_rows(const char* kind, std::vector<Item>& items, Name name_of_item) {
  for (std::size_t n = 0; n < items.size(); ++n) {
    begin_group(fmt::format("{} {}", kind, n + 1).c_str());
    const bool is_removed = button("×", ImGui::GetFrameHeight(), "Remove it.");
    ImGui::SameLine();
    name_of_item(items[n]);
    end_group();
    if (is_removed) items.erase(items.begin() + static_cast<Index>(n));
  }
}

}  // namespace

void pocket_rows(const PictureContext& context) {
  constexpr std::size_t kMostButtons = 6;
  const Look& look = context.settings.picture.look;
  const std::vector<int>& ligands = context.state.ligands;
  if (!ligands.empty()) {
    ImGui::AlignTextToFramePadding();
    text("Pocket of");
    begin_group("pocket");
    for (std::size_t n = 0; n < std::min(ligands.size(), kMostButtons); ++n) {
      const Residue& residue = context.molecule().residues[ligands[n]];
      const std::string selection = selection_of(residue);
      if (button_with_text(
              std::to_string(n + 1).c_str(), describe(residue), look.focus == selection,
              "Show this ligand in its pocket, with its hydrogen bonds. A double click on any ligand does so too."))
        context.requests.pocket = selection;
    }
    end_group();
  }
  const float half = (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2;
  if (button("Whole molecule", half, "Leave any focus, and frame all that is drawn.")) context.requests.focus = "";
  ImGui::SameLine();
  context.requests.saves_figure =
      button("Save a figure…", half, "What the picture shows now, as a PNG file. Figure has its settings.");
}

void view_panel(const PictureContext& context) {
  if (!section("View", false)) return;
  Look& look = context.settings.picture.look;
  orientation_rows(context);
  checkbox("Orthographic", look.orthographic, "Draw with no perspective.");
  if (context.settings.has_boundary() &&
      with_files_membrane(context.settings.field.potential, context.molecule()).pb.membrane.thickness > 0) {
    ImGui::SameLine();
    checkbox("Draw the membrane", look.membrane, "If the model has one.");
  }
  std::string focus = look.focus;
  selection_field("Focus", focus, context.molecule(), "double-click a residue", "The atoms to centre on.");
  if (focus != look.focus) context.requests.focus = focus;
  slab_row(look);
  stored_view_rows(context);
}

void labels_panel(const PictureContext& context) {
  PictureSettings& picture = context.settings.picture;
  if (!section("Labels and distances", false)) {
    context.state.marking = Marking::name;
    return;
  }
  choose("A click", kMarkings, context.state.marking);
  selection_field("H-bonds of", picture.look.hydrogen_bonds, context.molecule(), "ligand",
                  "The atoms whose hydrogen bonds to others are drawn.");
  selection_field("Label", context.state.label_text, context.molecule(), "resid 35 52", "The residues to label.");
  if (!context.state.label_text.empty() && picture.labels.size() < kMostLabels)
    picture.labels.push_back({context.state.label_text});
  context.state.label_text.clear();
  removable_rows("label", picture.labels, [](Label& label) {
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::InputTextWithHint("##text", label.selection.c_str(), &label.text);
    name_control("text");
    tooltip("Type a text of your own, in place of the residue's name.");
  });
  removable_rows("distance", picture.distances,
                 [](const Distance& distance) { text(distance.from + " to " + distance.to, kQuiet); });
}

void light_panel(Look& look) {
  if (!section("Light and colours", false)) return;
  choose_among("colour map", kColourMaps, look.colour_map);
  checkbox("Occlusion", look.occlusion, "Darken what little light would reach.");
  ImGui::SameLine(em(8));
  checkbox("Shadows", look.shadows, "Soft shadows from the key light.");
  checkbox("Silhouettes", look.silhouettes, "Outline edges that have something far behind them.");
  ImGui::SameLine(em(8));
  checkbox("Depth cue", look.depth_cue, "Fade what is far into the background.");
}

}  // namespace molvolt::ui
