#pragma once

#include <string>
#include <string_view>

#include "compute/core/vec3.hpp"

namespace molvolt {

std::string in_capitals(std::string_view text);
std::string counted(Index count, std::string_view noun);  // as "1 atom" and "2,489 atoms"
std::string describe_charge(double charge);               // as "0", "+8" and "-0.35"

}  // namespace molvolt
