#pragma once

#include <CLI/CLI.hpp>
#include <span>

#include "app/cli/options.hpp"

namespace molvolt::cli {

class Flags;

// This is a row of the table of commands that work on a molecule.
struct Command {
  const char* name;  // empty for the window
  const char* summary;
  bool needs_files;
  void (*define)(Flags&);
  void (*run)(const Options&);
  Request (*defaults)() = nullptr;  // in place of the usual ones
};

std::span<const Command> commands();

void define_command(const Command& command, CLI::App& app, Options& options);  // its flags then fill the options

}  // namespace molvolt::cli
