#include "compute/platform/interrupts.hpp"

#include <csignal>
#include <initializer_list>

namespace molvolt {
namespace {

volatile std::sig_atomic_t interrupted = 0;

}  // namespace

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { interrupted = 1; });
}

bool was_interrupted() { return interrupted != 0; }

}  // namespace molvolt
