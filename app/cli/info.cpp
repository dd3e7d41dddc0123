// The commands that say what is there: info, select, prepare, methods and doctor.
#include <fmt/ranges.h>

#include "app/cli/console.hpp"
#include "app/cli/software_gl.hpp"
#include "app/drawing/drawing.hpp"
#include "engine/commands/perform.hpp"
#include "engine/operations/results_json.hpp"

namespace molvolt::cli {
namespace {

void print_vector(const char* label, const Vec3d& v, const char* unit) {
  fmt::print("{:<12}{:.3f} {:.3f} {:.3f} {}\n", label, v.x, v.y, v.z, unit);
}

void print_structure(const FileSummary::OfStructure& structure) {
  std::vector<std::string> counts;
  counts.reserve(structure.elements.size());
  for (const auto& [symbol, count] : structure.elements) counts.push_back(fmt::format("{} {}", symbol, count));
  fmt::print("atoms       {}\nresidues    {}\nframes      {}\nelements    {}\n", structure.atoms, structure.residues,
             structure.frames, fmt::join(counts, ", "));
  if (!structure.assemblies.empty()) fmt::print("assemblies  {}\n", fmt::join(structure.assemblies, ", "));
  if (structure.centroid) print_vector("centroid", *structure.centroid, "Å");
  if (!structure.net_charge) return fmt::print("charges     none; the other commands prepare it first\n");
  fmt::print("net charge  {:+.4f} e\n", rounded_charge(*structure.net_charge));
  if (structure.dipole) print_vector("dipole", *structure.dipole, "e Å, about the origin");
  fmt::print("dynamics    {}\n", structure.dynamics_obstacle ? "no: " + *structure.dynamics_obstacle : "yes");
}

void print_map(const FileSummary::OfMap& map) {
  fmt::print("shape       {} × {} × {}\n", map.grid.shape.x, map.grid.shape.y, map.grid.shape.z);
  print_vector("origin", map.grid.origin, "Å");
  print_vector("spacing", map.grid.spacing, "Å");
  print_vector("peak", map.peak, "Å");
  fmt::print("values      {:.6g} to {:.6g} {}\n", map.minimum, map.maximum, info(map.unit).name);
  if (!map.model.empty()) fmt::print("model       {}\n", map.model);
}

}  // namespace

void run_info(const Options& options) {
  const FileSummary summary = Engine(console_host(options)).inspect(options.files, options.arguments);
  if (options.json) return print_json(json_of(summary));
  if (summary.structure) print_structure(*summary.structure);
  if (summary.map) print_map(*summary.map);
}

void run_select(const Options& options) {
  const Table atoms = ConsoleEngine(options).select(options.selection, options.arguments).table;
  if (!options.json) return print_csv(atoms);
  // Row by row, since the JSON of millions of atoms would take gigabytes.
  fmt::print("{{\"atoms\":[");
  for (const auto& row : atoms.rows)
    fmt::print("{}{}", &row == atoms.rows.data() ? "" : ",", to_text(json_of(Table{atoms.columns, {row}})[0]));
  fmt::print("]}}\n");
}

void run_prepare(const Options& options) {
  Options forced = options;
  forced.arguments.set("prepare", true);
  ConsoleEngine engine(forced);
  const Molecule molecule = perform_prepare(engine, forced).molecule;
  if (options.json) return print_json(preparation_json(*molecule));
  for (const Finding& finding : molecule->report.value().changed) fmt::print("{}\n", describe(finding));
  for (const GroupReport& group : molecule->report.value().groups) fmt::print("{}\n", describe(group));
  fmt::print("wrote {}\n", options.output.string());
}

void run_methods(const Options& options) {
  const TextResult methods = ConsoleEngine(options).methods(options.arguments);
  options.json ? print_json(methods_json(methods)) : fmt::print("{}\n", methods.text);
}

void run_doctor(const Options& options) {
  const std::vector<Diagnosis> all =
      Engine(console_host(options)).diagnose([&](Devices& devices, std::vector<Diagnosis>& found) {
        check_drawing(devices, found, [&] { restart_with_software_gl(options.argv); });  // as any command would
      });
  if (options.json) return print_json(json_of(all));
  for (const auto& [subject, found, advice] : all) {
    fmt::print("{:<3}{:<10}{}\n", advice.empty() ? "ok" : "!", subject, found);
    if (!advice.empty()) fmt::print("{:13}{}\n", "", advice);
  }
}

}  // namespace molvolt::cli
