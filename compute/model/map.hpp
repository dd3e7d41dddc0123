#pragma once

#include <string>
#include <vector>

#include "compute/model/grid.hpp"
#include "compute/model/potential.hpp"

namespace molvolt {

// The potential on a grid, in host memory.
struct Map {
  Grid grid;
  PotentialSettings settings;
  std::string source;         // the file that the charges came from
  std::vector<float> values;  // kcal/(mol e), whatever unit the settings ask to be shown
};

}  // namespace molvolt
