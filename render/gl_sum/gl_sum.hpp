#pragma once

#include "compute/device/devices.hpp"

namespace molvolt {

// Adds the sum as a fragment shader and as a compute shader. They share a context and a thread of their own, which
// start when they are first needed. If `required`, that is now, and NoOpenGl is thrown if it fails.
void add_gl_kernels(Devices& devices, bool required);

}  // namespace molvolt
