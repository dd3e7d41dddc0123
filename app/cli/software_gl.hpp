#pragma once

namespace molvolt {

// Starts this program again with the software OpenGL driver that ./run fetches. Returns only if that
// driver is not there, or is the one that has just failed.
void restart_with_software_gl(char** argv);

}  // namespace molvolt
