#include <fmt/format.h>

#include <array>

#include "app/panels/panels.hpp"
#include "app/panels/widgets.hpp"

namespace molvolt::ui {
namespace {

// A row whose label is a checkbox.
void switched_row(const char* label, bool& on, const char* help) {
  checkbox(label, on, help);
  ImGui::SameLine(em(6.6F));
}

// A slider for a potential, in the chosen unit, from 0.01 to 2000 kT/e.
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

void atom_controls(Look& look) {
  static const std::array<Segment, 2> styles{
      {{"ball and stick", "Small balls, and a stick for each bond."}, {"spheres", "Van der Waals spheres."}}};
  switched_row("Atoms", look.atoms, "Draw the atoms, coloured by element.");
  look.atom_style = static_cast<AtomStyle>(segments("style", styles, static_cast<int>(look.atom_style)));
}

void isosurface_controls(Settings& settings) {
  checkbox("Isosurfaces", settings.look.isosurface, "Draw the surfaces on which the potential has these two values.");
  if (!settings.look.isosurface) return;
  potential_slider("Red at", settings.levels.negative, -1, settings.potential, "The level of the negative surface.");
  potential_slider("Blue at", settings.levels.positive, 1, settings.potential, "The level of the positive surface.");
  slider("Opacity", settings.look.surface_opacity, {5, 100, "%.0f %%"}, "How much the surfaces hide.", 100);
}

void slice_controls(Look& look, const PotentialSettings& potential) {
  static const std::array<Segment, 4> axes{{{"x", "Cut across x."},
                                            {"y", "Cut across y."},
                                            {"z", "Cut across z."},
                                            {"facing", "Keep the slice facing the camera."}}};
  switched_row("Slice", look.slice, "Draw a plane, coloured by the potential on it.");
  look.slice_axis = static_cast<SliceAxis>(segments("axis", axes, static_cast<int>(look.slice_axis)));
  if (!look.slice) return;
  ImGui::PushID("slice");
  slider("Position", look.slice_offset, {-100, 100, "%+.0f %%"}, "From one side of the grid to the other.", 100);
  potential_slider("Colour range", look.slice_range, 1, potential, "The potential that gets the full colour.");
  slider("Opacity", look.slice_opacity, {5, 100, "%.0f %%"}, "How much the slice hides.", 100);
  checkbox("Contours", look.contours, "Draw a line at each tick of the colour bar.");
  ImGui::PopID();
}

}  // namespace

void display_panel(Settings& settings) {
  if (!section("Picture")) return;
  atom_controls(settings.look);
  isosurface_controls(settings);
  slice_controls(settings.look, settings.potential);
}

}  // namespace molvolt::ui
