// The commands that give Poisson–Boltzmann energies, and pKa values.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/cli/console.hpp"
#include "compute/core/text.hpp"
#include "engine/commands/perform.hpp"
#include "engine/operations/results_json.hpp"
#include "engine/output/pb_text.hpp"

namespace molvolt::cli {
namespace {

void print_solvation(const SolvationResult& result) {
  fmt::print("solvation energy {:.2f}{} kcal/mol{}\n", result.solvation,
             result.uncertainty ? fmt::format(" ± {:.2f}", *result.uncertainty) : "",
             result.uncertainty ? ", extrapolated to a spacing of 0" : "");
  if (result.deviation)
    fmt::print("that is the mean of {} frames, with a standard deviation of {:.2f}\n", result.frame_count,
               *result.deviation);
  fmt::print("Coulomb energy   {:.2f} kcal/mol, in the inner dielectric\nmodel {}; {}, took {:.3g} s\n", result.coulomb,
             result.model, describe_effort(result.report), result.report.seconds);
}

void print_binding(const BindingResult& result) {
  constexpr std::size_t kMostResidues = 10, kMostFrames = 20;
  const BindingTerms& terms = result.terms;
  fmt::print("electrostatic binding energy {:+9.2f}{} kcal/mol\n", terms.total(),
             result.error ? fmt::format(" ± {:.2f}", *result.error) : "");
  fmt::print("  desolvation of the part    {:+9.2f}\n  desolvation of the partner {:+9.2f}\n", terms.part_desolvation,
             terms.partner_desolvation);
  fmt::print("  screened interaction       {:+9.2f}  ({:+.2f} in the inner dielectric alone)\n", terms.interaction,
             terms.coulomb);
  fmt::print("surface term, not included   {:+9.2f}  (of {:.0f} Å² buried)\n", result.surface_term, terms.buried_area);
  if (!std::isnan(terms.complementarity))
    fmt::print("complementarity              {:+9.2f}  (from -1 to +1)\n", terms.complementarity);
  if (result.deviation)
    fmt::print("these are the means of {} frames, whose energies have a standard deviation of {:.2f}\n",
               result.frames.rows.size(), *result.deviation);
  if (result.deviation && result.frames.rows.size() <= kMostFrames) print_table(result.frames, {0, 1, 7, 8});
  if (!result.salts.rows.empty()) print_table(result.salts, {0, 1});
  if (result.salt_slope)
    fmt::print("by that slope, binding {} {:.2f} ions\n", *result.salt_slope > 0 ? "releases" : "takes up",
               std::abs(*result.salt_slope));
  if (!result.phs.rows.empty()) print_table(result.phs);
  print_table(result.residues, {0, 5, 1, 2, 3}, kMostResidues);
  Table bonds = result.contacts;
  std::erase_if(bonds.rows, [](const auto& row) { return std::get<std::string>(row[2]) == "contact"; });
  if (!bonds.rows.empty())
    result.deviation ? print_table(bonds, {0, 1, 2, 3, 4}, kMostFrames) : print_table(bonds, {0, 1, 2, 3}, kMostFrames);
  fmt::print("\nmodel {}; {}, took {:.3g} s\n", result.model, describe_effort(result.report), result.report.seconds);
}

void print_variants(const VariantsResult& result) {
  Table table = result.original;
  std::ranges::copy(result.variants.rows, std::back_inserter(table.rows));
  print_table(table);
  fmt::print("\nA variant's row has its changes from the original. Areas are beyond ±{:.3g} {}.\n", result.patch_level,
             info(result.unit).name);
  fmt::print("model {}; {} took {:.3g} s\n", result.model, counted(std::ssize(result.variants.rows), "variant"),
             result.seconds);
}

void print_pka(const PkaResult& result) {
  const bool has_frames = result.frame_count > 1;
  if (!result.sites.rows.empty())
    has_frames ? print_table(result.sites, {0, 1, 8, 2, 4, 5, 6, 7, 3})
               : print_table(result.sites, {0, 1, 2, 4, 5, 6, 7, 3});
  if (!result.coupled.rows.empty()) print_table(result.coupled);
  Table charges = result.curves;
  std::erase_if(charges.rows, [](const auto& row) { return std::fmod(std::get<double>(row[0]), 1) != 0; });
  print_table(charges, {0, 1});
  fmt::print("\nThe four causes add up to the shift from a model compound. Sites' charges are at pH {:g}.\n",
             result.ph);
  if (has_frames) fmt::print("These are the means of {} frames.\n", result.frame_count);
  fmt::print("isoelectric point {}{}; took {:.3g} s\n",
             result.pi ? fmt::format("{:.2f}", *result.pi) : "not from 0 to 14",
             result.pi_deviation ? fmt::format(" ± {:.2f}", *result.pi_deviation) : "", result.seconds);
}

}  // namespace

void run_pka(const Options& options) {
  ConsoleEngine engine(options);
  const PkaResult result = perform_pka(engine, options);
  options.json ? print_json(json_of(result)) : print_pka(result);
}

void run_solvation(const Options& options) {
  ConsoleEngine engine(options);
  const SolvationResult result = perform_solvation(engine, options);
  if (!options.leads()) return;
  options.json ? print_json(json_of(result)) : print_solvation(result);
}

void run_binding(const Options& options) {
  ConsoleEngine engine(options);
  const BindingResult result = perform_binding(engine, options);
  if (!options.leads()) return;
  options.json ? print_json(json_of(result)) : print_binding(result);
}

void run_scan(const Options& options) {
  ConsoleEngine engine(options);
  const VariantsResult result = perform_scan(engine, options);
  options.json ? print_json(json_of(result)) : print_variants(result);
}

}  // namespace molvolt::cli
