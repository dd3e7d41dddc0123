// The commands that do what a Measure page does.
#include <fmt/format.h>

#include <cmath>

#include "app/cli/analysis.hpp"
#include "app/cli/progress_bar.hpp"
#include "app/cli/workers.hpp"
#include "compute/core/elements.hpp"
#include "compute/core/text.hpp"
#include "compute/io/formats.hpp"
#include "compute/io/output_file.hpp"
#include "compute/topology/selection.hpp"
#include "engine/output/captions.hpp"
#include "engine/output/tables.hpp"
#include "engine/pipeline/shared_mean.hpp"

namespace molvolt::cli {
namespace fs = std::filesystem;
namespace {

// With only this in the picture, so that nothing else is computed.
Options showing(Options options, bool Look::* part) {
  for (const auto& row : kShown) options.settings.look.*row.value = row.value == part;
  return options;
}

void check_table(const char* flag, const fs::path& path) {
  if (!path.empty()) require_extension(flag, path, ".csv");
}

void report(const Options& options, Json json, const std::string& words) {
  json["units"] = info(options.settings.potential.unit).name;
  options.json ? print_json(json) : fmt::print("{}\n", words);
}

}  // namespace

void run_surface(const Options& options) {
  if (!options.output.empty()) require_mesh_name("-o", options.output);
  check_table("--residues", options.residue_table);
  check_table("--patches", options.patch_table);
  require_distinct(options.residue_table, options.patch_table);
  Analysis analysis(showing(options, &Look::surface), false);
  require_atoms(analysis.document);
  analysis.analysis.patch_level = analysis.settings().patch_level;
  const RenderData& frame = analysis.compute()[0];
  if (!frame.measures->tables)
    throw std::runtime_error("the surface has no triangles; use a smaller --surface-spacing");
  const SurfaceTables& tables = *frame.measures->tables;
  const ExportSource source = analysis.source();
  const PotentialSettings& units = analysis.settings().potential;
  const Table residues = residue_table(*frame.structure, tables, units);
  const Table patches = patch_table(*frame.structure, tables, units, source.centre());
  if (!options.output.empty()) export_meshes(options.output, source);
  if (!options.residue_table.empty()) export_table(options.residue_table, residues);
  if (!options.patch_table.empty()) export_table(options.patch_table, patches);

  double covered = 0;
  for (const Region& region : tables.residues) covered += region.area;
  if (covered < 0.999 * tables.area)
    tell(fmt::format("{:.0f} Å² of the surface lie outside the map, and are in no table", tables.area - covered));
  const double level = analysis.settings().patch_level * units.units_per_kcal();
  std::string words = fmt::format("the surface has {:.1f} Å², and {} beyond ±{:.3g} {}", tables.area,
                                  patches.rows.size() == 1 ? "1 patch" : fmt::format("{} patches", patches.rows.size()),
                                  level, info(units.unit).name);
  for (const std::vector<Table::Cell>& row : patches.rows) {
    const auto& names = std::get<std::string>(row[4]);
    const std::size_t cut = names.find(',', 40);
    words +=
        fmt::format("\n{:<12} {:7.1f} Å²  mean {:<7} {}{}", std::get<std::string>(row[0]), std::get<double>(row[1]),
                    signed_figure(std::get<double>(row[2])), names.substr(0, cut), cut < names.size() ? ", …" : "");
  }
  report(
      options,
      {{"area", tables.area}, {"patch_level", level}, {"patches", to_json(patches)}, {"residues", to_json(residues)}},
      words);
}

void run_lines(const Options& options) {
  check_table("-o", options.output);
  Analysis analysis(showing(options, &Look::lines), true);
  analysis.compute();
  const ExportSource source = analysis.source();
  const Table table = line_table(read_part<LinePoint>(source.data, source.read, kLinesPart),
                                 analysis.settings().potential, source.centre());
  if (!options.output.empty() || !options.json) deliver(table, options.output);
  if (options.json)
    report(options, analysis.with_method({{"lines", source.data.lines}, {"points", to_json(table)}}), "");
}

void run_histogram(const Options& options) {
  check_table("-o", options.output);
  Analysis analysis(showing(options, nullptr), true);
  analysis.analysis.histogram = true;
  const Table table = histogram_table(analysis.compute()[0].measures->histogram.value(), analysis.settings().potential);
  if (!options.output.empty() || !options.json) deliver(table, options.output);
  if (options.json) report(options, analysis.with_method({{"bins", to_json(table)}}), "");
}

void run_average(const Options& options) {
  if (options.output.empty() && options.deviation_map.empty()) throw UsageError("-o or --deviation is required");
  const std::array wanted{std::tuple("-o", options.output, Statistic::mean),
                          std::tuple("--deviation", options.deviation_map, Statistic::deviation)};
  for (const auto& [flag, path, statistic] : wanted)
    if (!path.empty() && leads(options)) require_map_name(flag, path);
  require_distinct(options.output, options.deviation_map);
  Options averaging = showing(options, nullptr);
  averaging.settings.statistic = Statistic::mean;
  averaging.settings.comparison.with = Compared::none;
  Analysis analysis(averaging, true, [&](Devices& devices) { return mean_budget(devices, workers_here(options)); });
  const Index frames = analysis.document.molecule->frame_count;
  if (frames < 2)
    throw InputError(analysis.document.molecule->source, "there is only one frame; give a trajectory too");
  WorkerGroup group = make_group(options, analysis.context);
  const std::vector<WorkerTiming> timings = share_mean(group, options.partition, analysis.pipeline(), analysis.task,
                                                       analysis.analysis, ProgressBar("averaging").callback());
  if (!group.leads()) return;
  for (const auto& [flag, path, statistic] : wanted) {
    if (path.empty()) continue;
    analysis.setup.settings.statistic = analysis.analysis.statistic = statistic;
    analysis.compute(0);
    export_map(path, analysis.source());
  }
  Json json = to_json(analysis.task.grid.seen_from(-centre_of(*analysis.document.molecule)));
  json["frames"] = frames;
  json["workers"] = report_timings(options, timings, "frame");
  report(options, analysis.with_method(json), "averaged " + counted(frames, "frame"));
}

void run_compare(const Options& options) {
  const Format* format = format_of(options.output);
  const bool wants_atoms = format != nullptr && format->write_structure != nullptr;
  if (!options.output.empty()) (wants_atoms ? require_structure_name : require_map_name)("-o", options.output);
  Options comparing = showing(options, nullptr);
  comparing.settings.view = View::difference;
  if (comparing.settings.comparison.with == Compared::none) comparing.settings.comparison.with = Compared::map;
  Analysis analysis(comparing, true);
  require_counterpart(analysis.setup.selected);
  const Measures& measures = *analysis.compute()[0].measures;
  if (!options.output.empty()) (wants_atoms ? export_structure : export_map)(options.output, analysis.source());

  const PotentialSettings& units = analysis.settings().potential;
  const Similarity found = measures.similarity.value_or(Similarity{NAN, NAN, NAN, 0});
  const double rms = found.rms_difference * units.units_per_kcal();
  report(options,
         analysis.with_method({{"other", measures.other->title},
                               {"hodgkin", found.hodgkin},
                               {"carbo", found.carbo},
                               {"rms_difference", rms},
                               {"points", found.points}}),
         found.points == 0 ? "no similarity can be given: the grid has no field 3 to 7 Å from the atoms"
                           : fmt::format("compared with: {}\nHodgkin index {:.4f}, Carbó index {:.4f}, RMS difference "
                                         "{:.4g} {}, on {} 3 to 7 Å from the atoms",
                                         measures.other->title, found.hodgkin, found.carbo, rms, info(units.unit).name,
                                         counted(found.points, "point")));
}

void run_ions(const Options& options) {
  if (!options.output.empty()) require_structure_name("-o", options.output);
  Options placing = showing(options, nullptr);
  placing.settings.comparison.with = Compared::ions;
  Analysis analysis(placing, true);
  const Measures& measures = *analysis.compute()[0].measures;
  const ExportSource source = analysis.source();
  if (!options.output.empty()) export_structure(options.output, source);
  const Table table = ion_table(measures, source.centre());
  options.json ? print_json({{"ions", to_json(table)},
                             {"net_charge", std::round(net_charge(*measures.other->structure) * 1e4) / 1e4 + 0.0}})
               : deliver(table, "");
}

void run_select(const Options& options) {
  const Document document = open_one_frame(options);
  const Structure& structure = *document.molecule;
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
  for (const int i : atoms_in(select_atoms(structure, options.selection))) {
    const Atom& atom = structure.atoms[i];
    const Residue& residue = structure.residues[atom.residue];
    const Vec3d& at = structure.positions[i];
    table.rows.push_back({i + 1.0, atom.name, element_symbol(atom.element), residue.name, residue.chain, residue.number,
                          at.x, at.y, at.z, atom.charge});
  }
  options.json ? print_json({{"atoms", to_json(table)}}) : deliver(table, "");
}

void run_methods(const Options& options) {
  Analysis analysis(options, false);
  analysis.pipeline().place({analysis.settings().playback.frame}, analysis.analysis);
  const std::string methods =
      methods_of(analysis.document, analysis.settings(), analysis.task.grid, analysis.method_for_map(),
                 analysis.analysis.other.get(), analysis.document.molecule->frame_count);
  options.json ? print_json({{"methods", methods}}) : fmt::print("{}\n", methods);
}

}  // namespace molvolt::cli
