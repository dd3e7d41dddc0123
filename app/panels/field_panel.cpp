#include <fmt/format.h>

#include <vector>

#include "app/panels/panels.hpp"
#include "app/panels/widgets.hpp"

namespace molvolt::ui {

namespace {

void model_rows(PotentialSettings& potential) {
  Model model = potential.model;
  choose("Model", models(), model);
  set_model(potential, model);
  ImGui::BeginDisabled(!info(model).has_salt || (potential.has_boundary() && !potential.pb.ions.empty()));
  slider("Salt", potential.salt_molar, {0, 1, "%.3f mol/L"}, "The ionic strength, for the debye and pb models.");
  ImGui::EndDisabled();
}

void unit_row(PotentialSettings& potential) {
  if (!begin_combo(
          row("Units").c_str(), info(potential.unit).name,
          fmt::format("The unit of the levels and the colour bar. kT is taken at {:g} K.", potential.temperature)))
    return;
  for (const UnitInfo& unit : kUnits)
    if (combo_entry(unit.name, unit.value == potential.unit)) potential.unit = unit.value;
  end_combo();
}

void grid_rows(Settings& settings, const Grid& grid) {
  slider("Spacing", settings.field.grid.spacing, {0.15, 8, "%.2f Å", true},
         "The distance between grid points. Half the spacing is eight times the work.");
  if (!settings.field.grid.shape)
    slider("Padding", settings.field.grid.padding, {0, 40, "%.0f Å"}, "How far the grid reaches past the atoms.");
  text(fmt::format("{} × {} × {} points", grid.shape.x, grid.shape.y, grid.shape.z), kQuiet);
  if (!settings.field.grid.shape) return;
  ImGui::SameLine();
  if (small_button("Fit to molecule", "Let the grid's shape follow the molecule again."))
    settings.field.grid = {.spacing = settings.field.grid.spacing, .padding = settings.field.grid.padding};
}

}  // namespace

void field_panel(Settings& settings, const Structure& structure, const Grid& grid, const SolveReport& solved) {
  if (!section("Field")) return;
  if (!settings.field.shows_file_map) model_rows(settings.field.potential);
  if (structure.cell && !settings.field.shows_file_map && !settings.has_boundary())
    choose("Sum", kSummed, settings.field.summed);
  if (structure.solvent > 0 && structure.solute() > 0)
    checkbox("Draw water and salt", settings.picture.shows_solvent, "Else only the solute is drawn.");
  unit_row(settings.field.potential);
  if (settings.field.shows_file_map) return;
  grid_rows(settings, grid);
  if (settings.field.potential.has_boundary()) pb_rows(settings, structure, solved);
}

}  // namespace molvolt::ui
