#pragma once

#include <CLI/CLI.hpp>
#include <span>

#include "app/cli/options.hpp"

namespace molvolt::cli {

// One that works on a molecule.
struct Command {
  const char* name;  // empty for the window
  const char* summary;
  bool needs_files;
  void (*define)(CLI::App&, Options&);
  void (*run)(const Options&);
};

std::span<const Command> commands();

void define_command(const Command& command, CLI::App& app, Options& options);  // its flags then fill the options

}  // namespace molvolt::cli
