#pragma once

#include <string>

#include "compute/core/vec3.hpp"

// What Linux says of this machine.
namespace molvolt {

std::string processor_name();
int usable_cores();  // a batch system or mpirun may allow only some

// Bytes that this process can still take, within any limit set by a container, a batch system or ulimit.
Index available_memory();

}  // namespace molvolt
