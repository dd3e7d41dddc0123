// The commands that do what a Measure page does.
#include <fmt/format.h>

#include "app/cli/console.hpp"
#include "compute/core/text.hpp"
#include "compute/io/output_file.hpp"
#include "engine/operations/results_json.hpp"
#include "engine/output/captions.hpp"
#include "engine/output/file_names.hpp"

namespace molvolt::cli {
namespace {

void check_table(const char* flag, const std::filesystem::path& path) {
  if (!path.empty()) require_extension(flag, path, ".csv");
}

void print_patches(const SurfaceResult& result) {
  const std::size_t count = result.patches.rows.size();
  fmt::print("the surface has {:.1f} Å², and {} beyond ±{:.3g} {}\n", result.area,
             count == 1 ? "1 patch" : fmt::format("{} patches", count), result.patch_level, info(result.unit()).name);
  for (const std::vector<Table::Cell>& row : result.patches.rows) {
    const auto& names = std::get<std::string>(row[4]);
    const std::size_t cut = names.find(',', 40);
    fmt::print("{:<12} {:7.1f} Å²  mean {:<7} {}{}\n", std::get<std::string>(row[0]), std::get<double>(row[1]),
               signed_figure(std::get<double>(row[2])), names.substr(0, cut), cut < names.size() ? ", …" : "");
  }
  fmt::print("the positive potential sums to {:+.0f} and the negative to {:+.0f} {} Å²\n",
             result.totals.positive_integral, result.totals.negative_integral, info(result.unit()).name);
}

}  // namespace

void run_surface(const Options& options) {
  if (!options.output.empty()) require_mesh_name("-o", options.output);
  check_table("--residues", options.residue_table);
  check_table("--patches", options.patch_table);
  require_distinct(options.residue_table, options.patch_table);
  const SurfaceResult result = ConsoleEngine(options).surface(options.arguments, !options.output.empty());
  if (!options.output.empty()) export_meshes(options.output, result.source());
  if (!options.residue_table.empty()) export_table(options.residue_table, result.residues);
  if (!options.patch_table.empty()) export_table(options.patch_table, result.patches);
  options.json ? print_json(json_of(result)) : print_patches(result);
}

void run_lines(const Options& options) {
  check_table("-o", options.output);
  const LinesResult result = ConsoleEngine(options).lines(options.arguments);
  if (!options.output.empty() || !options.json) deliver(result.points, options.output);
  if (options.json) print_json(json_of(result));
}

void run_histogram(const Options& options) {
  check_table("-o", options.output);
  const HistogramResult result = ConsoleEngine(options).histogram(options.arguments);
  if (!options.output.empty() || !options.json) deliver(result.bins, options.output);
  if (options.json) print_json(json_of(result));
}

void run_compare(const Options& options) {
  const bool wants_atoms = is_structure_name(options.output);
  if (!options.output.empty()) (wants_atoms ? require_structure_name : require_map_name)("-o", options.output);
  const ComparisonResult result = ConsoleEngine(options).compare(options.arguments);
  if (wants_atoms) export_structure(options.output, result.source());
  if (!wants_atoms && !options.output.empty()) {
    const PlacedMap placed = map_of(result.source());
    export_map(options.output, placed);
    note_placement(options.output, placed.map.grid);
  }
  if (options.json) return print_json(json_of(result));

  const Similarity& found = result.similarity;
  if (found.points == 0)
    return fmt::print("no similarity can be given: the grid has no field 3 to 7 Å from the atoms\n");
  fmt::print(
      "compared with: {}\nHodgkin index {:.4f}, Carbó index {:.4f}, RMS difference {:.4g} {}, on {} 3 to 7 Å from the "
      "atoms\n",
      result.other, found.hodgkin, found.carbo, found.rms_difference, info(result.unit()).name,
      counted(found.points, "point"));
}

void run_ions(const Options& options) {
  if (!options.output.empty()) require_structure_name("-o", options.output);
  const IonsResult result = ConsoleEngine(options).ions(options.arguments);
  if (!options.output.empty()) export_structure(options.output, result.source());
  options.json ? print_json(json_of(result)) : deliver(result.ions, "");
}

}  // namespace molvolt::cli
