#pragma once

#include <CLI/CLI.hpp>
#include <string>

namespace molvolt::cli {

// A script that completes commands, flags, choices and files in bash, or in zsh.
std::string completion_script(const CLI::App& program);

}  // namespace molvolt::cli
