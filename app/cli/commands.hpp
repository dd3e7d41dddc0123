#pragma once

#include <CLI/CLI.hpp>

#include "app/cli/options.hpp"
#include "engine/commands/command.hpp"

namespace molvolt::cli {

void define_command(const Command& command, CLI::App& app, Options& options);  // its flags then fill the options
void run_command(const Command& command, const Options& options);

}  // namespace molvolt::cli
