#pragma once

#include "engine/operations/job.hpp"

// What the operations that titrate have in common.
namespace molvolt {

TitrationSettings titration_settings(const Job& job);

void require_titratable(const Job& job);                    // if it has a range of pH
std::vector<double> ph_values(const PhSettings& settings);  // none if there is no range

// The same residues of another preparation of one file. Throws UsageError if the mask takes only a part of one.
Mask same_residues(const Mask& mask, const Structure& from, const Structure& to);

// The job's binding energy at each pH of its range, given that of the molecule as it has been prepared.
Table binding_by_ph(Job& job, double binding);

}  // namespace molvolt
