#include "compute/platform/interrupts.hpp"

#include <csignal>
#include <initializer_list>

namespace molvolt {
namespace {

volatile std::sig_atomic_t interrupted = 0;

void note_interrupt(int /*signal*/) { interrupted = 1; }

}  // namespace

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, note_interrupt);
  if (std::signal(SIGHUP, note_interrupt) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // stays ignored, as under nohup
}

bool was_interrupted() { return interrupted != 0; }

}  // namespace molvolt
