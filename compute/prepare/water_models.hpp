#pragma once

#include "compute/core/preparation.hpp"
#include "compute/prepare/parameter_set.hpp"

namespace molvolt {

// The names of the templates that solvation uses, whichever the model.
constexpr const char *kWaterTemplate = "TP3", *kSodiumTemplate = "NA", *kChlorideTemplate = "CL";

// The set with those three templates replaced by the model's water, and by the ions that Amber uses with it. A water's
// atoms are its oxygen, its two hydrogens and any extra point. TIP3P leaves the set as it is.
ParameterSet with_water_model(ParameterSet parameters, WaterModel model);

const char* title_of(WaterModel model);  // as a paper would name it

// Says which other model the structure's waters have the shape of, if any. A trajectory of one model fits a box of
// another that has as many points, so only this shows that it was opened with the wrong one.
std::optional<WaterModel> other_model_of(const Structure& solvated, WaterModel expected);

// The length of the bond between two of a template's atoms.
double bond_length(const ParameterSet& parameters, const Template& residue, int first, int second);

// Puts a water of the set's template where another is, with the same oxygen, plane and bisector.
std::vector<Vec3d> water_in_place_of(const std::array<Vec3d, 3>& other, const ParameterSet& parameters);

}  // namespace molvolt
