#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "app/panels/panels.hpp"
#include "app/panels/picture_panels.hpp"
#include "app/panels/widgets.hpp"

namespace molvolt::ui {
namespace {

// A row whose label is a checkbox. Returns whether it is on.
bool switched_row(const char* label, bool& on, const char* help) {
  checkbox(label, on, help);
  ImGui::SameLine(em(6.6F));
  return on;
}

bool has_same_parts(const Look& a, const Look& b) {
  const auto styles = [](const Look& look) {
    return std::tuple(look.has_surface(), look.has_cartoon(), look.layers.empty() && look.atoms, look.isosurface,
                      look.slice, look.lines, look.complementarity);
  };
  return styles(a) == styles(b);
}

void preset_row(const PictureContext& context) {
  static const std::array<Segment, 3> presets{{{"Field", "Atoms, isosurfaces and a slice."},
                                               {"Surface", "The molecular surface, coloured by the potential."},
                                               {"Cartoon", "A cartoon among field lines."}}};
  int current = -1;
  for (int n = 0; n < std::ssize(presets); ++n) {
    Settings plain;
    apply_preset(plain, static_cast<Preset>(n), {});
    if (has_same_parts(plain.picture.look, context.settings.picture.look)) current = n;
  }
  if (const int chosen = segments("preset", presets, current); chosen != current)
    apply_preset(context.settings, static_cast<Preset>(chosen), context.molecule());
}

// The negative values run leftwards from the middle, and the positive ones rightwards. A drag sets that side's level.
void histogram_view(const Histogram& histogram, IsoLevels& levels, const SliceColours& colours) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{ImGui::GetContentRegionAvail().x, em(3.2F)};
  const float middle = corner.x + size.x / 2;
  const float bin_width = size.x / 2 / Histogram::kBins;
  ImGui::InvisibleButton("histogram", size);
  name_control("Histogram/plot");
  if (ImGui::IsItemActive()) {
    const bool negative = ImGui::GetIO().MouseClickedPos[0].x < middle;
    const float sign = negative ? -1 : 1;
    const double bin = std::clamp<double>(sign * (ImGui::GetMousePos().x - middle) / bin_width, 0, Histogram::kBins);
    (negative ? levels.negative : levels.positive) = sign * static_cast<float>(Histogram::edge(bin));
  }
  tooltip(
      "How much of the grid has each potential, on a logarithmic scale outwards from zero. Click or drag to set a "
      "level.");

  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float foot = corner.y + size.y;
  list.AddRectFilled(corner, {corner.x + size.x, foot}, ImGui::GetColorU32(ImGuiCol_FrameBg), em(0.2F));
  const double tallest = std::max(std::ranges::max(histogram.negative), std::ranges::max(histogram.positive));
  for (const float sign : {-1.0F, 1.0F}) {
    const glm::vec3 colour = sign < 0 ? colours.negative : colours.positive;
    const auto x = [&](double bin) {
      return middle + sign * bin_width * static_cast<float>(std::clamp<double>(bin, 0, Histogram::kBins));
    };
    for (int bin = 0; bin < Histogram::kBins; ++bin) {
      const auto height =
          static_cast<float>(std::sqrt((sign < 0 ? histogram.negative : histogram.positive)[bin] / tallest));
      list.AddRectFilled({x(bin), foot - height * size.y}, {x(bin + 1), foot},
                         ImGui::GetColorU32({colour.r, colour.g, colour.b, 1}));
    }
    const float level = x(Histogram::bin_of(sign < 0 ? levels.negative : levels.positive));
    list.AddLine({level, corner.y}, {level, foot}, ImGui::GetColorU32(ImGuiCol_Text), em(0.1F));
  }
}

void isosurface_controls(Settings& settings, const Histogram* histogram) {
  checkbox("Isosurfaces", settings.picture.look.isosurface,
           "Draw the surfaces on which the potential has these two values.");
  if (!settings.picture.look.isosurface) return;
  ImGui::SameLine(em(11.5F));
  checkbox("Histogram", settings.picture.shows_histogram, "Pick the levels from a histogram of the map.");
  if (settings.picture.shows_histogram && histogram != nullptr)
    histogram_view(*histogram, settings.picture.levels, potential_colours(settings.picture.look));
  const bool is_red_and_blue = settings.picture.look.colour_map == ColourMap::red_blue;
  begin_group("Isosurfaces");
  potential_slider(is_red_and_blue ? "Red at" : "Negative at", settings.picture.levels.negative, -1,
                   settings.field.potential, "The level of the negative surface.");
  potential_slider(is_red_and_blue ? "Blue at" : "Positive at", settings.picture.levels.positive, 1,
                   settings.field.potential, "The level of the positive surface.");
  slider("Opacity", settings.picture.look.isosurface_opacity, {5, 100, "%.0f %%"}, "How much the surfaces hide.", 100);
  end_group();
}

void slice_controls(Look& look, bool has_medium) {
  switched_row("Slice", look.slice,
               "Draw a plane, coloured by the potential on it. Its handle in the picture drags it.");
  checkbox("Cut away the front", look.clip, "Draw nothing on your side of the slice's plane.");
  if (!look.slice && !look.clip) return;
  begin_group("Slice");
  choose("Across", kSliceAxes, look.slice_axis);
  slider("Position", look.slice_offset, {-100, 100, "%+.0f %%"}, "From one side of the grid to the other.", 100);
  if (look.slice) {
    if (has_medium) choose("Shows", kSliced, look.sliced);
    slider("Opacity", look.slice_opacity, {5, 100, "%.0f %%"}, "How much the slice hides.", 100);
    switched_row("Contours", look.contours, "Draw a line at each tick of the colour bar.");
    checkbox("Arrows", look.arrows,
             "The field's direction in the plane. A longer arrow is a stronger field, on a logarithmic scale.");
  }
  end_group();
}

void offset_slider(Settings& settings) {
  slider("Colour from", settings.measure.surface.offset, {0, 5, "%.1f Å outside"},
         "Where the potential is taken. At 1.4 Å, a water's centre would be there.");
}

void surface_controls(Settings& settings) {
  checkbox("Surface", settings.picture.look.surface, "Draw the solvent-excluded surface, coloured by the potential.");
  if (!settings.picture.look.surface) return;
  ImGui::SameLine(em(6.6F));
  begin_group("Surface");
  checkbox("Shade pockets", settings.picture.look.occlusion,
           "Darken what little light would reach (ambient occlusion).");
  offset_slider(settings);
  slider("Opacity", settings.picture.look.surface_opacity, {5, 100, "%.0f %%"}, "How much the surface hides.", 100);
  end_group();
}

void switch_rows(Settings& settings) {
  constexpr int kColouringsInRow = 3;  // a layer can have the others
  Look& look = settings.picture.look;
  switched_row("Atoms", look.atoms, "Draw the atoms.");
  choose_among("style", kAtomStyles, look.atom_style);
  switched_row(
      "Cartoon", look.cartoon,
      "Draw protein and nucleic acids as a cartoon, with ligands and ions as atoms. Both are coloured as chosen here.");
  std::vector<Segment> colourings;
  for (const auto& [value, name, explanation] : std::span(kColourings).first(kColouringsInRow))
    colourings.push_back({name, explanation});
  look.colouring = static_cast<Colouring>(segments("colouring", colourings, static_cast<int>(look.colouring)));
  surface_controls(settings);
}

void colour_range_row(Settings& settings) {
  potential_slider("Colour range", settings.picture.look.colour_range, 1, settings.field.potential,
                   "The potential that gets the full colour, on the slice, the surface and the lines.");
}

void field_rows(const PictureContext& context) {
  Settings& settings = context.settings;
  Look& look = settings.picture.look;
  isosurface_controls(settings, context.histogram);
  slice_controls(look, can_slice_medium(settings));
  switched_row("Field lines", look.lines,
               "Draw lines from positive to negative, more of them where the field is stronger.");
  checkbox("Dipole", look.dipole, "Draw the dipole about the centroid, from negative to positive.");
  if (look.lines) slider("Lines", settings.picture.line_count, {10, 2000, "%.0f", true}, "How many.");
}

}  // namespace

void potential_slider(const char* label, float& kcal, float sign, const PotentialSettings& potential,
                      const char* help) {
  const double scale = potential.units_per_kcal();
  const double kt = kBoltzmann * potential.temperature * scale;
  const double shown = sign * kcal * scale;
  const std::string format = fmt::format("{}%.{}f {}", sign < 0 ? "-" : "",
                                         shown < 0.995  ? 3
                                         : shown < 99.5 ? 1
                                                        : 0,
                                         info(potential.unit).name);
  slider(label, kcal, {0.01 * kt, 2000 * kt, format.c_str(), true}, help, sign * scale);
}

void display_panel(const PictureContext& context) {
  if (!section("Picture")) return;
  preset_row(context);
  colour_range_row(context.settings);
  context.settings.picture.look.layers.empty() ? switch_rows(context.settings) : layer_rows(context);
  field_rows(context);
}

void layered_display_panel(const PictureContext& context) {
  if (section("Layers")) {
    preset_row(context);
    layer_rows(context);
    colour_range_row(context.settings);
    if (context.settings.picture.look.has_surface_potential()) offset_slider(context.settings);
  }
  if (section("Isosurfaces, slice and lines", false)) field_rows(context);
}

}  // namespace molvolt::ui
