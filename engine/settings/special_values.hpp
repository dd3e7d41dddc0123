#pragma once

#include "engine/settings/parameter.hpp"

// These parameters are more than a member with bounds: they parse a list, convert a unit or set several members.
namespace molvolt::values {

ParameterValue frame_number();  // counts from 1
ParameterValue ligand_files();
ParameterValue protonations();
ParameterValue states_at_ph();
ParameterValue solvate_flag();
ParameterValue water_padding();
ParameterValue water_model();
ParameterValue dodecahedron_flag();
ParameterValue solvation_record();
ParameterValue transform_record();

// A list of numbers, or a text with commas between them.
ParameterValue number_list(std::vector<double>& (*member)(Request&), const Bounds& bounds, std::size_t most);

ParameterValue salt_ions();
ParameterValue pb_block_size();

ParameterValue backend();
ParameterValue device_list(std::string& (*member)(Request&));

ParameterValue compared_files();
ParameterValue shown_parts();
ParameterValue slice_normal();
ParameterValue scenes_figure();

// The user gives it in the unit of the request's potential, and `set` gets it in kcal/(mol e).
ParameterValue potential(const Bounds& bounds, void (*set)(Settings&, double));

}  // namespace molvolt::values
