#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "engine/commands/call.hpp"

// This is all that the commands and the library need of OpenGL. A build without it has drawing_absent.cpp in place of
// pictures.cpp and diagnosis.cpp.
namespace molvolt {

Graphics graphics();

// A context for the calling thread, which lasts as long as the pointer. Throws NoOpenGl.
std::shared_ptr<void> open_drawing_context();
PictureResult draw_pictures(Engine& engine, const Call& call);  // in that context, into the output or numbered files

// `on_no_driver` is called if no picture could be drawn.
void check_drawing(Devices& devices, std::vector<Diagnosis>& found, const std::function<void()>& on_no_driver);

}  // namespace molvolt
