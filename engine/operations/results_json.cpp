#include "engine/operations/results_json.hpp"

#include <algorithm>
#include <cmath>

#include "compute/bench/catalogue.hpp"
#include "engine/output/pka_tables.hpp"

namespace molvolt {
namespace {

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json json_of(const Grid& grid) {
  return {{"shape", {grid.shape.x, grid.shape.y, grid.shape.z}},
          {"origin", to_json(grid.origin)},
          {"spacing", to_json(grid.spacing)}};
}

// Adds what the solver reported, if it did.
Json with_report(Json json, const SolveReport& report) {
  if (report.method) json["method"] = name_of(*report.method);
  if (report.method || report.error) json["error"] = or_null(report.error);
  if (report.iterations > 0) json["iterations"] = report.iterations;
  if (const std::optional<PbReport>& pb = report.pb) {
    json["solver"] = {{"seconds", report.seconds},
                      {"nodes", pb->nodes},
                      {"bytes", pb->bytes},
                      {"spacing", pb->spacing},
                      {"coarse_spacing", pb->coarse_spacing},
                      {"blocks", pb->blocks},
                      {"newton_steps", pb->newton_steps},
                      {"strongest_in_salt", pb->strongest_in_salt}};
  }
  return json;
}

Json with_units(Json json, Unit unit) {
  json["units"] = info(unit).name;
  return json;
}

Json json_of(std::span<const WorkerTiming> timings) {
  Json workers = Json::array();
  for (const WorkerTiming& timing : timings)
    workers.push_back({{"worker", timing.worker}, {"tasks", timing.tasks}, {"seconds", timing.seconds}});
  return workers;
}

Json findings_json(const std::vector<Finding>& findings, const char* what) {
  Json list = Json::array();
  for (const Finding& finding : findings)
    list.push_back({{"residue", finding.residue},
                    {"count", finding.places.size()},
                    {"atoms", finding.atoms},
                    {what, finding.what},
                    {"places", finding.places}});
  return list;
}

Json json_of(const BenchReport::Row& row) {
  const BenchResult& measured = row.measured;
  Json json{{"backend", name_of(row.backend)},
            {"device", row.device},
            {"method", name_of(measured.method)},
            {"kernel", row.kernel},
            {"launch", row.launch},
            {"seconds", measured.timing.seconds},
            {"estimated", measured.timing.share < 1},
            {"evaluations_per_second", measured.evaluations_per_second},
            {"error", or_null(measured.error)}};
  if (row.direct) json.update({{"direct_seconds", row.direct->seconds}, {"direct_estimated", row.direct->share < 1}});
  if (!row.solved) return json;
  json.update({{"method", "multigrid"},
               {"launch", {{"block_size", row.pb_launch.block_size}, {"sweeps", row.pb_launch.sweeps}}}});
  return with_report(json, *row.solved);
}

}  // namespace

double rounded_charge(double charge) { return std::round(charge * 1e4) / 1e4 + 0.0; }

std::string key_of(const Table::Column& column) {
  std::string key = column.name;
  std::ranges::replace(key, ' ', '_');
  return key;
}

Json json_of(const Table& table) {
  Json rows = Json::array();
  for (const std::vector<Table::Cell>& cells : table.rows) {
    Json& row = rows.emplace_back(Json::object());
    for (std::size_t n = 0; n < cells.size(); ++n) {
      std::visit([&](const auto& cell) { row[key_of(table.columns[n])] = cell; }, cells[n]);
    }
  }
  return rows;
}

Json json_of(const FileSummary& summary) {
  Json json = Json::object();
  if (const auto& structure = summary.structure) {
    json = {{"atoms", structure->atoms},
            {"residues", structure->residues},
            {"frames", structure->frames},
            {"elements", structure->elements}};
    if (structure->net_charge) json["net_charge"] = *structure->net_charge;
    if (structure->centroid) json["centroid"] = to_json(*structure->centroid);
    if (structure->dipole) json["dipole"] = to_json(*structure->dipole);
    if (!structure->assemblies.empty()) json["assemblies"] = structure->assemblies;
  }
  if (const auto& map = summary.map) {
    json.update(json_of(map->grid));
    json.update(
        with_units({{"peak", to_json(map->peak)}, {"minimum", map->minimum}, {"maximum", map->maximum}}, map->unit));
  }
  return json;
}

Json preparation_json(const Structure& prepared) {
  const PreparationReport& report = prepared.report.value();
  Json json{{"atoms", prepared.charged()},
            {"net_charge", rounded_charge(net_charge(prepared))},
            {"disulfides", report.disulfides},
            {"heavy_atoms_added", report.heavy_atoms_added},
            {"hydrogens_added", report.hydrogens_added},
            {"left_out", findings_json(report.left_out, "reason")},
            {"changed", findings_json(report.changed, "change")},
            {"notes", prepared.notes}};
  for (const GroupReport& group : report.groups)
    json["groups"].push_back({{"residue", group.residue},
                              {"places", group.places},
                              {"smiles", group.smiles},
                              {"charge", group.charge},
                              {"bonds_from", group.bonds_from},
                              {"state_from", group.state_from},
                              {"charges_from", group.charges_from},
                              {"terms_from", group.terms_from},
                              {"guesses", group.guesses}});
  return json;
}

Json methods_json(const TextResult& methods) { return {{"methods", methods.text}}; }

Json json_of(const PictureResult& result, const std::filesystem::path& picture) {
  return {{"picture", picture.string()},
          {"size", {result.size.x, result.size.y}},
          {"frames", std::max<Index>(result.film_frames, 1)}};
}

Json json_of(const KeptMap& map) {
  Json json = with_report(Json::object(), map.report);
  if (map.model) {
    json.update({{"model", info(*map.model).name}, {"backend", name_of(map.backend)}, {"seconds", map.report.seconds}});
    if (!map.kernel.empty()) json["kernel"] = map.kernel;
  }
  json.update(json_of(map.placed.map.grid));
  return with_units(json, map.placed.map.unit);
}

Json json_of(const WrittenMap& map) {
  Json json = with_report(Json::object(), map.report);
  if (const auto& computed = map.computed) {
    json.update({{"model", info(computed->model).name}, {"backend", name_of(computed->backend)}});
    if (map.slabs) json["kernel"] = map.slabs->kernel;
    json["seconds"] = map.report.seconds;
    if (map.slabs) json["workers"] = json_of(map.slabs->workers);
  }
  json.update(json_of(map.grid));
  return with_units(json, map.unit);
}

Json json_of(const AverageResult& result) {
  Json json = json_of(result.mean.map.grid);
  json.update({{"frames", result.frames}, {"workers", json_of(result.workers)}});
  return with_units(with_report(json, result.report), result.mean.map.unit);
}

Json json_of(const SurfaceResult& result) {
  return with_units({{"area", result.area},
                     {"patch_level", result.patch_level},
                     {"positive_integral", result.totals.positive_integral},
                     {"negative_integral", result.totals.negative_integral},
                     {"positive_area", result.totals.positive_area},
                     {"negative_area", result.totals.negative_area},
                     {"patches", json_of(result.patches)},
                     {"residues", json_of(result.residues)}},
                    result.unit());
}

Json json_of(const LinesResult& result) {
  return with_units(with_report({{"lines", result.data.lines}, {"points", json_of(result.points)}}, result.report),
                    result.unit());
}

Json json_of(const HistogramResult& result) {
  return with_units(with_report({{"bins", json_of(result.bins)}}, result.report), result.unit());
}

Json json_of(const ComparisonResult& result) {
  const Similarity& found = result.similarity;
  const Json json{{"other", result.other},
                  {"hodgkin", found.hodgkin},
                  {"carbo", found.carbo},
                  {"rms_difference", found.rms_difference},
                  {"points", found.points}};
  return with_units(with_report(json, result.report), result.unit());
}

Json json_of(const IonsResult& result) {
  return {{"ions", json_of(result.ions)}, {"net_charge", rounded_charge(result.net_charge)}};
}

Json json_of(const SolvationResult& result) {
  Json json{{"solvation", result.solvation},
            {"coulomb", result.coulomb},
            {"nonlinear_term", result.of_salt},
            {"seconds", result.report.seconds},
            {"units", "kcal/mol"},
            {"frames", json_of(result.frames)},
            {"residues", json_of(result.residues)},
            {"workers", json_of(result.workers)}};
  if (result.deviation) json["deviation"] = *result.deviation;
  if (result.uncertainty) json.update({{"uncertainty", *result.uncertainty}, {"spacings", json_of(result.spacings)}});
  return with_report(json, result.report);
}

Json json_of(const BindingResult& result) {
  const BindingTerms& terms = result.terms;
  Json json{{"binding", terms.total()},
            {"part_desolvation", terms.part_desolvation},
            {"partner_desolvation", terms.partner_desolvation},
            {"interaction", terms.interaction},
            {"coulomb", terms.coulomb},
            {"nonlinear_term", terms.of_salt},
            {"buried_area", terms.buried_area},
            {"surface_term", result.surface_term},
            {"complementarity", terms.complementarity},
            {"seconds", result.report.seconds},
            {"units", "kcal/mol"},
            {"frames", json_of(result.frames)},
            {"residues", json_of(result.residues)},
            {"contacts", json_of(result.contacts)},
            {"workers", json_of(result.workers)}};
  if (result.deviation) json.update({{"deviation", *result.deviation}, {"standard_error", or_null(result.error)}});
  if (!result.phs.rows.empty()) json["phs"] = json_of(result.phs);
  if (!result.salts.rows.empty())
    json.update({{"salts", json_of(result.salts)}, {"salt_slope", or_null(result.salt_slope)}});
  return with_report(json, result.report);
}

Json json_of(const VariantsResult& result) {
  const Json originals = json_of(result.original);
  return with_units({{"original", originals.size() == 1 ? originals[0] : originals},
                     {"variants", json_of(result.variants)},
                     {"patch_level", result.patch_level},
                     {"seconds", result.seconds}},
                    result.unit);
}

Json json_of(const BatchResult& result) {
  return {{"rows", json_of(result.table)}, {"failed", result.failed}, {"resumed", result.resumed},
          {"seconds", result.seconds},     {"model", result.model},   {"workers", json_of(std::span(result.workers))}};
}

Json json_of(const PkaResult& result) {
  Json json{{"sites", json_of(result.sites)},
            {"pi", or_null(result.pi)},
            {"ph", result.ph},
            {"net_charge", result.titration.net_charge(result.ph)},
            {"charges", json_of(curve_table(result.titration))},
            {"coupled", json_of(result.coupled)},
            {"frames", result.frame_count},
            {"seconds", result.seconds}};
  if (result.pi_deviation) json["pi_deviation"] = *result.pi_deviation;
  for (std::size_t n = 0; n < result.titration.sites.size(); ++n) {
    Json& site = json["sites"][n];
    site["terms"] = result.titration.sites[n].terms;
    for (const std::vector<Table::Cell>& row : result.curves.rows)
      site["curve"].push_back(rounded_charge(std::get<double>(row[n + 2])));
  }
  return with_report(json, result.titration.report);
}

Json json_of(const ApbsResult& result) {
  Json json{{"calculations", Json::array()}, {"prints", Json::array()}, {"units", "kJ/mol"}};
  for (const ApbsResult::Calculation& done : result.calculations) {
    Json& row = json["calculations"].emplace_back(json_of(done.grid));
    row.update({{"name", done.asked.name}, {"energy", or_null(done.energy)}, {"atoms", done.of_atoms}});
  }
  for (const ApbsInput::Print& print : result.prints) json["prints"].push_back(result.sum_of(print));
  return json;
}

Json json_of(const EnergyResult& result) {
  Json json{{"energy", Json::object()}, {"forces", Json::array()}};
  for (const auto& [name, value] : result.terms) json["energy"][name] = value;
  for (const Vec3d& force : result.forces) json["forces"].push_back(to_json(force));
  return json;
}

Json json_of(const RunResult& result) {
  Json json{{"microseconds_per_step", result.microseconds_per_step},  // null with no steps
            {"ns_per_day", result.ns_per_day},
            {"steps", result.end.step},
            {"potential", result.end.potential},
            {"temperature", result.end.temperature},
            {"backend", name_of(result.backend)}};
  if (result.end.density > 0) json["density"] = result.end.density;
  return json;
}

Json json_of(const BenchReport& report) {
  Json results = Json::array();
  for (const BenchReport::Row& row : report.rows) results.push_back(json_of(row));
  return {{"device", report.device},
          {"ceiling", or_null(report.ceiling)},
          {"atoms", report.atoms},
          {"shape", {report.shape.x, report.shape.y, report.shape.z}},
          {"model", info(report.potential.model).name},
          {"results", results}};
}

Json json_of(const TuneResult& result) {
  const Trial& best = result.search.trials.front();
  return {{"kernel", result.search.kernel},
          {"launch", best.launch},
          {"seconds", best.seconds},
          {"error", best.error},
          {"search_seconds", result.search_seconds},
          {"trials", result.search.trials.size()}};
}

Json json_of(const LabResult& result) {
  Json summaries = Json::object();
  for (const lab::Experiment& experiment : lab::experiments()) {
    const auto found = result.results.by_experiment.find(experiment.name);
    if (found != result.results.by_experiment.end()) summaries[experiment.name] = found->second.summary;
  }
  return {{"machine", result.results.machine}, {"summaries", summaries}};
}

Json json_of(std::span<const Diagnosis> diagnoses) {
  Json checks = Json::array();
  for (const auto& [subject, found, advice] : diagnoses)
    checks.push_back({{"subject", subject}, {"ok", advice.empty()}, {"found", found}, {"advice", advice}});
  return {{"checks", checks}};
}

}  // namespace molvolt
