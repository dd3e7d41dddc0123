#pragma once

#include <filesystem>

#include "compute/core/structure.hpp"
#include "compute/io/line_reader.hpp"

namespace molvolt {

// Reads the next frame of a text format, and stops on its last line. At the end of the file it gives no atoms.
using ReadFrame = Structure (*)(LineReader&);

// The first frame, with the means to read the others again, one at a time. All are checked now. If there is a
// `topology`, they must be of its atoms.
Structure read_text_frames(const std::filesystem::path& path, ReadFrame read_frame,
                           const Structure* topology = nullptr);

}  // namespace molvolt
