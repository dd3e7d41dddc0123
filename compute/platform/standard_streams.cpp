#include "compute/platform/standard_streams.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <initializer_list>

namespace molvolt {

bool stderr_is_terminal() { return isatty(STDERR_FILENO) == 1; }

SilencedOutput::SilencedOutput() : saved_stderr_(dup(STDERR_FILENO)) {
  const int nowhere = open("/dev/null", O_WRONLY);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, stream);
}

SilencedOutput::~SilencedOutput() { close(saved_stderr_); }

void SilencedOutput::restore_stderr() const { dup2(saved_stderr_, STDERR_FILENO); }

}  // namespace molvolt
