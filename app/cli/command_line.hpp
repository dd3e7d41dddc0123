#pragma once

#include "compute/parallel/ranks.hpp"

namespace molvolt::cli {

// Runs the command that the arguments name, or prints help or the version. Throws UsageError for bad options.
// With ranks, it runs only the commands that they can share.
void run(int argc, char** argv, Ranks* ranks = nullptr);

}  // namespace molvolt::cli
