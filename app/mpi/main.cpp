// molvolt-mpi: every rank runs the same command, and rank 0 speaks and writes for them all.
#include <cstdio>
#include <optional>
#include <thread>

#include "app/cli/command_line.hpp"
#include "app/cli/exit_report.hpp"
#include "app/mpi/mpi_ranks.hpp"
#include "compute/platform/standard_streams.hpp"
#include "compute/user/user_kernel.hpp"

int main(int argc, char** argv) {
  using namespace molvolt;
  if (argc == 2 && argv[1] == std::string_view(user::kSandboxFlag))
    return cli::exit_report_of(user::serve_sandbox).status;
  MpiRanks ranks(argc, argv);
  const int rank = ranks.place().rank;
  std::optional<SilencedOutput> silenced;
  if (rank > 0) silenced.emplace();
  const cli::ExitReport report = cli::exit_report_of([&] { cli::run(argc, argv, &ranks); });
  if (report.status == cli::kSuccess) return cli::kSuccess;
  // Bad input fails on every rank, and is best said once.
  if (rank > 0) std::this_thread::sleep_for(std::chrono::seconds(1));
  if (silenced) silenced->restore_stderr();
  std::fprintf(stderr, "molvolt: %s%s\n", rank > 0 ? ("rank " + std::to_string(rank) + ": ").c_str() : "",
               report.message.c_str());
  if (ranks.place().size > 1) MpiRanks::abort(report.status);
  return report.status;
}
