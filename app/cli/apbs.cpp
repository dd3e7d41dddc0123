// The command that stands in for APBS. Programs read what APBS prints, so those lines are as APBS 3.4 has them.
#include <fmt/ostream.h>

#include "app/cli/console.hpp"
#include "compute/core/errors.hpp"
#include "compute/io/output_file.hpp"
#include "compute/platform/process.hpp"

namespace molvolt::cli {
namespace {

void make_link(const std::filesystem::path& folder) {
  const std::filesystem::path link = folder / "apbs";
  std::error_code error;
  std::filesystem::create_directories(folder, error);  // if this fails, so does the link
  if (!std::filesystem::equivalent(link, program_path(), error))
    std::filesystem::create_symlink(program_path(), link, error);
  if (error) throw InputError(link.string(), "the link cannot be made: " + error.message());
  fmt::print("{} now runs molvolt's solver\n", link.string());
}

std::string terms_of(const ApbsResult& result, const ApbsInput::Print& print) {
  std::string text;
  for (const auto& [calculation, sign] : print.terms)
    text += fmt::format("{}{} ({})",
                        text.empty() ? ""
                        : sign > 0   ? " + "
                                     : " - ",
                        calculation + 1, result.calculations[calculation].asked.name);
  return text;
}

void print_results(const ApbsResult& result) {
  fmt::print("molvolt " MOLVOLT_VERSION ", in place of APBS\n");
  for (int number = 1; const ApbsResult::Calculation& done : result.calculations) {
    fmt::print("----------------------------------------\nCALCULATION #{} ({}): MULTIGRID\n", number++,
               done.asked.name);
    const Grid& grid = done.grid;
    fmt::print("  Grid dimensions: {} x {} x {}\n  Grid spacings: {:.3f} x {:.3f} x {:.3f}\n", grid.shape.x,
               grid.shape.y, grid.shape.z, grid.spacing.x, grid.spacing.y, grid.spacing.z);
    if (done.energy) fmt::print("  Total electrostatic energy = {:.12E} kJ/mol\n", *done.energy);
    if (!done.of_atoms.empty()) fmt::print("  Per-atom energies:\n");
    for (std::size_t i = 0; i < done.of_atoms.size(); ++i)
      fmt::print("      Atom {}:  {:.12E} kJ/mol\n", i, done.of_atoms[i]);
    for (const ApbsInput::Write& write : done.asked.writes) fmt::print("  Wrote {}\n", write.path.string());
  }
  if (!result.prints.empty()) fmt::print("----------------------------------------\nPRINT STATEMENTS\n");
  for (const ApbsInput::Print& print : result.prints)
    fmt::print(
        "\nprint energy {} end\n  Local net energy (PE 0) = {:.12E} kJ/mol\n  Global net ELEC energy = {:.12E} "
        "kJ/mol\n",
        terms_of(result, print), result.sum_of(print), result.sum_of(print));
}

void write_flat_output(std::ostream& out, const ApbsResult& result) {
  for (int id = 1; const ApbsResult::Calculation& done : result.calculations) {
    const ApbsInput::Calculation& block = done.asked;
    const Grid& grid = done.grid;
    const Vec3d size = grid.last_point() - grid.origin;
    fmt::print(
        out, "elec name {}\n    mol {}\n    dime {} {} {}\n    {}\n    pdie {:.3f}\n    sdie {:.3f}\n    temp {:.3f}\n",
        block.name, block.molecule + 1, grid.shape.x, grid.shape.y, grid.shape.z, block.is_nonlinear ? "npbe" : "lpbe",
        block.inner_dielectric, block.dielectric, block.temperature);
    fmt::print(out, "    calc\n        id {}\n        grid {:.3f} {:.3f} {:.3f}\n        glen {:.3f} {:.3f} {:.3f}\n",
               id++, grid.spacing.x, grid.spacing.y, grid.spacing.z, size.x, size.y, size.z);
    if (done.energy) fmt::print(out, "        totEnergy {:.12E} kJ/mol\n", *done.energy);
    for (std::size_t i = 0; i < done.of_atoms.size(); ++i)
      fmt::print(out, "        atom {} {:.12E} kJ/mol\n", i, done.of_atoms[i]);
    out << "    end\nend\n";
  }
  for (const ApbsInput::Print& print : result.prints)
    fmt::print(out, "print energy {}\n    localEnergy {:.12E} kJ/mol\n    globalEnergy {:.12E} kJ/mol\nend\n",
               terms_of(result, print), result.sum_of(print), result.sum_of(print));
}

}  // namespace

void run_apbs(const Options& options) {
  if (!options.link_folder.empty()) return make_link(options.link_folder);
  if (options.files.size() != 1) throw UsageError("give one of APBS's input files");
  if (!options.output.empty()) require_writable(options.output);
  const ApbsResult result = Engine(console_host(options)).run_apbs(options.files[0], options.arguments, options.output);
  if (!options.output.empty()) write_file(options.output, [&](std::ostream& out) { write_flat_output(out, result); });
  print_results(result);
}

}  // namespace molvolt::cli
