#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/cli/common.hpp"
#include "compute/core/errors.hpp"
#include "compute/io/formats.hpp"
#include "compute/io/output_file.hpp"

namespace molvolt::cli {
namespace {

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

}  // namespace

void run_prepare(const Options& options) {
  const Format& format = output_format("-o", options.output, [](const Format& candidate) {
    return candidate.write_structure != nullptr && candidate.read_structure != nullptr;
  });
  require_writable(options.output);
  Options forced = options;
  forced.input.preparation.replace_charges = true;
  const Molecule molecule = open_one_frame(forced).molecule;
  if (!molecule->report) throw InputError(molecule->source, "a structure is needed here, not a map");
  const PreparationReport& report = *molecule->report;
  write_file(options.output, [&](std::ostream& out) { format.write_structure(out, *molecule); });

  if (options.json) {
    print_json({{"atoms", molecule->charged()},
                {"net_charge", std::round(net_charge(*molecule) * 1e4) / 1e4 + 0.0},
                {"disulfides", report.disulfides},
                {"heavy_atoms_added", report.heavy_atoms_added},
                {"hydrogens_added", report.hydrogens_added},
                {"left_out", findings_json(report.left_out, "reason")},
                {"changed", findings_json(report.changed, "change")},
                {"notes", molecule->notes}});
    return;
  }
  for (const Finding& finding : report.changed) fmt::print("{}\n", describe(finding));
  fmt::print("wrote {}\n", options.output.string());
}

}  // namespace molvolt::cli
