#pragma once

#include <string>
#include <vector>

#include "compute/core/grid.hpp"
#include "compute/core/units.hpp"

namespace molvolt {

// A Map is the potential on a grid, in host memory.
struct Map {
  Grid grid;
  std::vector<float> values;   // kcal/(mol e)
  std::string model;           // in words; empty where a file does not say
  Unit unit = Unit::kt_per_e;  // the one that its file was in, or is to be written in
  double temperature = kRoomTemperature;
  std::string source;              // the file that the charges or the values came from
  bool states_temperature = true;  // if its file does not, its kT/e are at whatever temperature is set
  std::string quantity;            // if it is not the potential, with its unit; the values are then written as they are

  double units_per_kcal() const { return !quantity.empty() ? 1 : info(unit).per_kcal(temperature); }
};

}  // namespace molvolt
