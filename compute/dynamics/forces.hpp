#pragma once

#include <optional>
#include <string>

#include "compute/core/structure.hpp"
#include "compute/device/device.hpp"

// From a structure to the forces on it.
namespace molvolt {

Solvent usual_solvent(const Structure& structure);

// Why this structure has no forces that we can compute, if it has none.
std::optional<std::string> dynamics_obstacle(const Structure& structure, const DynamicsSettings& settings);
// The part of dynamics_obstacle that holds whatever the settings are.
std::optional<std::string> force_field_obstacle(const Structure& structure);

// system_of throws an InputError if there is an obstacle. The resting state has no velocity, and is measured from the
// frame's centre.
System system_of(const Structure& structure, const DynamicsSettings& settings, Index frame = 0);
DynamicsState resting_state(const Structure& structure, Index frame, const std::optional<Cell>& cell);

// Says which atom overlaps another, if the forces show that one does.
std::optional<std::string> find_overlap(const Structure& structure, const DynamicsState& state, const Forces& forces);

// How far the file has any extra point from where its frame puts it, in Å.
double farthest_misplacement(const Structure& structure, const std::optional<Cell>& cell);

// One evaluation at the file's positions, with no constraints.
Forces evaluate_forces(Device& device, const Structure& structure, const DynamicsSettings& settings);

}  // namespace molvolt
