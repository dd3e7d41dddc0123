#include "app/cli/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "app/cli/commands.hpp"
#include "app/cli/completion.hpp"
#include "app/cli/console.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "engine/commands/output_checks.hpp"

namespace molvolt::cli {
namespace {

// The fewest letters to add, remove, change or swap with their neighbour (Damerau and Levenshtein's distance).
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector distance(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      std::size_t& here = distance[i][j] = i + j;
      if (i == 0 || j == 0) continue;
      here = std::min(
          {distance[i - 1][j] + 1, distance[i][j - 1] + 1, distance[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        here = std::min(here, distance[i - 2][j - 2] + 1);
    }
  }
  return distance[a.size()][b.size()];
}

// A first word that is no flag, no command and no file, and is not spelt as a file or a pattern, was meant for a
// command.
void refuse_mistyped_command(const CLI::App& program, const std::string& word) {
  std::error_code ignored;
  if (word.empty() || word.starts_with('-') || word.find_first_of("./*?[:") != std::string::npos ||
      (std::filesystem::exists(word, ignored) && !std::filesystem::is_directory(word, ignored)) ||
      program.get_subcommand_no_throw(word) != nullptr)
    return;
  const auto distance_of = [typed = in_capitals(word)](const CLI::App* command) {
    const std::string name = in_capitals(command->get_name());
    return name.starts_with(typed) ? 0 : edit_distance(typed, name);
  };
  const CLI::App* nearest = std::ranges::min(program.get_subcommands({}), {}, distance_of);
  const bool is_near = 2 * distance_of(nearest) <= word.size();
  throw UsageError(fmt::format("{} is no command, and no file{}", excerpt(word),
                               is_near ? "; the nearest command is " + nearest->get_name() : ""));
}

// An assembly's name has no dot, so "--assembly 1abc.pdb" names a file, and asks for its first assembly.
void take_file_from_assembly(Options& options) {
  const Json* name = options.arguments.find("assembly");
  if (name == nullptr || name->get<std::string>().find('.') == std::string::npos) return;
  options.files.emplace_back(name->get<std::string>());
  options.arguments.set("assembly", "");
}

void note_repeated_flags(const CLI::App& app) {
  for (const CLI::Option* option : app.get_options()) {
    const auto values = static_cast<std::size_t>(option->get_items_expected_max());
    if (option->get_multi_option_policy() == CLI::MultiOptionPolicy::TakeLast && values > 0 &&
        option->results().size() > values)
      tell(fmt::format("{} is given more than once, and only the last counts", option->get_name()));
  }
}

}  // namespace

void run(int argc, char** argv, Ranks* ranks) {
  CLI::App program("molvolt shows a molecule's electric field, live. With no command, it opens the window.", "molvolt");
  program.set_version_flag("--version", "molvolt " MOLVOLT_VERSION);
  program.require_subcommand(0, 1);
  program.get_formatter()->label("SUBCOMMAND", "COMMAND");

  std::vector<char*> words(argv, argv + argc);
  std::string apbs = "apbs";
  if (std::filesystem::path(argv[0]).filename() == apbs) words.insert(words.begin() + 1, apbs.data());

  // Defining the flags of every command would take longer than many a command does.
  const auto may_ask_for = [](const Command& command) {
    return [&command](std::string_view word) { return word == command.name || word == "completion"; };
  };
  std::vector<Options> options(commands().size(), {{.ranks = ranks}, argv});
  std::vector<CLI::App*> apps(commands().size());
  for (std::size_t n = 0; n < commands().size(); ++n) {
    CLI::App& app =
        *(apps[n] =
              n == 0 ? &program : program.add_subcommand(commands()[n].name, commands()[n].summary)->group("COMMANDS"));
    if (n == 0 || std::ranges::any_of(words, may_ask_for(commands()[n])))
      define_command(commands()[n], app, options[n]);
  }
  program.add_subcommand("completion", "Print the completion script for bash and zsh")->group("COMMANDS");

  if (words.size() > 1) refuse_mistyped_command(program, words[1]);
  try {
    program.parse(static_cast<int>(words.size()), words.data());
  } catch (const CLI::Success& request) {
    program.exit(request);
    return;
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  if (const auto named = program.get_subcommands(); !named.empty() && !program.parse_order().empty())
    throw UsageError(fmt::format("files and options go after the command: molvolt {} ...", named[0]->get_name()));
  if (ranks == nullptr && program.got_subcommand("completion")) return fmt::print("{}", completion_script(program));
  const auto chosen = std::find_if(apps.rbegin(), apps.rend(), [](const CLI::App* app) { return app->parsed(); });
  const auto n = apps.rend() - chosen - 1;
  if (ranks != nullptr && (*chosen)->get_option_no_throw("--partition") == nullptr)
    throw UsageError("molvolt-mpi runs map, average, probe, solvation, binding and batch; molvolt runs the rest");
  if (n == 0 && !options[0].files.empty()) refuse_mistyped_command(program, options[0].files[0]);
  take_file_from_assembly(options[n]);
  snap_grid_for_ccp4(options[n]);
  if (options[n].leads()) note_repeated_flags(**chosen);
  run_command(commands()[n], options[n]);
}

}  // namespace molvolt::cli
