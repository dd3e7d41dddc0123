#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <ranges>

#include "app/cli/common.hpp"
#include "compute/core/elements.hpp"
#include "compute/dynamics/simulation.hpp"
#include "compute/io/file_set.hpp"

namespace molvolt::cli {
namespace {

void print_vector(const char* label, const Vec3d& v, const char* unit) {
  fmt::print("{:<12}{:.3f} {:.3f} {:.3f} {}\n", label, v.x, v.y, v.z, unit);
}

std::map<std::string, Index> elements_of(const Structure& structure) {
  std::map<std::string, Index> elements;
  for (const Atom& atom : structure.atoms) ++elements[element_symbol(atom.element)];
  return elements;
}

std::vector<std::string> assemblies_of(const Structure& structure) {
  const auto names = std::views::transform(structure.assemblies, &Assembly::name);
  return {names.begin(), names.end()};
}

Json structure_json(const Structure& structure) {
  Json result{{"atoms", structure.atoms.size()},
              {"residues", structure.residues.size()},
              {"frames", structure.frame_count},
              {"elements", elements_of(structure)}};
  if (structure.has_charges) result["net_charge"] = net_charge(structure);
  if (!structure.positions.empty()) result["centroid"] = to_json(centroid(structure.positions));
  if (!structure.positions.empty() && structure.has_charges) result["dipole"] = to_json(dipole(structure));
  if (!structure.assemblies.empty()) result["assemblies"] = assemblies_of(structure);
  return result;
}

void print_structure(const Structure& structure) {
  std::vector<std::string> counts;
  for (const auto& [symbol, count] : elements_of(structure)) counts.push_back(fmt::format("{} {}", symbol, count));
  fmt::print("atoms       {}\nresidues    {}\nframes      {}\nelements    {}\n", structure.atoms.size(),
             structure.residues.size(), structure.frame_count, fmt::join(counts, ", "));
  if (!structure.assemblies.empty()) fmt::print("assemblies  {}\n", fmt::join(assemblies_of(structure), ", "));
  if (!structure.positions.empty()) print_vector("centroid", centroid(structure.positions), "Å");
  if (!structure.has_charges) {
    fmt::print("charges     none; the other commands prepare it first\n");
    return;
  }
  fmt::print("net charge  {:+.4f} e\n", std::round(net_charge(structure) * 1e4) / 1e4 + 0.0);
  if (!structure.positions.empty()) print_vector("dipole", dipole(structure), "e Å, about the origin");
  const auto obstacle = structure.positions.empty()
                            ? force_field_obstacle(structure)
                            : dynamics_obstacle(structure, {.solvent = usual_solvent(structure)});
  fmt::print("dynamics    {}\n", obstacle ? "no: " + *obstacle : "yes");
}

void describe_map(const Map& map, bool as_json, Json& result) {
  const auto lowest = std::ranges::min_element(map.values);
  const auto highest = std::ranges::max_element(map.values);
  const Vec3d peak = map.grid.point(highest - map.values.begin());
  const double scale = map.units_per_kcal();
  if (as_json) {
    result.update(to_json(map.grid));
    result.update({{"peak", to_json(peak)},
                   {"minimum", *lowest * scale},
                   {"maximum", *highest * scale},
                   {"units", info(map.unit).name}});
    return;
  }
  fmt::print("shape       {} × {} × {}\n", map.grid.shape.x, map.grid.shape.y, map.grid.shape.z);
  print_vector("origin", map.grid.origin, "Å");
  print_vector("spacing", map.grid.spacing, "Å");
  print_vector("peak", peak, "Å");
  fmt::print("values      {:.6g} to {:.6g} {}\n", *lowest * scale, *highest * scale, info(map.unit).name);
  if (!map.model.empty()) fmt::print("model       {}\n", map.model);
}

}  // namespace

void run_info(const Options& options) {
  const FileSet files = sort_files(options.input.files);
  Structure structure = read_atoms(files);
  add_coordinates(structure, files.coordinates);
  std::optional<Map> map;
  if (!files.map.empty()) map = read_map(files.map, options.input.map_unit, structure);
  tell_notes(structure);

  Json result = Json::object();
  if (!files.atoms.empty() && options.json) result = structure_json(structure);
  if (!files.atoms.empty() && !options.json) print_structure(structure);
  if (map) describe_map(*map, options.json, result);
  if (options.json) print_json(result);
}

}  // namespace molvolt::cli
