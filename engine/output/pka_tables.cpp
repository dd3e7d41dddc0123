#include "engine/output/pka_tables.hpp"

#include <algorithm>
#include <cmath>

#include "compute/core/limits.hpp"
#include "engine/output/ph_text.hpp"

namespace molvolt {
namespace {

constexpr std::array kCauses{&PkaCauses::desolvation, &PkaCauses::background, &PkaCauses::hydrogen_bonds,
                             &PkaCauses::other_sites};

}  // namespace

void MeanTitration::add(const Titration& titration) {
  if (frames_++ == 0) total_ = titration;
  sums_.resize(titration.sites.size());
  for (std::size_t n = 0; n < sums_.size(); ++n) {
    const SiteTitration& site = titration.sites[n];
    sums_[n].pka.add(site.pka);
    for (int point = 0; point < TitrationCurve::kPoints; ++point) {
      sums_[n].with[point] += 1 / (1 + std::pow(10, -site.curve.odds[point]));
      sums_[n].without[point] += 1 / (1 + std::pow(10, site.curve.odds[point]));
    }
    SiteTitration& mean = total_.sites[n];
    for (double PkaCauses::* cause : kCauses) mean.causes.*cause += (site.causes.*cause - mean.causes.*cause) / frames_;
    for (const auto& [name, value] : site.terms) mean.terms[name] += (value - mean.terms[name]) / frames_;
  }
  for (const auto& [first, second, coupling] : titration.coupled) couplings_[{first, second}].add(coupling);
  if (frames_ > 1) total_.report.add(titration.report);
}

// Two sites count as coupled if they are so in half the frames.
Titration MeanTitration::mean() const {
  Titration mean = total_;
  for (std::size_t n = 0; n < sums_.size(); ++n) {
    mean.sites[n].pka = sums_[n].pka.mean;
    for (int point = 0; point < TitrationCurve::kPoints; ++point)
      mean.sites[n].curve.odds[point] = std::log10(sums_[n].with[point] / sums_[n].without[point]);
  }
  mean.coupled.clear();
  for (const auto& [pair, coupling] : couplings_)
    if (2 * coupling.count >= frames_) mean.coupled.push_back({pair.first, pair.second, coupling.mean});
  std::ranges::stable_sort(mean.coupled, std::greater{}, &CoupledSites::coupling);
  return mean;
}

std::vector<double> MeanTitration::deviations() const {
  std::vector<double> all(sums_.size());
  std::ranges::transform(sums_, all.begin(), [](const Sums& sums) { return sums.pka.deviation(); });
  return all;
}

Table site_table(const Structure& structure, const Titration& titration, double ph,
                 std::span<const double> deviations) {
  Table table{{{"site"},
               {"pka"},
               {"shift"},
               {"charge", "e"},
               {"desolvation"},
               {"background"},
               {"hydrogen bonds"},
               {"other sites"},
               {"deviation"},
               {"model pka"},
               {"residue"},
               {"chain"},
               {"number"},
               {"atom"}}};
  for (std::size_t n = 0; n < titration.sites.size(); ++n) {
    const auto& [group, curve, pka, causes, terms] = titration.sites[n];
    const Residue& residue = structure.residues[group.residue];
    table.rows.push_back({name_of(structure, group), pka, pka - group.model_pka,
                          std::round((group.charge_with(false) + curve.protonation(ph)) * 1e3) / 1e3 + 0.0,
                          causes.desolvation, causes.background, causes.hydrogen_bonds, causes.other_sites,
                          deviations.empty() ? NAN : deviations[n], group.model_pka,
                          group.kind.empty() ? residue.name : group.kind, residue.chain, residue.number,
                          group.kind.empty() ? group.key.substr(group.key.rfind('/') + 1) : ""});
  }
  return table;
}

Table coupling_table(const Structure& structure, const Titration& titration) {
  Table table{{{"first"}, {"second"}, {"coupling", "pH units"}}};
  for (const auto& [first, second, coupling] : titration.coupled)
    table.rows.push_back({name_of(structure, titration.sites[first].group),
                          name_of(structure, titration.sites[second].group), coupling});
  return table;
}

Table curve_table(const Titration& titration, const Structure* structure) {
  const std::span sites = structure != nullptr ? titration.sites : std::span<const SiteTitration>();
  Table table{{{"ph"}, {"net charge", "e"}}};
  for (const SiteTitration& site : sites) table.columns.push_back({name_of(*structure, site.group), "e"});
  for (int point = 0; point < TitrationCurve::kPoints; ++point) {
    const double ph = TitrationCurve::ph_of(point);
    if (ph < kPhBounds.least || ph > kPhBounds.most) continue;
    std::vector<Table::Cell>& row = table.rows.emplace_back(std::vector<Table::Cell>{ph, titration.net_charge(ph)});
    for (const SiteTitration& site : sites)
      row.emplace_back(site.group.charge_with(false) + site.curve.protonation(ph));
  }
  return table;
}

}  // namespace molvolt
