#pragma once

#include "render/interop/display_slot.hpp"

namespace molvolt {

// Interop if the current OpenGL context is on the CUDA device; otherwise copies through pinned memory.
Route cuda_route(bool allow_interop);

}  // namespace molvolt
