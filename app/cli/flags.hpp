#pragma once

#include <CLI/CLI.hpp>

#include "engine/commands/command.hpp"

namespace molvolt::cli {

// This checks a number's bounds, and writes it again in a form that CLI11 can read in only one way.
CLI::Validator within(const Bounds& bounds);

// Makes the flag of one of a command's options. It fills the call.
void add_flag(CLI::App& app, const Option& option, Call& call);

}  // namespace molvolt::cli
