#include <cstdio>

#include "app/cli/command_line.hpp"
#include "app/cli/outcome.hpp"
#include "app/gui/software_gl.hpp"
#include "compute/user/user_kernel.hpp"

int main(int argc, char** argv) {
  using namespace molvolt;
  const cli::Outcome outcome = cli::outcome_of([&] {
    argc == 2 && argv[1] == std::string_view(user::kSandboxFlag) ? user::serve_sandbox() : cli::run(argc, argv);
  });
  if (outcome.status == cli::kNoOpenGl) restart_with_software_gl(argv);
  if (outcome.status != cli::kSuccess) std::fprintf(stderr, "molvolt: %s\n", outcome.message.c_str());
  return outcome.status;
}
