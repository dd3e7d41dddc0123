#pragma once

#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "compute/io/table.hpp"
#include "engine/pipeline/render_data.hpp"

// Measures as tables in the user's unit. Places are in the file's coordinates, in which the molecule's centre is
// `centre`.
namespace molvolt {

Table residue_table(const Structure& structure, const SurfaceTables& tables, const PotentialSettings& units);
Table patch_table(const Structure& structure, const SurfaceTables& tables, const PotentialSettings& units,
                  const Vec3d& centre);

// The residues by the size of their field along the bond, or along the whole field. Those with no share are left out.
std::vector<int> ranked_residues(const ProbeResult& result);
Table share_table(const Structure& structure, std::span<const ProbeResult> results, const PotentialSettings& units);

// A ProbeHistory holds a probe's readings, by time in ps or by frame.
struct ProbeHistory {
  bool by_time = false;
  std::map<double, ProbeResult> readings;
};
Table history_table(const ProbeHistory& history, const PotentialSettings& units);

// A ProbeLog holds the history of each probe of the latest RenderData, in the same order.
struct ProbeLog {
  std::vector<ProbeHistory> histories;
  // What the readings were taken with: the model, the charged atoms, whether a probe feels its own residue, and whether
  // they are of dynamics.
  std::optional<std::tuple<PotentialSettings, Mask, bool, int, bool>> conditions;
};
// Adds the data's readings, and keeps each probe's last 20,000. Other conditions or a new run start a history anew.
void record_probes(ProbeLog& log, const RenderData& data);

// ProbeFigures are one reading of a probe, converted to the units that the user sees.
struct ProbeFigures {
  double potential;                         // in the user's unit
  double field;                             // its size, in the user's unit per Å
  double field_mv_per_cm, along_mv_per_cm;  // its size, and its part along the probe's bond
};
// `reading` is the result's own, or that of the molecule it is compared with.
ProbeFigures figures_of(const ProbeResult& result, const Reading& reading, const PotentialSettings& units);

// A ProbeSeries is one quantity of a probe's history, for a plot: the potential in the user's unit, or else the field
// along the bond in MV/cm.
struct ProbeSeries {
  std::vector<double> times, values;
  double mean = 0;
};
ProbeSeries series_of(const ProbeHistory& history, bool of_potential, const PotentialSettings& units);

Table atom_table(const Structure& structure, std::span<const int> atoms);
Table ion_table(const Measures& measures, const Vec3d& centre);
Table line_table(std::span<const LinePoint> points, const PotentialSettings& units, const Vec3d& centre);
Table histogram_table(const Histogram& histogram, const PotentialSettings& units);

}  // namespace molvolt
