// What the command line adds to the engine's table of commands: the files, flags of its own, and the printing.
#include "app/cli/commands.hpp"

#include <fmt/format.h>

#include <map>

#include "app/cli/flags.hpp"
#include "compute/bench/catalogue.hpp"
#include "compute/core/errors.hpp"

namespace molvolt::cli {
namespace {

void define_window(CLI::App& app, Options& options) {
  const auto open_page = [&options](const std::string& page) {
    const char* found = lab::find_page(page);
    if (found == nullptr) throw UsageError(fmt::format("--lab {}: there is no such page; try ladder", excerpt(page)));
    options.lab_page = found;
  };
  app.add_option_function<std::string>("--lab", open_page, "Open the lab at this page, such as ladder")
      ->type_name("PAGE");
  app.add_flag("--present", options.presents, "Open the lab in large type");
  app.add_option("--results", options.lab_results, "Show the lab results in this .json file");
  app.add_option("--quit-after", options.quit_after, "Close this many seconds after the first map")
      ->transform(within({0, 1e9}));
  app.add_option("--screenshot", options.screenshot, "Write the whole window to this PNG file when it closes");
}

void define_apbs(CLI::App& app, Options& options) {
  app.set_version_flag("--version", "molvolt " MOLVOLT_VERSION ", for the input files of APBS 3.4");
  app.add_option("--output-file", options.output, "Write the energies to this file too, in APBS's flat format");
  app.add_option("--output-format", "Of that file")->check(CLI::IsMember({"flat"}, CLI::ignore_case));
  app.add_option("--link", options.link_folder, "Make a link named apbs in this folder, for programs that run APBS")
      ->type_name("FOLDER")
      ->excludes("FILE");
}

std::string help_on_files(const Command& command) {
  const std::string_view name = command.name;
  if (name == "apbs") return "An input file of APBS";
  if (name == "batch")
    return "Structures; folders of them; patterns, as \"models/*.cif\"; or a .csv list with the columns file, variant, "
           "ph "
           "and name";
  return fmt::format(
      "A structure, or a topology with coordinates or trajectories, and perhaps a map; a scene; or a code, as pdb:1aki "
      "or af:P04629{}",
      command.input == Command::Input::entry_or_sample ? " (default: a sample)" : "");
}

}  // namespace

void define_command(const Command& command, CLI::App& app, Options& options) {
  const std::string_view name = command.name;
  app.option_defaults()->group("OPTIONS")->take_last();
  if (command.input != Command::Input::none)
    app.add_option("FILE", options.files, help_on_files(command))->take_all()->type_name("");
  if (name == "apbs") {
    define_apbs(app, options);
  } else {
    app.add_flag("--json", options.json, "Print the result as one JSON object");
  }
  if (name.empty()) define_window(app, options);
  for (const Option& option : command.options()) add_flag(app, option, options);
  if (CLI::Option* random = app.get_option_no_throw("--random-atoms")) random->excludes("FILE");
}

void run_command(const Command& command, const Options& options) {
  static const std::map<std::string_view, void (*)(const Options&)> runners{{"", run_window},
                                                                            {"info", run_info},
                                                                            {"map", run_map},
                                                                            {"probe", run_probe},
                                                                            {"surface", run_surface},
                                                                            {"lines", run_lines},
                                                                            {"histogram", run_histogram},
                                                                            {"average", run_average},
                                                                            {"compare", run_compare},
                                                                            {"ions", run_ions},
                                                                            {"solvation", run_solvation},
                                                                            {"binding", run_binding},
                                                                            {"scan", run_scan},
                                                                            {"batch", run_batch},
                                                                            {"pka", run_pka},
                                                                            {"apbs", run_apbs},
                                                                            {"select", run_select},
                                                                            {"methods", run_methods},
                                                                            {"prepare", run_prepare},
                                                                            {"energy", run_energy},
                                                                            {"md", run_md},
                                                                            {"render", run_render},
                                                                            {"bench", run_bench},
                                                                            {"tune", run_tune},
                                                                            {"lab", run_lab},
                                                                            {"doctor", run_doctor}};
  const bool needs_files = command.input == Command::Input::entry || command.input == Command::Input::files;
  if (needs_files && options.files.empty() && options.link_folder.empty()) throw UsageError("FILE is required");
  if (command.check_outputs != nullptr) command.check_outputs(options);
  runners.at(command.name)(options);
}

}  // namespace molvolt::cli
