#include <stdexcept>

#include "app/cli/display.hpp"

namespace molvolt::cli {
namespace {

constexpr const char* kNoGui = "this molvolt was built with MOLVOLT_GUI=OFF, so it has no window and draws no pictures";

}  // namespace

Graphics graphics() { return {}; }

void run_window(const Options& /*options*/) { throw std::runtime_error(kNoGui); }

PictureResult draw_pictures(const Options& /*options*/) { throw std::runtime_error(kNoGui); }

void check_drawing(Devices& /*devices*/, std::vector<Diagnosis>& found, char** /*argv*/) {
  found.push_back({"Pictures", kNoGui, "Commands that draw nothing work without. For the others, build with it on."});
}

}  // namespace molvolt::cli
