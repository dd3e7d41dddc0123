#include <stdexcept>

#include "app/drawing/drawing.hpp"

namespace molvolt {
namespace {

constexpr const char* kNoGui = "this molvolt was built with MOLVOLT_GUI=OFF, so it has no window and draws no pictures";

}  // namespace

Graphics graphics() { return {}; }

std::shared_ptr<void> open_drawing_context() { throw std::runtime_error(kNoGui); }

PictureResult draw_pictures(Engine& /*engine*/, const Call& /*call*/) { throw std::runtime_error(kNoGui); }

void check_drawing(Devices& /*devices*/, std::vector<Diagnosis>& found, const std::function<void()>& /*on_no_driver*/) {
  found.push_back({"Pictures", kNoGui, "Commands that draw nothing work without. For the others, build with it on."});
}

}  // namespace molvolt
