#include "app/cli/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "app/cli/commands.hpp"
#include "app/cli/completion.hpp"
#include "compute/core/errors.hpp"

namespace molvolt::cli {
namespace {

Options options_of(const Scene& scene, bool may_be_all) {
  Options options{.input = scene.input, .scene = scene, .may_be_all = may_be_all, .settings = scene.settings};
  options.figure.size = scene.viewing.size;
  if (may_be_all) options.settings.method.method = Method::direct;
  return options;
}

// The commands that take no molecule.
void add_service_commands(CLI::App& program, Options& options) {
  CLI::App* doctor = program.add_subcommand("doctor", "Check the GPU, the drivers and OpenGL, and say what to mend");
  doctor->group("COMMANDS")->add_flag("--json", options.json, "Print the result as one JSON object");
  program.add_subcommand("completion", "Print the completion script for bash and zsh")->group("COMMANDS");
}

}  // namespace

void run(int argc, char** argv, Ranks* ranks) {
  CLI::App program("molvolt shows a molecule's electric field, live. With no command, it opens the window.", "molvolt");
  program.set_version_flag("--version", "molvolt " MOLVOLT_VERSION);
  program.require_subcommand(0, 1);
  program.get_formatter()->label("SUBCOMMAND", "COMMAND");

  std::vector<Options> options(commands().size());
  std::vector<CLI::App*> apps(commands().size());
  for (std::size_t n = 0; n < commands().size(); ++n) {
    CLI::App& app =
        *(apps[n] =
              n == 0 ? &program : program.add_subcommand(commands()[n].name, commands()[n].summary)->group("COMMANDS"));
    define_command(commands()[n], app, options[n]);
  }
  add_service_commands(program, options[0]);

  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    program.exit(request);
    return;
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  if (const auto named = program.get_subcommands(); !named.empty() && !program.parse_order().empty())
    throw UsageError(fmt::format("files and options go after the command: molvolt {} ...", named[0]->get_name()));
  if (ranks == nullptr && program.got_subcommand("doctor")) return run_doctor(options[0], argv);
  if (ranks == nullptr && program.got_subcommand("completion")) return fmt::print("{}", completion_script(program));
  const auto chosen = std::find_if(apps.rbegin(), apps.rend(), [](const CLI::App* app) { return app->parsed(); });
  const auto n = apps.rend() - chosen - 1;
  if (ranks != nullptr && (*chosen)->get_option_no_throw("--partition") == nullptr)
    throw UsageError("molvolt-mpi runs map, average and probe; molvolt runs the rest");
  if (commands()[n].needs_files && options[n].input.files.empty()) throw UsageError("FILE is required");
  // A scene takes the defaults' place, so the flags are read again on top of it.
  if (std::ranges::any_of(options[n].input.files, is_scene)) {
    options[n] = options_of(load_scene(options[n].input.files), options[n].may_be_all);
    program.parse(argc, argv);
  }
  options[n].ranks = ranks;
  commands()[n].run(options[n]);
}

}  // namespace molvolt::cli
