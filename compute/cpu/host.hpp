#pragma once

#include <string>

#include "compute/model/vec3.hpp"

// What Linux says of this machine.
namespace molvolt::cpu {

std::string processor_name();

// Bytes that this process can still take, within any limit set by a container, a batch system or ulimit.
Index available_memory();

}  // namespace molvolt::cpu
