#pragma once

namespace molvolt {

// From now on SIGINT (Ctrl-C), SIGTERM and SIGHUP do not end the process; they only make was_interrupted() true. This
// takes the place of any earlier handler, such as that of remove_unfinished_files_on_signals().
void catch_interrupts();

bool was_interrupted();

}  // namespace molvolt
