#pragma once

#include "engine/commands/call.hpp"

// Each of these refuses a call whose outputs could not be written. An output that is not named passes.
namespace molvolt {

void check_table_outputs(const Call& call);  // for a command whose outputs are all tables
void check_map_output(const Call& call);
void check_share_output(const Call& call);
void check_surface_outputs(const Call& call);
void check_average_outputs(const Call& call);
void check_comparison_output(const Call& call);
void check_structure_output(const Call& call);
void check_picture_output(const Call& call);
void check_results_output(const Call& call);  // of the tuner or the lab

bool is_picture_name(const std::filesystem::path& path);  // one that takes OpenGL to draw

// The files that a call on this document reads.
std::vector<std::filesystem::path> inputs_of(const Call& call, const Document& document);
// Refuses a call if any of its outputs is one of those.
void protect_inputs(const Call& call, const Document& document);

// CCP4's header can place only a grid whose points lie on multiples of its spacing. So a call that writes such a file
// gets that grid, unless it says otherwise.
void snap_grid_for_ccp4(Call& call);

}  // namespace molvolt
