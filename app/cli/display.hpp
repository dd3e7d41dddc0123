#pragma once

#include <vector>

#include "app/cli/options.hpp"

// This is all that the commands need of OpenGL. A build without it has display_absent.cpp in place of the other
// display_*.cpp files.
namespace molvolt::cli {

Graphics graphics();

void run_window(const Options& options);
PictureResult draw_pictures(const Options& options);  // into the output, or into numbered files like it
void check_drawing(Devices& devices, std::vector<Diagnosis>& found, char** argv);

}  // namespace molvolt::cli
