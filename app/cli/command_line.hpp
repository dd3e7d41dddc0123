#pragma once

namespace molvolt::cli {

// Runs the command that the arguments name, or prints help or the version. Throws UsageError for bad options.
void run(int argc, char** argv);

}  // namespace molvolt::cli
