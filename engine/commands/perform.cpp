#include "engine/commands/perform.hpp"

#include <algorithm>

#include "compute/io/points.hpp"
#include "engine/output/shared_picture.hpp"
#include "engine/stored/scene_file.hpp"

namespace molvolt {
namespace {

void write_if_named(const Call& call, const std::filesystem::path& path, const Table& table) {
  if (call.leads() && !path.empty()) export_table(path, table);
}

// Says so if a map's file cannot place its grid.
void note_placement(const Engine& engine, Noted& result, const std::filesystem::path& path, const Grid& grid) {
  if (const std::string words = misplacement_in(path, grid); !words.empty()) engine.note(result, words);
}

void write_if_named(const Engine& engine, Noted& result, const std::filesystem::path& path, const PlacedMap& placed) {
  if (path.empty()) return;
  export_map(path, placed);
  note_placement(engine, result, path, placed.map.grid);
}

}  // namespace

WrittenMap perform_map(Engine& engine, const Call& call) {
  WrittenMap map = engine.write_map(call.output, call.arguments);
  if (call.leads()) note_placement(engine, map, call.output, map.grid);
  return map;
}

AverageResult perform_average(Engine& engine, const Call& call) {
  AverageResult result = engine.average(call.arguments);
  if (!call.leads()) return result;
  write_if_named(engine, result, call.output, result.mean);
  write_if_named(engine, result, call.deviation_map, result.deviation);
  return result;
}

SurfaceResult perform_surface(Engine& engine, const Call& call) {
  SurfaceResult result = engine.surface(call.arguments, !call.output.empty());
  if (!call.output.empty()) export_meshes(call.output, result.source());
  write_if_named(call, call.residue_table, result.residues);
  write_if_named(call, call.patch_table, result.patches);
  return result;
}

LinesResult perform_lines(Engine& engine, const Call& call) {
  LinesResult result = engine.lines(call.arguments);
  write_if_named(call, call.output, result.points);
  return result;
}

HistogramResult perform_histogram(Engine& engine, const Call& call) {
  HistogramResult result = engine.histogram(call.arguments);
  write_if_named(call, call.output, result.bins);
  return result;
}

ComparisonResult perform_compare(Engine& engine, const Call& call) {
  ComparisonResult result = engine.compare(call.arguments);
  if (is_structure_name(call.output)) {
    export_structure(call.output, result.source());
  } else if (!call.output.empty()) {
    write_if_named(engine, result, call.output, map_of(result.source()));
  }
  return result;
}

IonsResult perform_ions(Engine& engine, const Call& call) {
  IonsResult result = engine.ions(call.arguments);
  if (!call.output.empty()) export_structure(call.output, result.source());
  return result;
}

SolvationResult perform_solvation(Engine& engine, const Call& call) {
  SolvationResult result = engine.solvation(call.arguments);
  write_if_named(call, call.output, result.frames);
  write_if_named(call, call.residue_table, result.residues);
  return result;
}

BindingResult perform_binding(Engine& engine, const Call& call) {
  BindingResult result = engine.binding(call.arguments);
  write_if_named(call, call.output, result.frames);
  write_if_named(call, call.residue_table, result.residues);
  write_if_named(call, call.contact_table, result.contacts);
  return result;
}

VariantsResult perform_scan(Engine& engine, const Call& call) {
  VariantsResult result = engine.scan(call.arguments);
  write_if_named(call, call.output, result.variants);
  return result;
}

PkaResult perform_pka(Engine& engine, const Call& call) {
  PkaResult result = engine.pka(call.arguments);
  write_if_named(call, call.output, result.sites);
  write_if_named(call, call.curve_table, result.curves);
  return result;
}

StructureResult perform_prepare(Engine& engine, const Call& call) {
  StructureResult result = engine.prepared(call.arguments);
  if (!call.output.empty()) export_structure(call.output, *result.molecule);
  return result;
}

TuneResult perform_tune(Engine& engine, const Call& call) {
  TuneResult result = engine.tune(call.arguments);
  if (!call.output.empty())
    lab::save_results(call.output, {.machine = result.machine, .by_experiment = {{"tune", result.search}}});
  return result;
}

LabResult perform_lab(Engine& engine, const Call& call,
                      const std::function<void(const char* name, const lab::Result&)>& listener) {
  LabResult result = engine.run_lab(call.experiments, call.arguments, listener);
  if (!call.output.empty()) lab::save_results(call.output, result.results);
  return result;
}

PictureResult perform_undrawn_render(Engine& engine, const Call& call) {
  const std::filesystem::path& path = call.output;
  if (is_page_name(path) || is_script_name(path)) return engine.write_shared(path, call.arguments);
  return is_scene(path) ? engine.write_scene(path, call.arguments) : engine.write_meshes(path, call.arguments);
}

ProbeSites probe_sites_of(const Call& call) {
  ProbeSites sites = call.probe_sites;
  sites.wants_shares = sites.wants_shares || !call.share_table.empty();
  if (!call.points.empty()) std::ranges::copy(read_points(call.points), std::back_inserter(sites.points));
  return sites;
}

}  // namespace molvolt
