#include <fmt/format.h>
#include <implot.h>

#include <algorithm>
#include <vector>

#include "app/panels/panels.hpp"
#include "app/panels/widgets.hpp"

namespace molvolt::ui {
namespace {

void transport_buttons(Transport& transport) {
  const float width = (ImGui::GetContentRegionAvail().x - 3 * ImGui::GetStyle().ItemSpacing.x) / 4;
  ImGui::PushStyleColor(ImGuiCol_Button, ImGui::GetStyleColorVec4(ImGuiCol_ButtonActive));
  if (button(transport.playing ? "Pause###play" : "Play###play", width,
             "Set the atoms moving, or stop them (Space). The field follows."))
    transport.playing = !transport.playing;
  ImGui::PopStyleColor();
  ImGui::SameLine();
  if (button("Step", width, "Pause, and take one time step.")) {
    transport.playing = false;
    ++transport.steps;
  }
  ImGui::SameLine();
  if (button("Reset", width, "Go back to the positions that the run started from.")) {
    transport.playing = false;
    ++transport.resets;
  }
  ImGui::SameLine();
  if (button("Minimise", width, "Relax clashes by going downhill in energy. Do this first if a run blows up."))
    ++transport.minimisations;
}

void energy_plot(const std::vector<Observation>& history) {
  if (!ImPlot::BeginPlot("##energy", {-1, em(7.6F)}, ImPlotFlags_NoInputs | ImPlotFlags_NoFrame)) return;
  ImPlot::SetupAxes(nullptr, "kcal/mol", ImPlotAxisFlags_AutoFit, ImPlotAxisFlags_AutoFit);
  ImPlot::SetupAxisFormat(ImAxis_X1, "%g ps");
  ImPlot::SetupLegend(ImPlotLocation_North,
                      ImPlotLegendFlags_Horizontal | ImPlotLegendFlags_Outside | ImPlotLegendFlags_NoButtons);
  const auto plot = [&](const char* name, const ImVec4& colour, auto energy) {
    std::vector<double> times(history.size());
    std::vector<double> values(history.size());
    std::ranges::transform(history, times.begin(), &Observation::time);
    std::ranges::transform(history, values.begin(), energy);
    ImPlot::SetNextLineStyle(colour);
    ImPlot::PlotLine(name, times.data(), values.data(), static_cast<int>(history.size()));
  };
  plot("total", {0.92F, 0.92F, 0.95F, 1}, &Observation::total);
  plot("potential", kThird, &Observation::potential);
  ImPlot::EndPlot();
}

}  // namespace

void dynamics_panel(Settings& settings, const Structure& structure, const LiveStatus& status) {
  if (!section("Dynamics")) return;
  DynamicsSettings& dynamics = settings.dynamics;
  const auto obstacle = dynamics_obstacle(structure, dynamics.solvent);
  ImGui::BeginDisabled(obstacle.has_value());
  transport_buttons(settings.transport);
  ImGui::EndDisabled();
  if (obstacle)
    text(structure.topology ? "No dynamics: " + *obstacle + "." : "No dynamics: the file has no force field.", kQuiet);
  if (!obstacle && structure.uncharged > 0)
    text("Green atoms have no force field: they stay put, and exert no force.", kQuiet);
  if (dynamics_obstacle(structure, Solvent::vacuum)) return;

  choose("Solvent", kSolvents, dynamics.solvent);
  choose("Thermostat", kThermostats, dynamics.thermostat);
  ImGui::BeginDisabled(dynamics.thermostat == Thermostat::none);
  slider("Temperature", dynamics.temperature, {0, 1000, "%.0f K"}, "The thermostat's target.");
  ImGui::EndDisabled();
  if (status.energies.empty()) return;
  const Observation& now = status.energies.back();
  text(fmt::format("{:.{}f} ps, step {}", now.time, now.time < 1 ? 3 : 1, with_separators(now.step)), kQuiet);
  text_on_right(fmt::format("{:.0f} K now", now.temperature), kQuiet);
  if (status.energies.size() > 1) energy_plot(status.energies);
}

}  // namespace molvolt::ui
