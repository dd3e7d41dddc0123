#include <fmt/format.h>
#include <implot.h>

#include <algorithm>
#include <vector>

#include "app/panels/panels.hpp"
#include "app/panels/widgets.hpp"

namespace molvolt::ui {
namespace {

void run_buttons(RunControls& controls) {
  const float width = (ImGui::GetContentRegionAvail().x - 3 * ImGui::GetStyle().ItemSpacing.x) / 4;
  ImGui::PushStyleColor(ImGuiCol_Button, ImGui::GetStyleColorVec4(ImGuiCol_ButtonActive));
  if (button(controls.playing ? "Pause###play" : "Play###play", width,
             "Set the atoms moving, or stop them (Space). The field follows."))
    controls.playing = !controls.playing;
  ImGui::PopStyleColor();
  ImGui::SameLine();
  if (button("Step", width, "Pause, and take one time step.")) {
    controls.playing = false;
    ++controls.steps;
  }
  ImGui::SameLine();
  if (button("Reset", width, "Go back to the positions that the run started from.")) {
    controls.playing = false;
    ++controls.resets;
  }
  ImGui::SameLine();
  if (button("Minimise", width, "Relax clashes by going downhill in energy. Do this first if a run blows up."))
    ++controls.minimisations;
}

// A Plot is one quantity of a run that can be drawn against time.
struct Plot {
  const char *name, *help, *unit;
  double Observation::* value;
};

constexpr std::array<Plot, 4> kPlots{{
    {"energy", "Potential and total, without the spring's and the field's.", "kcal/mol", &Observation::potential},
    {"temperature", "From the kinetic energy.", "K", &Observation::temperature},
    {"RMSD", "Of the Cα and C4′ atoms from where they started, after superposition.", "Å", &Observation::rmsd},
    {"density", "Of the periodic box.", "g/cm³", &Observation::density},
}};

void run_plot(const std::vector<Observation>& history, const Observation& shown) {
  std::vector<Segment> names;
  for (const Plot& plot : std::span(kPlots).first(shown.density > 0 ? 4 : 3)) names.push_back({plot.name, plot.help});
  const int chosen = ImGui::GetStateStorage()->GetInt(ImGui::GetID("plotted"));
  const int now = segments("plot", names, std::min(chosen, static_cast<int>(names.size()) - 1));
  ImGui::GetStateStorage()->SetInt(ImGui::GetID("plotted"), now);
  if (!ImPlot::BeginPlot("##history", {-1, em(6.4F)},
                         ImPlotFlags_NoInputs | ImPlotFlags_NoFrame | (now == 0 ? 0 : ImPlotFlags_NoLegend)))
    return;
  ImPlot::SetupAxes(nullptr, kPlots[now].unit, ImPlotAxisFlags_AutoFit, ImPlotAxisFlags_AutoFit);
  ImPlot::SetupAxisFormat(ImAxis_X1, "%g ps");
  if (const double span = history.back().time - history.front().time; span > 0) {
    // A few round ticks; ImPlot's own are so many that their labels touch.
    const double decade = std::pow(10, std::floor(std::log10(span / 2)));
    const double step = decade * (span >= 10 * decade ? 5 : span >= 4 * decade ? 2 : 1);
    const double last = history.back().time - 0.1 * span;  // a label at the very end would be cut off
    std::vector<double> ticks;
    for (auto n = std::llround(std::ceil(history.front().time / step)); step * static_cast<double>(n) <= last; ++n)
      ticks.push_back(step * static_cast<double>(n));
    ImPlot::SetupAxisTicks(ImAxis_X1, ticks.data(), static_cast<int>(ticks.size()));
  }
  ImPlot::SetupLegend(ImPlotLocation_East, ImPlotLegendFlags_Horizontal | ImPlotLegendFlags_NoButtons);
  const auto line = [&](const char* name, const ImVec4& colour, auto value) {
    std::vector<double> times(history.size());
    std::vector<double> values(history.size());
    std::ranges::transform(history, times.begin(), &Observation::time);
    std::ranges::transform(history, values.begin(), value);
    ImPlot::SetNextLineStyle(colour);
    ImPlot::PlotLine(name, times.data(), values.data(), static_cast<int>(history.size()));
  };
  if (now == 0) line("total", {0.92F, 0.92F, 0.95F, 1}, &Observation::total);
  line("potential", kThird, kPlots[now].value);
  ImPlot::SetNextLineStyle(kRival);
  if (&shown != &history.back()) ImPlot::PlotInfLines("##shown", &shown.time, 1);
  ImPlot::PushStyleColor(ImPlotCol_LegendBg, ImPlot::GetStyle().Colors[ImPlotCol_PlotBg]);  // a line may pass under it
  ImPlot::EndPlot();
  ImPlot::PopStyleColor();
}

void run_rows(RunControls& controls, const LiveStatus& status) {
  if (status.energies.empty()) return;
  const Observation& now = *(status.energies.end() - 1 - std::min(controls.rewind, status.rewindable));
  text(fmt::format("{:.{}f} ps, step {}", now.time, now.time < 1 ? 3 : 1, with_separators(now.step)), kQuiet);
  text_on_right(fmt::format("{:.0f} K now", now.temperature), kQuiet);
  if (status.rewindable == 0) return;
  int place = -controls.rewind;
  if (slider("Rewind", place, {static_cast<double>(-status.rewindable), 0, "%.0f pictures"},
             "Go back through the run's recent pictures. Play goes on from there.")) {
    controls.playing = false;
    controls.rewind = -place;
  }
  run_plot(status.energies, now);
}

void solvent_row(DynamicsSettings& dynamics, const Structure& structure) {
  const bool periodic = usual_solvent(structure) == Solvent::pme;
  std::vector<Segment> choices;
  choices.reserve(kSolvents.size());
  for (const auto& solvent : kSolvents)
    choices.push_back({solvent.name, solvent.explanation,
                       solvent.value == Solvent::pme || !periodic || structure.is_solvated || structure.solvent == 0});
  if (!periodic)
    choices.back() = {"add water", "Put the molecule in a periodic box of water, with the ions that make it neutral."};
  dynamics.solvent =
      static_cast<Solvent>(segments(row("Solvent").c_str(), choices, static_cast<int>(dynamics.solvent)));
}

void more_rows(DynamicsSettings& dynamics) {
  constexpr const char* kTitle = "Field, pressure and time step";
  const bool open = ImGui::TreeNodeEx(kTitle, ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_FramePadding);
  name_control(kTitle);
  if (!open) return;
  const std::array labels{"Field along x", "Field along y", "Field along z"};
  for (int axis = 0; axis < 3; ++axis)
    slider(labels[axis], dynamics.field_mv_per_cm[axis], {-50, 50, "%+.0f MV/cm"},
           "A uniform field that pushes the atoms. The map does not include it.");
  choose("Thermostat", kThermostats, dynamics.thermostat);
  if (dynamics.solvent == Solvent::obc2)
    slider("Implicit salt", dynamics.gb_salt_molar, {0, 1, "%.2f mol/L"},
           "It screens the forces. A change starts the run again.");
  if (dynamics.solvent == Solvent::pme) {
    bool held = dynamics.pressure_bar > 0;
    checkbox("Hold the pressure", held,
             "Let the box's volume change, at 1 bar. This needs the thermostat, and no pinned atoms.");
    if (held != (dynamics.pressure_bar > 0)) hold_pressure(dynamics, held);
  }
  bool heavy = dynamics.heavy_hydrogens;
  checkbox("Heavy hydrogens, 4 fs", heavy,
           "Move mass to the hydrogens, and take steps twice as long. A change starts the run again.");
  if (heavy != dynamics.heavy_hydrogens) set_heavy_hydrogens(dynamics, heavy);
}

}  // namespace

std::optional<WaterModel> dynamics_panel(MotionSettings& motion, Controls& controls, const Document& document,
                                         const LiveStatus& status) {
  if (!section("Dynamics")) return std::nullopt;
  const Structure& structure = *document.molecule();
  DynamicsSettings& dynamics = motion.dynamics;
  const auto obstacle = dynamics_obstacle(structure, dynamics);
  ImGui::BeginDisabled(obstacle.has_value());
  run_buttons(controls.run);
  ImGui::EndDisabled();
  if (obstacle)
    text(structure.topology ? "No dynamics: " + *obstacle + "." : "No dynamics: the file has no force field.", kQuiet);
  if (!obstacle && structure.uncharged > 0)
    text("Green atoms have no force field: they stay put, and exert no force.", kQuiet);
  if (!obstacle && structure.report && structure.report->restrained_metals > 0)
    text("Metal centres have no parameters, so restraints keep their shape.", kQuiet);
  if (force_field_obstacle(structure)) return std::nullopt;

  solvent_row(dynamics, structure);
  const WaterModel old_water = document.input().solvation.value_or(Solvation{}).water;
  WaterModel water = old_water;
  if (structure.is_solvated) choose_among("water", kWaterModels, water);
  ImGui::BeginDisabled(dynamics.thermostat == Thermostat::none);
  slider("Temperature", dynamics.temperature, {0, 1000, "%.0f K"}, "The thermostat's target.");
  ImGui::EndDisabled();
  choose_among("tool", kTools, controls.tool);
  if (!motion.pinned.empty() && button(fmt::format("Release the {} pinned###unpin", motion.pinned.size()).c_str(),
                                       -FLT_MIN, "Let every atom move again."))
    motion.pinned.clear();
  more_rows(dynamics);
  run_rows(controls.run, status);
  return water != old_water ? std::optional(water) : std::nullopt;
}

}  // namespace molvolt::ui
