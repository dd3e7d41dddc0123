#include <cstdio>

#include "app/cli/command_line.hpp"
#include "app/cli/exit_report.hpp"
#include "app/cli/software_gl.hpp"
#include "compute/user/user_kernel.hpp"

int main(int argc, char** argv) {
  using namespace molvolt;
  const cli::ExitReport report = cli::exit_report_of([&] {
    argc == 2 && argv[1] == std::string_view(user::kSandboxFlag) ? user::serve_sandbox() : cli::run(argc, argv);
  });
  if (report.status == cli::kNoOpenGl) restart_with_software_gl(argv);
  if (report.status != cli::kSuccess) std::fprintf(stderr, "molvolt: %s\n", report.message.c_str());
  return report.status;
}
