#include <fmt/format.h>
#include <implot.h>

#include <algorithm>
#include <utility>

#include "app/panels/measure_pages.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/table_view.hpp"
#include "app/panels/widgets.hpp"
#include "compute/core/limits.hpp"
#include "compute/topology/selection.hpp"
#include "engine/output/captions.hpp"

namespace molvolt::ui {
namespace {

constexpr std::size_t kMostProbes = 32;

constexpr std::array<Choice<Pin>, 3> kPins{{
    {Pin::atom, "an atom", "Click an atom in the picture."},
    {Pin::bond, "a bond",
     "Click its two atoms. The probe lies midway, and the field is projected from the first to the second."},
    {Pin::point, "a point", "Click the slice, or the surface for a point just outside it."},
}};

void pin_rows(const MeasureContext& page) {
  MeasureState& state = page.state;
  choose("A click pins", kPins, state.pin);
  if (state.pin != Pin::bond) state.bond_from = -1;
  const auto check = [&](const std::string& words) {
    if (const Mask mask = select_some(page.molecule(), words); mask && atoms_in(*mask).size() > 2)
      throw SelectionError(words, 0, fmt::format("this selects {} atoms, not one or two", atoms_in(*mask).size()));
  };
  checked_field("Or pin", state.probe_text, "resid 35 and name CD OE1",
                "Select one atom, or a bond's two, and press Enter.", check);
  if (!state.probe_text.empty())
    if (const Mask mask = select_some(page.molecule(), std::exchange(state.probe_text, "")))
      add_probe(page.settings, state, {atoms_in(*mask)});
  checkbox(
      "Count the probe's own residue", page.settings.measure.probes_feel_own_residue,
      "Its bonded neighbours would outweigh all else, so they are usually left out. The probe's own atoms always are.");
  slider("Bonded atoms", page.settings.measure.probes_exclude_bonds,
         {0, kMostExcludedBonds, "left out within %.0f bonds"},
         "A neighbour in the next residue, as across a peptide bond, can make most of the field.");
  if (state.bond_from >= 0)
    text("From " + name_atom(page.molecule(), state.bond_from) + ": now click the other atom.", kRival);
}

void probe_list(const MeasureContext& page) {
  std::vector<Probe>& probes = page.settings.measure.probes;
  for (int n = 0; n < std::ssize(probes); ++n) {
    begin_group(std::to_string(n + 1).c_str());
    const bool removed = small_button("×", "Remove this probe.");
    ImGui::SameLine();
    if (ImGui::RadioButton("##probe", page.state.probe == n)) page.state.probe = n;
    name_control("choose");
    ImGui::SameLine();
    text(fmt::format("{}  {}", n + 1, name_probe(page.molecule(), probes[n])));
    end_group();
    if (removed) probes.erase(probes.begin() + n--);
  }
  page.state.probe = std::clamp(page.state.probe, 0, std::max(static_cast<int>(probes.size()) - 1, 0));
}

// The picture's own reading of the same atom is taken outside the surface, and from all charges.
std::string describe_reading(const ProbeResult& result, const MeasureContext& page) {
  const MeasureSettings& measure = page.settings.measure;
  const std::string& absent = page.shown.data.absent;
  const std::size_t atoms = result.probe.atoms.size();
  const std::string own = atoms == 0 || page.settings.field.shows_file_map ? "from all charges"
                          : measure.probes_feel_own_residue                ? "without the charge of the atom itself"
                                                                           : "without the charges of its own residue";
  return fmt::format(
      "{}, {}{}{}.{}", std::array{"At this point", "At the atom's centre", "Midway along the bond"}[atoms], own,
      atoms > 0 && measure.probes_exclude_bonds > 0 ? " or its bonded neighbours'" : "",
      absent.empty() ? "" : fmt::format("; the field is computed as if {} were not there", absent),
      atoms > 0 && page.settings.picture.look.has_surface_potential()
          ? fmt::format(" The surface's colour differs: that is taken {:.2g} Å outside, and leaves no residue out.",
                        measure.surface.offset)
          : "");
}

void readings(const ProbeResult& result, const PotentialSettings& units) {
  const char* unit = info(units.unit).name;
  const ProbeFigures own = figures_of(result, result.reading, units);
  const auto line = [&](const char* label, const std::string& in, const auto& figure) {
    text(label);
    ImGui::SameLine(em(6.6F));
    text(fmt::format("{} {}", figure(own), in));
    if (result.other) text_on_right("the other: " + figure(figures_of(result, *result.other, units)), kRival);
  };
  line("Potential", unit, [](const ProbeFigures& figures) { return signed_figure(figures.potential); });
  line("Field", fmt::format("MV/cm, or {:.3g} {}/Å", own.field, unit),
       [](const ProbeFigures& figures) { return fmt::format("{:.3g}", figures.field_mv_per_cm); });
  if (result.axis)
    line("Along bond", "MV/cm", [](const ProbeFigures& figures) { return signed_figure(figures.along_mv_per_cm); });
}

void probe_plot(const MeasureContext& page, const ProbeHistory& history) {
  if (history.readings.size() < 2)
    return text("Play dynamics or a trajectory, and its history is plotted here.", kQuiet);
  static const std::array<Segment, 2> kinds{
      {{"field", "Along the bond, or else its size."}, {"potential", "The potential at the probe."}}};
  const bool of_potential = page.state.plots_potential =
      segments(row("History").c_str(), kinds, page.state.plots_potential ? 1 : 0) == 1;
  const auto [times, values, mean] = series_of(history, of_potential, page.settings.field.potential);
  if (!ImPlot::BeginPlot(fmt::format("mean {}###history", signed_figure(mean)).c_str(), {-1, em(10)},
                         ImPlotFlags_NoInputs | ImPlotFlags_NoFrame | ImPlotFlags_NoLegend))
    return;
  ImPlot::SetupAxes(history.by_time ? "time (ps)" : "frame",
                    of_potential ? info(page.settings.field.potential.unit).name : "MV/cm", ImPlotAxisFlags_AutoFit,
                    ImPlotAxisFlags_AutoFit);
  ImPlot::SetNextLineStyle(kAccent);
  ImPlot::PlotLine("reading", times.data(), values.data(), static_cast<int>(times.size()));
  ImPlot::EndPlot();
}

}  // namespace

void add_probe(Settings& settings, MeasureState& state, const Probe& probe) {
  if (std::ranges::count(settings.measure.probes, probe) == 0 && settings.measure.probes.size() < kMostProbes)
    settings.measure.probes.push_back(probe);
  state.probe = static_cast<int>(std::ranges::find(settings.measure.probes, probe) - settings.measure.probes.begin());
}

void probes_page(const MeasureContext& page) {
  pin_rows(page);
  ImGui::Separator();
  probe_list(page);
  if (page.settings.measure.probes.empty()) return text("Click the picture to pin a probe.", kQuiet);
  if (page.settings.measure.probes.size() >= kMostProbes)
    text("No more can be pinned here; the probe command takes more.", kRival);
  const auto& results = page.measures().probes;
  const auto result = std::ranges::find(results, page.settings.measure.probes[page.state.probe], &ProbeResult::probe);
  if (result == results.end()) return;

  ImGui::Separator();
  if (std::isnan(result->reading.potential)) return text("This probe lies outside the map.", kRival);
  const PotentialSettings& units = page.settings.field.potential;
  text(describe_reading(*result, page), kQuiet);
  readings(*result, units);
  const auto number = static_cast<std::size_t>(result - results.begin());
  const std::vector<ProbeHistory>& histories = page.state.probe_log.histories;
  const ProbeHistory* history = number < histories.size() ? &histories[number] : nullptr;
  if (history != nullptr) probe_plot(page, *history);
  if (result->shares.empty())
    return text(page.settings.field.shows_file_map ? "This is read from the file's map, so no residue's share is known."
                                                   : "Only a sum over pairs gives each residue's share.",
                kQuiet);

  text(fmt::format("Each residue's share of the field, along {}:", result->axis ? "the bond" : "the whole field"),
       kQuiet);
  const Table shares = share_table(page.molecule(), {&*result, 1}, units);
  if (const auto clicked = table_view("shares", shares, 4, page.state.chosen_row)) {
    page.requests.highlight =
        page.state.chosen_row.empty()
            ? Highlight{}
            : highlight_of(page.shown.document.molecule(), std::array{ranked_residues(*result)[*clicked]});
  }
  csv_button(page, "Export shares…", "shares", [&] { return share_table(page.molecule(), results, units); });
  if (history == nullptr) return;
  ImGui::SameLine();
  csv_button(page, "Export history…", "history", [&] { return history_table(*history, units); });
}

}  // namespace molvolt::ui
