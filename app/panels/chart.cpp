#include "app/panels/chart.hpp"

#include <fmt/format.h>
#include <implot.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <regex>

#include "app/panels/widgets.hpp"

namespace molvolt::ui {
namespace {

using lab::Style;

// As on every page, the CPU has the rival's colour, and the GPU then has the first of the others.
ImVec4 colour_of(const lab::Chart& chart, std::size_t series) {
  std::vector<ImVec4> colours{kAccent, kRival, kThird, {0.85F, 0.55F, 0.95F, 1}, {0.92F, 0.92F, 0.95F, 1}};
  if (chart.series[0].name.starts_with("CPU")) std::swap(colours[0], colours[1]);
  return colours[series % colours.size()];
}

int with_prefixes(double value, char* text, int size, void* /*unused*/) {
  static const std::regex zeros(R"(\.0+ )");
  const std::string words =
      std::abs(value) < 1e4 ? fmt::format("{:.4g}", value) : std::regex_replace(with_prefix(value), zeros, " ");
  *fmt::format_to_n(text, size - 1, "{}", words).out = 0;
  return static_cast<int>(words.size());
}

// ImPlot's own fit pads linearly, which would take such an axis down to zero.
std::pair<double, double> set_up_log_axis(ImAxis axis, const lab::Chart& chart,
                                          std::vector<double> lab::Series::* values) {
  double least = INFINITY;
  double most = 0;
  for (const lab::Series& series : chart.series) {
    for (const double value : series.*values) {
      if (value > 0) least = std::min(least, value);
      most = std::max(most, value);
    }
  }
  if (most == 0) least = most = 1;
  const double margin = 1.1 * std::pow(most / least, 0.04);
  ImPlot::SetupAxisScale(axis, ImPlotScale_Log10);
  ImPlot::SetupAxisLimits(axis, least / margin, most * margin, ImPlotCond_Always);
  return {least / margin, most * margin};
}

// Powers of ten, and only as many as have room for their labels.
std::vector<double> spaced_powers(const std::pair<double, double>& range, float width) {
  const double low = std::log10(range.first), high = std::log10(range.second);
  const int stride = static_cast<int>(std::ceil((high - low) * em(3.6F) / std::max(width - em(5), em(4))));
  std::vector<double> ticks;
  for (int power = static_cast<int>(std::ceil(low)); power <= high; ++power)
    if (power % stride == 0) ticks.push_back(std::pow(10.0, power));
  return ticks;
}

// Where a logarithmic axis has a few whole values, as block sizes are, its ticks are those.
void set_up_axes(const lab::Chart& chart, float width) {
  ImPlot::SetupAxes(
      chart.x_label.c_str(), chart.y_label.c_str(), chart.log_x ? 0 : ImPlotAxisFlags_AutoFit,
      (chart.log_y ? 0 : ImPlotAxisFlags_AutoFit) | (chart.categories.empty() ? 0 : ImPlotAxisFlags_Invert));
  float legend = 0;
  for (const lab::Series& series : chart.series) legend += ImGui::CalcTextSize(series.name.c_str()).x + em(2);
  const bool has_room = legend < width;
  ImPlot::SetupLegend(ImPlotLocation_South, ImPlotLegendFlags_Outside | ImPlotLegendFlags_NoButtons |
                                                (has_room ? ImPlotLegendFlags_Horizontal : 0));
  std::vector<double> ticks;
  if (chart.log_x) ticks = spaced_powers(set_up_log_axis(ImAxis_X1, chart, &lab::Series::x), width);
  if (chart.log_y) set_up_log_axis(ImAxis_Y1, chart, &lab::Series::y);
  for (const ImAxis axis : {ImAxis_X1, ImAxis_Y1}) ImPlot::SetupAxisFormat(axis, with_prefixes);
  if (chart.series.empty()) return;
  if (const lab::Series& first = chart.series[0];
      chart.log_x && first.style == Style::line && first.x.size() <= 8 &&
      std::ranges::all_of(chart.series, [&](const lab::Series& series) { return series.x.size() <= first.x.size(); }))
    ticks = first.x;
  if (ticks.size() > 1) ImPlot::SetupAxisTicks(ImAxis_X1, ticks.data(), static_cast<int>(ticks.size()));
  std::vector<const char*> labels;
  std::vector<double> places;
  for (const std::string& category : chart.categories) {
    places.push_back(static_cast<double>(labels.size()));
    labels.push_back(category.c_str());
  }
  if (!labels.empty()) ImPlot::SetupAxisTicks(ImAxis_Y1, places.data(), static_cast<int>(labels.size()), labels.data());
}

// Plots an invisible point, so that the axes reach it.
void include(double x, double y) {
  ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, 0, {0, 0, 0, 0}, 0, {0, 0, 0, 0});
  ImPlot::PlotScatter("##reach", &x, &y, 1);
}

void fill(double left, double right, double low, double high, const ImVec4& colour) {
  ImPlot::PushPlotClipRect();
  ImPlot::GetPlotDrawList()->AddRectFilled(ImPlot::PlotToPixels(left, low), ImPlot::PlotToPixels(right, high),
                                           ImGui::GetColorU32(colour));
  ImPlot::PopPlotClipRect();
}

void draw_bars(const lab::Series& series, const ImVec4& colour, std::vector<double>& ends) {
  ImPlot::SetNextLineStyle(colour);
  ImPlot::PlotDummy(series.name.c_str());
  for (std::size_t n = 0; n < series.x.size(); ++n) {
    const auto row = static_cast<double>(n);
    fill(ends[n], ends[n] + series.x[n], row - 0.3, row + 0.3, colour);
    const std::string label =
        series.x[n] < 99.5 ? fmt::format("{:.2g}", series.x[n]) : fmt::format("{:.0f}", series.x[n]);
    if (ImPlot::PlotToPixels(series.x[n], 0).x - ImPlot::PlotToPixels(0, 0).x > ImGui::CalcTextSize(label.c_str()).x) {
      ImPlot::PushStyleColor(ImPlotCol_InlayText, {0, 0, 0, 1});
      ImPlot::PlotText(label.c_str(), ends[n] + series.x[n] / 2, row);
      ImPlot::PopStyleColor();
    }
    ends[n] += series.x[n];
    include(0, row - 0.4);
    include(ends[n], row + 0.4);
  }
}

// Each span is shaded by when it ended, so that successive rounds of work can be told apart.
void draw_spans(const lab::Series& series) {
  if (series.y.empty()) return;
  double height = 1;
  for (const double y : series.y)
    if (y > std::floor(y)) height = std::min(height, y - std::floor(y));
  const double end = std::ranges::max(series.x);
  for (std::size_t n = 0; n < series.y.size(); ++n)
    fill(series.x[2 * n], series.x[2 * n + 1], series.y[n], series.y[n] + height,
         ImPlot::SampleColormap(
             0.35F + 0.65F * static_cast<float>(std::clamp(series.x[2 * n + 1] / std::max(end, 1e-9), 0.0, 1.0)),
             ImPlotColormap_Viridis));
  include(0, 0);
  include(end, std::ranges::max(series.y) + height);
}

void draw_series(const lab::Series& series, const ImVec4& colour, std::vector<double>& bar_ends) {
  if (series.style == Style::bars) return draw_bars(series, colour, bar_ends);
  if (series.style == Style::spans) return draw_spans(series);
  const auto count = static_cast<int>(series.y.size());
  ImPlot::SetNextLineStyle(colour, em(series.style == Style::model ? 0.07F : 0.22F));
  if (series.style != Style::model)
    ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, em(series.style == Style::points ? 0.28F : 0.2F), colour, 0,
                               colour);
  if (series.style != Style::points)
    return ImPlot::PlotLine(series.name.c_str(), series.x.data(), series.y.data(), count);
  ImPlot::PlotScatter(series.name.c_str(), series.x.data(), series.y.data(), count);
  for (int n = 0; n < count; ++n) {  // above or below, away from the nearest other point
    float side = 1;
    const ImVec2 here = ImPlot::PlotToPixels(series.x[n], series.y[n]);
    for (int other = 0; other < count; ++other) {
      const ImVec2 there = ImPlot::PlotToPixels(series.x[other], series.y[other]);
      if (std::abs(there.x - here.x) < em(4) && there.y > here.y && there.y < here.y + em(2)) side = -1;
    }
    ImPlot::PlotText(series.labels[n].c_str(), series.x[n], series.y[n], {0, side * em(0.85F)});
  }
}

}  // namespace

void draw_charts(std::span<const lab::Chart> charts) {
  const ImVec2 room = ImGui::GetContentRegionAvail();
  ImPlot::PushStyleVar(ImPlotStyleVar_FitPadding, ImVec2{0.04F, 0.1F});
  ImPlot::PushStyleVar(ImPlotStyleVar_PlotPadding, ImVec2{em(0.7F), em(0.5F)});
  ImPlot::PushStyleVar(ImPlotStyleVar_LabelPadding, ImVec2{em(0.5F), em(0.3F)});
  ImPlot::PushStyleVar(ImPlotStyleVar_LegendSpacing, ImVec2{em(0.8F), 0});
  for (const lab::Chart& chart : charts) {
    const float width = room.x / static_cast<float>(charts.size());
    if (&chart != charts.data()) ImGui::SameLine(0, 0);
    if (!ImPlot::BeginPlot(chart.title.c_str(), {width, std::max(room.y, em(12))},
                           ImPlotFlags_NoInputs | ImPlotFlags_NoFrame))
      continue;
    set_up_axes(chart, width);
    std::vector<double> bar_ends(chart.categories.size());
    for (std::size_t n = 0; n < chart.series.size(); ++n) draw_series(chart.series[n], colour_of(chart, n), bar_ends);
    if (!chart.log_y && !chart.series.empty() && !chart.series[0].x.empty()) include(chart.series[0].x[0], 0);
    ImPlot::EndPlot();
  }
  ImPlot::PopStyleVar(4);
}

}  // namespace molvolt::ui
