#include <fmt/format.h>
#include <implot.h>

#include <algorithm>
#include <vector>

#include "app/panels/panels.hpp"
#include "app/panels/widgets.hpp"
#include "compute/bench/results.hpp"
#include "compute/field/accuracy.hpp"

namespace molvolt::ui {
namespace {

void bar(const std::string& name, std::optional<double> seconds, double longest, const ImVec4& colour, bool estimated) {
  text(name, colour);
  ImGui::SameLine(em(5.2F));
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float full = ImGui::GetContentRegionAvail().x - em(4.8F);
  if (seconds) {
    const float width = std::max(em(0.15F), full * static_cast<float>(*seconds / longest));
    ImGui::GetWindowDrawList()->AddRectFilled({corner.x, corner.y + em(0.1F)}, {corner.x + width, corner.y + em(0.95F)},
                                              ImGui::GetColorU32(colour), em(0.12F));
  }
  ImGui::Dummy({full, em(1)});
  text_on_right(seconds ? (estimated ? "≈ " : "") + duration(*seconds) : "…", colour);
}

void race_bars(const char* title, const char* help, const Race& race, const Names& names, bool estimated,
               bool verified = true) {
  const std::optional<double> own = verified ? race.own.latest() : std::nullopt;
  const std::optional<double> rival = race.rival.latest();
  ImGui::PushFont(nullptr, ImGui::GetStyle().FontSizeBase * 1.15F);
  text(title);
  tooltip(help);
  if (own && rival) {
    const double ratio = std::max(*rival / *own, *own / *rival);
    text_on_right(fmt::format("{}{:.{}f}× {}", estimated ? "≈ " : "", ratio, ratio < 20 ? 1 : 0,
                              *own <= *rival ? "faster" : "slower"),
                  kAccent);
  }
  ImGui::PopFont();
  const double longest = std::max(own.value_or(0), rival.value_or(0));
  bar(names.own, own, longest, kAccent, false);
  bar(names.rival, rival, longest, kRival, estimated);
}

// Each device has its own axis, from zero, so that a change in the faster one can be seen.
void history_plot(const char* id, const Race& race) {
  constexpr double kSecondsShown = 11;
  if (race.own.samples().empty() ||
      !ImPlot::BeginPlot(id, {-1, em(5.6F)}, ImPlotFlags_CanvasOnly | ImPlotFlags_NoInputs | ImPlotFlags_NoFrame))
    return;
  const double now =
      std::max(race.own.samples().back().time, race.rival.samples().empty() ? 0 : race.rival.samples().back().time);
  struct Line {
    const History& history;
    ImAxis axis;
    ImVec4 colour;
    double headroom;
    std::vector<double> times, seconds;
  };
  std::array<Line, 2> lines{{{race.own, ImAxis_Y1, kAccent, 1.6}, {race.rival, ImAxis_Y2, kRival, 1.15}}};
  ImPlot::SetupAxisLimits(ImAxis_X1, -kSecondsShown, 0, ImPlotCond_Always);
  ImPlot::SetupAxisFormat(ImAxis_X1, "%g s");
  ImPlot::SetupAxisTicks(ImAxis_X1, 1 - kSecondsShown, -2, 3);
  for (Line& line : lines) {
    const std::vector<History::Sample>& samples = line.history.samples();
    for (std::size_t n = 0; n < samples.size(); ++n) {
      if (n + 1 < samples.size() && samples[n + 1].time < now - kSecondsShown) continue;
      line.times.push_back(samples[n].time - now);
      line.seconds.push_back(samples[n].median);
    }
    if (samples.empty()) continue;
    line.times.push_back(0);
    line.seconds.push_back(line.seconds.back());
    ImPlot::PushStyleColor(ImPlotCol_AxisText, line.colour);
    ImPlot::SetupAxis(line.axis, nullptr, line.axis == ImAxis_Y2 ? ImPlotAxisFlags_AuxDefault : ImPlotAxisFlags_None);
    ImPlot::PopStyleColor();
    const double highest = std::ranges::max(line.seconds);
    const std::string top = duration(highest);
    ImPlot::SetupAxisTicks(line.axis, std::array{0.0, highest}.data(), 2, std::array{"0", top.c_str()}.data());
    ImPlot::SetupAxisLimits(line.axis, 0, line.headroom * highest, ImPlotCond_Always);
  }
  for (const Line& line : lines) {
    if (line.times.empty()) continue;
    ImPlot::SetAxes(ImAxis_X1, line.axis);
    ImPlot::SetNextLineStyle(line.colour, em(0.11F));
    ImPlot::PlotStairs(line.axis == ImAxis_Y1 ? "own" : "rival", line.times.data(), line.seconds.data(),
                       static_cast<int>(line.times.size()));
  }
  ImPlot::EndPlot();
}

void figure(const char* label, const std::string& value, const std::string& help) {
  text(label, kQuiet);
  tooltip(help);
  text_on_right(value, ImGui::GetStyleColorVec4(ImGuiCol_Text));
}

std::string error_text(const std::optional<double>& error) { return error ? fmt::format("{:.1e}", *error) : "…"; }

bool is_wrong(const LiveStatus& status, double accuracy) {
  return molvolt::is_wrong(status.kernel.error, lab::live_error_bound(status.method == Method::direct, accuracy));
}

bool is_verified(const LiveStatus& status, double accuracy) {
  return status.kernel.checked && !is_wrong(status, accuracy);
}

void rate_figures(const LiveStatus& status, bool on_card) {
  const std::optional<double> seconds = is_verified(status, 0) ? status.kernel.own.latest() : std::nullopt;
  const auto [rate, share] =
      seconds ? lab::throughput_of(status.evaluations, *seconds, status.ceiling) : lab::Throughput{};
  figure("Evaluations a second", rate > 0 ? with_prefix(rate) : "…", "An evaluation is one atom at one grid point.");
  if (!status.ceiling || !on_card) return;
  figure(
      "Share of the ceiling", rate > 0 ? fmt::format("{:.0f} %", 100 * share) : "…",
      fmt::format("This card's special-function units were measured at {} roots a second. A kernel gets past that by "
                  "taking some roots on other units, or by needing fewer.",
                  with_prefix(*status.ceiling)));
}

void sum_section(const LiveStatus& status, const Names& names, bool on_card, double accuracy) {
  const bool estimated = status.rival_share < 1;
  kernel_race(status, names, accuracy);
  if (estimated && status.kernel.rival.latest())
    text(fmt::format("≈ estimated from {:.2g} % of the grid", 100 * status.rival_share), kQuiet);
  if (!is_wrong(status, accuracy)) history_plot("##kernel", status.kernel);
  if (status.method == Method::direct) rate_figures(status, on_card);
  ImGui::Separator();
  race_bars(
      "Whole update",
      "From new positions to a finished mesh: the sum, marching cubes, and writing the buffers that OpenGL draws from.",
      status.update, names, estimated, is_verified(status, accuracy));
}

const char* name_of_accelerator(Backend backend) { return backend == Backend::cuda ? "GPU" : "OpenGL"; }

void name_summing_devices(const LiveStatus& status, Backend backend, const RaceDevices& devices) {
  const bool direct = status.method != Method::multilevel;
  if (!direct && devices.sums_directly) {
    text("The multilevel sum is in use.");
    tooltip("The kernels are the direct sum's. Choosing one, or its settings, goes over to that.");
  }
  if (backend != Backend::cpu) {
    text(fmt::format("{}: {}", name_of_accelerator(backend), devices.device), kAccent);
    text(fmt::format("CPU: {}, {}", direct ? fmt::format("{} kernel", status.rival_kernel->name) : "multilevel",
                     devices.cpu_resources),
         kRival);
  } else if (!direct) {
    text(fmt::format("It is compared with the direct sum, both on the CPU: {}.", devices.cpu_resources), kQuiet);
  } else if (devices.has_gpu) {
    text(fmt::format("Two CPU kernels are compared: {}.", devices.cpu_resources), kQuiet);
  } else {
    text(fmt::format("No GPU is in use ({}), so two CPU kernels are compared: {}.", devices.why_no_gpu,
                     devices.cpu_resources),
         kQuiet);
  }
}

void solver_section(const LiveStatus& status, const RaceDevices& devices) {
  const char* help =
      "From atoms to the finished map: the surface, the equation and its solution, on the device's own "
      "clock. While atoms move, each solve starts from the last.";
  if (devices.races_pb) {
    race_bars("Solver alone", help, status.kernel, {"GPU", "CPU"}, false);
    figure("Error against converged", error_text(status.kernel.error),
           "The relative L2 distance outside the molecule from the CPU's fully converged solution on the same grid.");
  } else {
    const std::optional<double> seconds = status.kernel.own.latest();
    figure("Solver alone", seconds ? duration(*seconds) : "…", help);
  }
  history_plot("##solver", status.kernel);
  if (const std::optional<PbReport>& pb = status.solved.pb) {
    figure("Iterations", std::to_string(status.solved.iterations),
           "Of conjugate gradients, each with one multigrid cycle.");
    if (pb->newton_steps > 0) figure("Newton steps", std::to_string(pb->newton_steps), "Of the nonlinear equation.");
    figure("Nodes", with_prefix(static_cast<double>(pb->nodes)),
           "Of the solver's own grid, which is the map's over the molecule and widens from there into the far field.");
  }
  if (!devices.races_pb) return;
  ImGui::Separator();
  race_bars("Whole update",
            "From new positions to a finished mesh: the solve, marching cubes, and writing OpenGL's buffers.",
            status.update, {"GPU", "CPU"}, false);
}

void step_section(const Race& step, const Names& names) {
  race_bars("Dynamics step", "Forces, integration and constraints, for one time step.", step, names, false);
  history_plot("##step", step);
  const std::optional<double> seconds = step.own.latest();
  figure("Steps a second, alone", seconds ? with_prefix(1 / *seconds) : "…", "If the device did nothing else.");
  figure("Force error against float64", error_text(step.error),
         fmt::format("The relative L2 error of the forces. It and the CPU's time are measured for up to {} atoms.",
                     with_separators(kMaxComparedAtoms)));
}

}  // namespace

void kernel_race(const LiveStatus& status, const Names& names, double accuracy) {
  const bool estimated = status.rival_share < 1;
  race_bars(
      status.method == Method::direct ? "Kernel alone" : "Sum alone",
      "From charges to the potential at every grid point, on the device's own clock. The median of the last few maps.",
      status.kernel, names, estimated, is_verified(status, accuracy));
  figure("Error against float64", error_text(status.kernel.error),
         "The relative L2 error of this map, on 1,000 points at least 1 Å from every atom.");
  if (is_wrong(status, accuracy)) text("This map is wrong, so its time is not shown.", kWarning);
}

std::string timing_line(const LiveStatus& status, Backend backend, double accuracy, const RaceDevices& devices) {
  const std::optional<double> own = status.kernel.own.latest(), rival = status.kernel.rival.latest();
  if (!own || !(devices.solves_pb || (devices.sums_directly && is_verified(status, accuracy)))) return "";
  std::string line = fmt::format("{}: {}",
                                 devices.solves_pb                     ? "Solver"
                                 : status.method == Method::multilevel ? "Multilevel sum"
                                                                       : devices.kernel + " kernel",
                                 duration(*own));
  if (!rival || backend == Backend::cpu) return line;
  return fmt::format("{}, against {}{} on the CPU", line, status.rival_share < 1 ? "about " : "", duration(*rival));
}

void timing_panel(const LiveStatus& status, Backend backend, double accuracy, const RaceDevices& devices) {
  if (!section("Timing") || status.rival_kernel == nullptr) return;
  const bool direct = status.method != Method::multilevel;
  if (devices.solves_pb) {
    if (devices.has_gpu) text("GPU: " + devices.device, kAccent);
    text(devices.has_gpu ? "CPU: " + devices.cpu_resources
                         : fmt::format("No GPU is in use ({}). CPU: {}.", devices.why_no_gpu, devices.cpu_resources),
         devices.has_gpu ? kRival : kQuiet);
  } else {
    name_summing_devices(status, backend, devices);
  }
  ImGui::Separator();
  if (devices.solves_pb) solver_section(status, devices);
  if (devices.sums_directly)
    sum_section(status,
                backend != Backend::cpu ? Names{name_of_accelerator(backend), "CPU"}
                : direct                ? Names{devices.kernel, status.rival_kernel->name}
                                        : Names{"multilevel", "direct"},
                backend == Backend::cuda, accuracy);
  if (status.step.own.samples().empty()) return;
  ImGui::Separator();
  step_section(status.step, devices.has_gpu ? Names{"GPU", "CPU"} : Names{"float32", "float64"});
}

}  // namespace molvolt::ui
