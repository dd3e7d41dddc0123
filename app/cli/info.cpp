#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <nlohmann/json.hpp>

#include "app/cli/common.hpp"
#include "compute/engine/simulation.hpp"
#include "compute/io/formats.hpp"
#include "compute/model/elements.hpp"

namespace molvolt::cli {

void run_info(const Options& options) {
  const Structure structure = read_files(options.files);
  tell_notes(structure);
  std::map<std::string, Index> elements;
  for (const Atom& atom : structure.atoms) ++elements[element_symbol(atom.element)];
  const bool positioned = !structure.positions.empty();

  if (options.json) {
    Json result{{"atoms", structure.atoms.size()},
                {"residues", structure.residues.size()},
                {"frames", structure.frame_count},
                {"elements", elements},
                {"net_charge", net_charge(structure)}};
    if (positioned) {
      result["centroid"] = to_json(centroid(structure.positions));
      result["dipole"] = to_json(dipole(structure));
    }
    print_json(result);
    return;
  }

  std::vector<std::string> counts;
  counts.reserve(elements.size());
  for (const auto& [symbol, count] : elements) counts.push_back(fmt::format("{} {}", symbol, count));
  fmt::print("atoms       {}\nresidues    {}\nframes      {}\nelements    {}\nnet charge  {:+.4f} e\n",
             structure.atoms.size(), structure.residues.size(), structure.frame_count, fmt::join(counts, ", "),
             std::round(net_charge(structure) * 1e4) / 1e4 + 0.0);
  const auto print_vector = [](const char* label, const Vec3d& v, const char* unit) {
    fmt::print("{:<12}{:.3f} {:.3f} {:.3f} {}\n", label, v.x, v.y, v.z, unit);
  };
  if (positioned) {
    print_vector("centroid", centroid(structure.positions), "Å");
    print_vector("dipole", dipole(structure), "e Å, about the origin");
  }
  const auto obstacle = dynamics_obstacle(structure, Solvent::obc2);
  fmt::print("dynamics    {}\n", obstacle ? "no: " + *obstacle : "yes");
}

}  // namespace molvolt::cli
