#include "engine/output/tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "compute/core/elements.hpp"
#include "engine/output/captions.hpp"

namespace molvolt {

Table residue_table(const Structure& structure, const SurfaceTables& tables, const PotentialSettings& units) {
  const char* unit = info(units.unit).name;
  const double scale = units.units_per_kcal();
  Table table{
      {{"residue"}, {"area", "Å²"}, {"mean", unit}, {"least", unit}, {"most", unit}, {"name"}, {"chain"}, {"number"}}};
  for (const Region& region : tables.residues) {
    const Residue& residue = structure.residues[region.residues[0]];
    table.rows.push_back({describe(residue), region.area, region.mean * scale, region.least * scale,
                          region.most * scale, residue.name, residue.chain, residue.number});
  }
  return table;
}

Table patch_table(const Structure& structure, const SurfaceTables& tables, const PotentialSettings& units,
                  const Vec3d& centre) {
  const char* unit = info(units.unit).name;
  const double scale = units.units_per_kcal();
  Table table{{{"patch"},
               {"area", "Å²"},
               {"mean", unit},
               {"peak", unit},
               {"residues"},
               {"x", "Å"},
               {"y", "Å"},
               {"z", "Å"},
               {"lowest level", unit},
               {"highest level", unit}}};
  std::array<int, 2> counts{};
  for (const Region& patch : tables.patches) {
    const bool positive = patch.mean > 0;
    std::vector<std::string> names;
    names.reserve(patch.residues.size());
    for (const int residue : patch.residues) names.push_back(describe(structure.residues[residue]));
    const Vec3d at = centre + patch.centre;
    table.rows.push_back({fmt::format("{} {}", positive ? "positive" : "negative", ++counts[positive ? 1 : 0]),
                          patch.area, patch.mean * scale, (positive ? patch.most : patch.least) * scale,
                          fmt::format("{}", fmt::join(names, ", ")), at.x, at.y, at.z, patch.lowest_level * scale,
                          patch.highest_level * scale});
  }
  return table;
}

std::vector<int> ranked_residues(const ProbeResult& result) {
  std::vector<int> residues;
  for (int r = 0; r < std::ssize(result.shares); ++r)
    if (result.shares[r].potential != 0 || result.shares[r].field != Vec3d{}) residues.push_back(r);
  std::ranges::stable_sort(residues, std::greater{},
                           [&](int r) { return std::abs(result.along(result.shares[r].field)); });
  return residues;
}

Table share_table(const Structure& structure, std::span<const ProbeResult> results, const PotentialSettings& units) {
  Table table{{{"residue"},
               {"field along", "MV/cm"},
               {"share", "%"},
               {"potential", info(units.unit).name},
               {"field x", "MV/cm"},
               {"field y", "MV/cm"},
               {"field z", "MV/cm"},
               {"probe"}}};
  for (const ProbeResult& result : results) {
    const std::string name = name_probe(structure, result.probe);
    const double whole = result.along(result.reading.field);
    for (const int r : ranked_residues(result)) {
      const Vec3d field = result.shares[r].field * kMegavoltsPerCmPerKcal;
      table.rows.push_back({describe(structure.residues[r]), result.along(field),
                            whole == 0 ? NAN : 100 * result.along(result.shares[r].field) / whole,
                            result.shares[r].potential * units.units_per_kcal(), field.x, field.y, field.z, name});
    }
  }
  return table;
}

Table history_table(const ProbeHistory& history, const PotentialSettings& units) {
  Table table{{history.by_time ? Table::Column{"time", "ps"} : Table::Column{"frame"},
               {"potential", info(units.unit).name},
               {"field", "MV/cm"},
               {"along bond", "MV/cm"},
               {"field x", "MV/cm"},
               {"field y", "MV/cm"},
               {"field z", "MV/cm"}}};
  for (const auto& [when, result] : history.readings) {
    const Vec3d field = result.reading.field * kMegavoltsPerCmPerKcal;
    table.rows.push_back({when, result.reading.potential * units.units_per_kcal(), length(field),
                          result.axis ? result.along(field) : NAN, field.x, field.y, field.z});
  }
  return table;
}

void record_probes(ProbeLog& log, const RenderData& data) {
  constexpr std::size_t kMostReadings = 20'000;
  const Measures& measures = *data.measures;
  const std::tuple conditions{measures.potential, measures.charged, measures.feels_own_residue, measures.excluded_bonds,
                              data.time.has_value()};
  if (std::exchange(log.conditions, conditions) != conditions) log.histories.clear();
  std::vector<ProbeHistory> histories;
  for (ProbeResult result : measures.probes) {
    const auto old = std::ranges::find_if(log.histories, [&](const ProbeHistory& history) {
      return !history.readings.empty() && history.readings.begin()->second.probe == result.probe;
    });
    histories.push_back(old == log.histories.end() ? ProbeHistory{data.time.has_value()} : std::exchange(*old, {}));
    auto& readings = histories.back().readings;
    if (data.time && !readings.empty() && readings.rbegin()->first > *data.time) readings.clear();  // a new run
    if (readings.size() == kMostReadings) readings.erase(readings.begin());
    result.shares = std::vector<Reading>();
    readings[data.time.value_or(static_cast<double>(data.number + 1))] = std::move(result);
  }
  log.histories = std::move(histories);
}

ProbeFigures figures_of(const ProbeResult& result, const Reading& reading, const PotentialSettings& units) {
  return {.potential = reading.potential * units.units_per_kcal(),
          .field = length(reading.field) * units.units_per_kcal(),
          .field_mv_per_cm = length(reading.field) * kMegavoltsPerCmPerKcal,
          .along_mv_per_cm = result.along(reading.field) * kMegavoltsPerCmPerKcal};
}

ProbeSeries series_of(const ProbeHistory& history, bool of_potential, const PotentialSettings& units) {
  ProbeSeries series;
  for (const auto& [when, result] : history.readings) {
    series.times.push_back(when);
    series.values.push_back(of_potential ? result.reading.potential * units.units_per_kcal()
                                         : result.along(result.reading.field) * kMegavoltsPerCmPerKcal);
    series.mean += series.values.back() / static_cast<double>(history.readings.size());
  }
  return series;
}

Table atom_table(const Structure& structure, std::span<const int> atoms) {
  Table table{{{"atom"},
               {"name"},
               {"element"},
               {"resname"},
               {"chain"},
               {"resid"},
               {"x", "Å"},
               {"y", "Å"},
               {"z", "Å"},
               {"charge", "e"}}};
  for (const int i : atoms) {
    const Atom& atom = structure.atoms[i];
    const Residue& residue = structure.residues[atom.residue];
    const Vec3d& at = structure.positions[i];
    table.rows.push_back({i + 1.0, atom.name, element_symbol(atom.element), residue.name, residue.chain, residue.number,
                          at.x, at.y, at.z, atom.charge});
  }
  return table;
}

Table ion_table(const Measures& measures, const Vec3d& centre) {
  Table table{{{"ion"}, {"energy", "kcal/mol"}, {"x", "Å"}, {"y", "Å"}, {"z", "Å"}}};
  for (std::size_t n = 0; n < measures.ions.size(); ++n) {
    const Vec3d at = centre + measures.ions[n];
    table.rows.push_back({fmt::format("{} {}", measures.other->structure->residues.back().name, n + 1),
                          measures.ion_energies[n], at.x, at.y, at.z});
  }
  return table;
}

Table line_table(std::span<const LinePoint> points, const PotentialSettings& units, const Vec3d& centre) {
  Table table{{{"line"}, {"x", "Å"}, {"y", "Å"}, {"z", "Å"}, {"potential", info(units.unit).name}}};
  for (Index n = 0; n < std::ssize(points); ++n) {
    if (n % kLinePoints > 0 && points[n].position == points[n - 1].position) continue;
    const Vec3d at = centre + points[n].position.as<double>();
    const Index line = n / kLinePoints + 1;
    table.rows.push_back({static_cast<double>(line), at.x, at.y, at.z, points[n].potential * units.units_per_kcal()});
  }
  return table;
}

Table histogram_table(const Histogram& histogram, const PotentialSettings& units) {
  const char* unit = info(units.unit).name;
  Table table{{{"size from", unit}, {"size to", unit}, {"negative", "%"}, {"positive", "%"}}};
  for (int bin = 0; bin < Histogram::kBins; ++bin) {
    table.rows.push_back({bin == 0 ? 0 : Histogram::edge(bin) * units.units_per_kcal(),
                          bin + 1 == Histogram::kBins ? NAN : Histogram::edge(bin + 1) * units.units_per_kcal(),
                          100 * histogram.negative[bin], 100 * histogram.positive[bin]});
  }
  return table;
}

}  // namespace molvolt
