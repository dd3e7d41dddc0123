#include <fmt/format.h>

#include "app/panels/measure_pages.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/table_view.hpp"
#include "app/panels/widgets.hpp"

namespace molvolt::ui {
namespace {

void area_summary(const SurfaceTables& tables, const PotentialSettings& units) {
  text(fmt::format("{} Å², of which {:.0f} % is in positive patches and {:.0f} % in negative.",
                   with_separators(std::llround(tables.area)), 100 * tables.share_in_patches(true),
                   100 * tables.share_in_patches(false)),
       kQuiet);
  text(fmt::format("The potential sums to {:+.0f} and {:+.0f} {} Å².",
                   tables.totals.positive_integral * units.units_per_kcal(),
                   tables.totals.negative_integral * units.units_per_kcal(), info(units.unit).name),
       kQuiet);
  tooltip("The integrals of its positive and its negative part. Unlike a patch's area, they need no level.");
}

}  // namespace

void surface_page(const MeasureContext& page) {
  Settings& settings = page.settings;
  MeasureState& state = page.state;
  if (page.molecule().atoms.empty())
    return text("A map alone has no molecular surface. Open its structure with it.", kQuiet);
  if (!settings.picture.look.has_surface() || shows_complementarity(settings)) {
    text("The molecular surface, coloured by the potential just outside it, with tables of its patches and residues.",
         kQuiet);
    if (button("Show the surface", -FLT_MIN, "In place of the atoms, isosurfaces and slice."))
      apply_preset(settings, Preset::surface, page.molecule());
    return;
  }
  static const std::array<Segment, 2> kinds{
      {{"Patches", "Connected pieces beyond the level below, the largest area × mean first."},
       {"Residues", "Each residue that reaches the surface."}}};
  state.lists_residues = segments("kind", kinds, state.lists_residues ? 1 : 0) == 1;
  potential_slider("Beyond ±", settings.measure.patch_level, 1, settings.field.potential,
                   "The potential that a patch lies beyond.");
  if (!state.tables) return text("Computing…", kQuiet);
  const SurfaceTables& tables = *state.tables;
  selection_field("Sum over", settings.selections.over, page.molecule(), "all", "The atoms whose surface is summed.");
  area_summary(tables, settings.field.potential);
  text("Click a row to see it, and a header to sort.", kQuiet);

  const auto make = [&](const Vec3d& centre) {
    return state.lists_residues ? residue_table(*state.tabled, tables, settings.field.potential)
                                : patch_table(*state.tabled, tables, settings.field.potential, centre);
  };
  const char* name = state.lists_residues ? "residues" : "patches";
  if (const auto row = table_view(name, make({}), 5, state.chosen_row)) {
    const Region& region = (state.lists_residues ? tables.residues : tables.patches)[*row];
    const float level = state.lists_residues ? 0
                        : region.mean > 0    ? settings.measure.patch_level
                                             : -settings.measure.patch_level;
    page.requests.highlight =
        state.chosen_row.empty() ? Highlight{} : highlight_of(state.tabled, region.residues, level);
    // Partly from outside, since a pocket's own normal may point into the other wall.
    if (!state.chosen_row.empty())
      page.requests.look_against = region.normal + region.centre * (0.5 / std::max(length(region.centre), 1.0));
  }
  csv_button(page, "Export CSV…", name, [&] { return make(page.shown.centre()); });
}

}  // namespace molvolt::ui
