// Each command's result, in the one form that the library gives all of them.
#include "library/results.hpp"

#include <fmt/ranges.h>

#include <ranges>

#include "app/drawing/drawing.hpp"
#include "app/drawing/drawn_commands.hpp"
#include "compute/core/text.hpp"
#include "compute/io/output_file.hpp"
#include "engine/commands/perform.hpp"
#include "engine/operations/results_json.hpp"
#include "engine/output/painted_meshes.hpp"
#include "engine/output/pka_tables.hpp"

namespace molvolt::api {
namespace {

using InnerEngine = molvolt::Engine;
using Tables = std::map<std::string, Table>;

ResultState holding(Json json, const Noted& noted, Tables tables = {}) {
  std::erase_if(tables, [](const auto& table) { return table.second.columns.empty(); });
  return {[value = value_of(std::move(json))] { return value; }, noted.notes, std::move(tables)};
}

template <class Inner>
ResultState plain(const Inner& result, Tables tables = {}) {
  return holding(json_of(result), result, std::move(tables));
}

ResultState of_map(InnerEngine& engine, const Call& call) {
  if (!call.output.empty()) return plain(perform_map(engine, call));
  const KeptMap kept = engine.keep_map(call.arguments);
  ResultState state = plain(kept);
  state.maps.emplace("map", map_from(kept));
  return state;
}

void write_readings(const Call& call, const ProbeReadings& readings) {
  const auto write = [&](const std::filesystem::path& path, const auto& text_of) {
    if (path.empty()) return;
    write_file(path, [&](std::ostream& out) {
      for (const ProbeFrame& frame : readings.frames) out << text_of(frame);
    });
  };
  write(call.output, [&](const ProbeFrame& frame) { return readings_as_csv(readings.layout, frame); });
  write(call.share_table, shares_as_csv);
}

// Millions of points are quick as arrays, so their JSON is made only if it is asked for.
ResultState of_probe(InnerEngine& engine, const Call& call) {
  if (!call.output.empty()) require_extension("-o", call.output, ".csv");
  const auto readings = std::make_shared<const ProbeReadings>(engine.probe(probe_sites_of(call), call.arguments));
  write_readings(call, *readings);
  const auto as_value = [readings] {
    std::string text;
    for (const ProbeFrame& frame : readings->frames) text += readings_as_json(readings->layout, frame);
    return value_of(Json::parse(text));
  };
  ResultState state{as_value, readings->notes};

  const double scale = readings->layout.units.units_per_kcal();
  std::vector<double> potentials, strengths, along_bonds;
  std::vector<Vec3d> fields, positions;
  for (const ProbeFrame& frame : readings->frames) {
    for (const ProbeRow& row : frame.rows) {
      positions.push_back(row.at);
      potentials.push_back(row.reading.potential * scale);
      fields.push_back(row.reading.field * scale);
      strengths.push_back(length(row.reading.field) * kMegavoltsPerCmPerKcal);
      along_bonds.push_back(row.along_bond * kMegavoltsPerCmPerKcal);
    }
    if (frame.shares.columns.empty()) continue;
    Table& shares = state.tables["shares"];
    shares.columns = frame.shares.columns;
    std::ranges::copy(frame.shares.rows, std::back_inserter(shares.rows));
  }
  std::vector<std::int64_t> shape{std::ssize(readings->frames.at(0).rows)};
  if (readings->frames.size() > 1) shape.insert(shape.begin(), std::ssize(readings->frames));
  std::vector<std::int64_t> of_vectors = shape;
  of_vectors.push_back(3);
  constexpr Array::Type kDouble = Array::Type::float64;
  state.arrays = {{"potential", array_of(std::move(potentials), kDouble, shape)},
                  {"field", array_of(std::move(fields), kDouble, of_vectors)},
                  {"positions", array_of(std::move(positions), kDouble, of_vectors)},
                  {"field_mv_per_cm", array_of(std::move(strengths), kDouble, shape)},
                  {"along_bond_mv_per_cm", array_of(std::move(along_bonds), kDouble, shape)}};
  return state;
}

ResultState of_surface(InnerEngine& engine, const Call& call) {
  const SurfaceResult result = perform_surface(engine, call);
  ResultState state = plain(result, {{"patches", result.patches}, {"residues", result.residues}});
  const ExportSource source = result.source();
  PaintedMesh mesh = std::move(painted_meshes(source, {.shift = source.centre()}).at(0));
  std::vector<Vec3f> vertices, normals;
  std::vector<float> potentials;
  for (std::size_t n = 0; n < mesh.vertices.size(); ++n) {
    vertices.push_back(mesh.vertices[n].position);
    normals.push_back(mesh.vertices[n].normal);
    potentials.push_back(mesh.is_known[n] ? mesh.vertices[n].potential : NAN);
  }
  const std::int64_t count = std::ssize(vertices), triangles = std::ssize(mesh.triangles);
  using enum Array::Type;
  state.arrays = {{"vertices", array_of(std::move(vertices), float32, {count, 3})},
                  {"normals", array_of(std::move(normals), float32, {count, 3})},
                  {"potential", array_of(std::move(potentials), float32, {count})},
                  {"atoms", array_of(std::move(mesh.atoms), int32, {count})},
                  {"triangles", array_of(std::move(mesh.triangles), int32, {triangles, 3})}};
  return state;
}

ResultState of_lines(InnerEngine& engine, const Call& call) {
  const LinesResult result = perform_lines(engine, call);
  return plain(result, {{"points", result.points}});
}

ResultState of_histogram(InnerEngine& engine, const Call& call) {
  const HistogramResult result = perform_histogram(engine, call);
  return plain(result, {{"bins", result.bins}});
}

ResultState of_average(InnerEngine& engine, const Call& call) {
  AverageResult result = perform_average(engine, call);
  ResultState state = plain(result);
  state.maps.emplace("mean", map_from(std::move(result.mean)));
  state.maps.emplace("deviation", map_from(std::move(result.deviation)));
  return state;
}

ResultState of_compare(InnerEngine& engine, const Call& call) {
  const ComparisonResult result = perform_compare(engine, call);
  ResultState state = plain(result);
  state.maps.emplace("difference", map_from(map_of(result.source())));
  return state;
}

ResultState of_ions(InnerEngine& engine, const Call& call) {
  const IonsResult result = perform_ions(engine, call);
  return plain(result, {{"ions", result.ions}});
}

ResultState of_solvation(InnerEngine& engine, const Call& call) {
  const SolvationResult result = perform_solvation(engine, call);
  return plain(result, {{"frames", result.frames}, {"residues", result.residues}, {"spacings", result.spacings}});
}

ResultState of_binding(InnerEngine& engine, const Call& call) {
  const BindingResult result = perform_binding(engine, call);
  return plain(result, {{"frames", result.frames},
                        {"residues", result.residues},
                        {"contacts", result.contacts},
                        {"salts", result.salts},
                        {"phs", result.phs}});
}

ResultState of_scan(InnerEngine& engine, const Call& call) {
  const VariantsResult result = perform_scan(engine, call);
  return plain(result, {{"variants", result.variants}});
}

ResultState of_batch(InnerEngine& engine, const Call& call) {
  const BatchResult result = perform_batch(engine, call);
  return plain(result, {{"rows", result.table}, {"similarity", result.similarity}});
}

ResultState of_pka(InnerEngine& engine, const Call& call) {
  const PkaResult result = perform_pka(engine, call);
  return plain(result, {{"sites", result.sites},
                        {"coupled", result.coupled},
                        {"curves", result.curves},
                        {"charges", curve_table(result.titration)}});
}

ResultState of_apbs(InnerEngine& engine, const Call& call) {
  if (call.files.size() != 1) throw UsageError("give one of APBS's input files");
  return plain(engine.run_apbs(call.files[0], call.arguments));
}

ResultState of_select(InnerEngine& engine, const Call& call) {
  const TableResult result = engine.select(call.selection, call.arguments);
  return holding({{"atoms", json_of(result.table)}}, result, {{"atoms", {result.table.columns}}});
}

ResultState of_methods(InnerEngine& engine, const Call& call) {
  const TextResult result = engine.methods(call.arguments);
  return holding(methods_json(result), result);
}

ResultState of_prepare(InnerEngine& engine, const Call& call) {
  const StructureResult result = perform_prepare(engine, call);
  return holding(preparation_json(*result.molecule), result);
}

ResultState of_energy(InnerEngine& engine, const Call& call) {
  EnergyResult result = engine.energy(call.arguments);
  ResultState state = plain(result);
  state.arrays.emplace("forces", array_of(std::move(result.forces)));
  return state;
}

ResultState of_md(InnerEngine& engine, const Call& call) {
  RunResult result = engine.run_dynamics(call.run_files, call.arguments);
  ResultState state = plain(result);
  const PeriodicBox box = box_of(result.cell);
  state.arrays = {{"positions", array_of(std::move(result.positions))},
                  {"box", array_of(std::vector(box.begin(), box.end()), Array::Type::float64, {6})}};
  return state;
}

ResultState of_render(InnerEngine& engine, const Call& call) {
  const PictureResult result = RenderCall(call).perform(engine);
  return holding(json_of(result, call.output), result);
}

ResultState of_doctor(InnerEngine& engine, const Call& /*call*/) {
  const auto check = [](Devices& devices, std::vector<Diagnosis>& found) { check_drawing(devices, found, [] {}); };
  return holding(json_of(engine.diagnose(check)), {});
}

template <class Parts>
std::vector<std::string> names_in(const Parts& parts) {
  const auto names = std::views::keys(parts);
  return {names.begin(), names.end()};
}

template <class Parts>
const auto& part_named(const Parts& parts, const std::string& name, const char* kind) {
  if (const auto found = parts.find(name); found != parts.end()) return found->second;
  throw UsageError(fmt::format("the result has no {} {}", kind, excerpt(name)));
}

}  // namespace

Result result_of(const Command& command, InnerEngine& engine, const Call& call) {
  static const std::map<std::string_view, ResultState (*)(InnerEngine&, const Call&)> makers{
      {"info",
       [](InnerEngine& inner, const Call& given) { return plain(inner.inspect(given.files, given.arguments)); }},
      {"bench", [](InnerEngine& inner, const Call& given) { return plain(inner.bench(given.arguments)); }},
      {"tune", [](InnerEngine& inner, const Call& given) { return plain(perform_tune(inner, given)); }},
      {"lab", [](InnerEngine& inner, const Call& given) { return plain(perform_lab(inner, given)); }},
      {"map", of_map},
      {"probe", of_probe},
      {"surface", of_surface},
      {"lines", of_lines},
      {"histogram", of_histogram},
      {"average", of_average},
      {"compare", of_compare},
      {"ions", of_ions},
      {"solvation", of_solvation},
      {"binding", of_binding},
      {"scan", of_scan},
      {"batch", of_batch},
      {"pka", of_pka},
      {"apbs", of_apbs},
      {"select", of_select},
      {"methods", of_methods},
      {"prepare", of_prepare},
      {"energy", of_energy},
      {"md", of_md},
      {"render", of_render},
      {"doctor", of_doctor}};
  return Access::handle<Result>(std::make_shared<ResultState>(makers.at(command.name)(engine, call)));
}

Value Result::value() const { return state_->value(); }
std::vector<std::string> Result::notes() const { return state_->notes; }
std::vector<std::string> Result::table_names() const { return names_in(state_->tables); }
std::vector<std::string> Result::array_names() const { return names_in(state_->arrays); }
std::vector<std::string> Result::map_names() const { return names_in(state_->maps); }
Array Result::array(const std::string& name) const { return part_named(state_->arrays, name, "array"); }
GridMap Result::map(const std::string& name) const { return part_named(state_->maps, name, "map"); }

// The JSON's rows may have more than the table's columns, as a site has its curve.
Value Result::table(const std::string& name) const {
  const Table& table = part_named(state_->tables, name, "table");
  const Value all = value();
  return all.has(name) ? all[name] : value_of(json_of(table));
}

Value Result::units(const std::string& table) const {
  Json units = Json::object();
  for (const Table::Column& column : part_named(state_->tables, table, "table").columns)
    units[key_of(column)] = column.unit;
  return value_of(std::move(units));
}

}  // namespace molvolt::api
