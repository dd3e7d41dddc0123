#pragma once

#include <vector>

#include "engine/settings/parameter.hpp"

namespace molvolt {

// The table of parameters is these parts, in this order. Arguments are applied in the table's order, and a group's
// flags are listed in it. So a row that reads another's member, as a level reads the unit, comes after that one.
std::vector<Parameter> input_parameters();
std::vector<Parameter> field_parameters();
std::vector<Parameter> pb_parameters();
std::vector<Parameter> dynamics_parameters();
std::vector<Parameter> figure_parameters();
std::vector<Parameter> picture_parameters();
std::vector<Parameter> layer_parameters();
std::vector<Parameter> measure_parameters();
std::vector<Parameter> energy_parameters();
std::vector<Parameter> compute_parameters();

}  // namespace molvolt
