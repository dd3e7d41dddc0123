#include "compute/platform/process.hpp"

#include <malloc.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

namespace molvolt {

int process_id() { return getpid(); }

std::filesystem::path program_path() { return std::filesystem::canonical("/proc/self/exe"); }

void restart_with_variable(const char* variable, const char* value, char** argv) {
  if (setenv(variable, value, 1) == 0) execv("/proc/self/exe", argv);
}

void die_with_parent() { prctl(PR_SET_PDEATHSIG, SIGKILL); }

void exit_without_cleanup(int status) { _exit(status); }

void keep_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

}  // namespace molvolt
