#include <fmt/format.h>
#include <implot.h>

#include <algorithm>
#include <numeric>

#include "app/panels/measure_pages.hpp"
#include "app/panels/table_view.hpp"
#include "app/panels/widgets.hpp"
#include "compute/core/limits.hpp"
#include "engine/output/ph_text.hpp"
#include "engine/output/pka_tables.hpp"

namespace molvolt::ui {
namespace {

void offer_titration(const MeasureContext& page, std::optional<double> ph) {
  if (page.state.ph.is_titrating) {
    text("Solving for each ionisable group…", kQuiet);
    page.requests.stop_titrating = button("Stop", -FLT_MIN, "Leave the molecule as it is.");
    return;
  }
  text(ph ? fmt::format("The molecule has the scene's states for pH {:g}. The slider needs its pKa values.", *ph)
          : "The molecule is in its standard states. Once its pKa values are known, a slider titrates it.",
       kQuiet);
  if (!page.molecule().report) text("That replaces the file's charges with Amber's.", kRival);
  if (button("Compute pKa values", -FLT_MIN, "By Poisson–Boltzmann and Monte Carlo, in 0.15 mol/L of salt."))
    page.requests.ph.emplace(ph.value_or(kNeutralPh));
}

// Returns the pH on show.
double slider_rows(const MeasureContext& page, const PreparationSettings& preparation) {
  PhState& state = page.state.ph;
  const double before = state.dragged.value_or(preparation.ph.value_or(kNeutralPh));
  double ph = before;
  slider("pH", ph, {kPhBounds.least, kPhBounds.most, "%.1f"},
         "The charges follow as it is dragged. When it is let go, hydrogens are added and removed.");
  if (ph != before) state.dragged = ph;
  if (ImGui::IsItemDeactivated() && state.dragged) page.requests.ph.emplace(ph);

  if (!state.dragged) state.mean_charges = preparation.mean_charges;
  const bool had_means = state.mean_charges;
  checkbox("Mean charges", state.mean_charges, "The average over all states, in place of the most likely one.");
  if (state.mean_charges != had_means) page.requests.ph.emplace(state.dragged = ph);
  ImGui::SameLine();
  checkbox("Mark changes", state.marks_changes,
           "Ring the groups that have gained or lost a proton, against the standard states.");
  ImGui::SameLine();
  if (button("Standard", -FLT_MIN, "Go back to the standard states, with no pH.")) page.requests.ph.emplace();
  return ph;
}

void plot_curve(const Structure& molecule, const Titration& titration, int chosen, double ph) {
  constexpr int kPoints = 141;
  const SiteTitration* site = chosen >= 0 && chosen < std::ssize(titration.sites) ? &titration.sites[chosen] : nullptr;
  const auto charge_at = [&](double at) {
    return site != nullptr ? site->group.charge_with(false) + site->curve.protonation(at) : titration.net_charge(at);
  };
  std::array<double, kPoints> phs{}, charges{};
  for (int n = 0; n < kPoints; ++n) charges[n] = charge_at(phs[n] = kPhBounds.most * n / (kPoints - 1));
  const std::string title =
      site != nullptr ? fmt::format("{}, pKa {:.1f}", name_of(molecule, site->group), site->pka) : "Net charge";
  if (!ImPlot::BeginPlot((title + "###titration").c_str(), {-1, em(11)},
                         ImPlotFlags_NoInputs | ImPlotFlags_NoFrame | ImPlotFlags_NoLegend))
    return;
  const double margin = 0.06 * std::max(charges.front() - charges.back(), 1.0);
  ImPlot::SetupAxes("pH", "charge (e)");
  ImPlot::SetupAxesLimits(kPhBounds.least, kPhBounds.most,
                          site != nullptr ? site->group.charge_with(false) - margin : charges.back() - margin,
                          site != nullptr ? site->group.charge_with(true) + margin : charges.front() + margin,
                          ImPlotCond_Always);
  ImPlot::SetNextLineStyle(kAccent, 2);
  ImPlot::PlotLine("charge", phs.data(), charges.data(), kPoints);
  const double now = charge_at(ph);
  ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, em(0.28F), kRival, 0, kRival);
  ImPlot::PlotScatter("now", &ph, &now, 1);
  ImPlot::EndPlot();
}

void site_rows(const MeasureContext& page, const Titration& titration, double ph) {
  const Table table = site_table(page.molecule(), titration, ph);
  std::vector<int> order(table.rows.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{},
                           [&](int row) { return std::abs(std::get<double>(table.rows[row][2])); });
  Table sorted{table.columns};
  sorted.columns[1].name = "pKa";
  for (const int row : order) sorted.rows.push_back(table.rows[row]);

  PhState& state = page.state.ph;
  std::string chosen =
      state.site >= 0 && state.site < std::ssize(order) ? std::get<std::string>(table.rows[state.site][0]) : "";
  if (const auto row = table_view("sites", sorted, 4, chosen, 7)) {
    state.site = chosen.empty() ? -1 : order[*row];
    page.state.picked = -1;
    page.requests.highlight = chosen.empty() ? Highlight{}
                                             : highlight_of(page.shown.document.molecule(),
                                                            std::array{titration.sites[state.site].group.residue});
  }
  csv_button(page, "Export pKa values…", "pka", [&] { return Table(table); });
  ImGui::SameLine();
  csv_button(page, "Export curves…", "titration", [&] { return curve_table(titration, &page.molecule()); });
}

}  // namespace

void ph_page(const MeasureContext& page) {
  const Entry& entry = page.shown.document.first();
  if (page.molecule().atoms.empty() || entry.input.is_handed_over())
    return text("This needs a structure from a file.", kQuiet);
  if (!entry.titration || !entry.input.preparation.ph) return offer_titration(page, entry.input.preparation.ph);
  const Titration& titration = *entry.titration;
  const double ph = slider_rows(page, entry.input.preparation);
  const std::optional<double> pi = isoelectric_point([&](double at) { return titration.net_charge(at); });
  text(fmt::format("Mean net charge {:+.1f} e", titration.net_charge(ph)));
  if (pi) text_on_right(fmt::format("isoelectric at pH {:.1f}", *pi), kAccent);
  plot_curve(page.molecule(), titration, page.state.ph.site, ph);
  text("Click a residue or a row for its curve. Hover here for the errors.", kQuiet);
  tooltip(kPkaCaveat);
  site_rows(page, titration, ph);
}

}  // namespace molvolt::ui
