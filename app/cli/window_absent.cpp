// Takes the place of window.cpp in a build with MOLVOLT_GUI=OFF.
#include "app/cli/options.hpp"
#include "app/drawing/drawing.hpp"

namespace molvolt::cli {

void run_window(const Options& /*options*/) { open_drawing_context(); }  // which throws, and says why

}  // namespace molvolt::cli
