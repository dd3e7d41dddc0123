#pragma once

#include <functional>
#include <span>
#include <vector>

#include "compute/analysis/binding_energy.hpp"
#include "compute/analysis/solute.hpp"
#include "compute/core/mesh.hpp"

namespace molvolt {

// The dots of one side's solvent-accessible surface that the other side covers (Shrake and Rupley, 1973).
std::vector<InterfaceDot> buried_dots(const Solute& side, const Solute& other, double probe_radius);

// Gives each dot its complementarity, from the potential of each side's charges there, and returns the score of all.
double score_complementarity(std::span<InterfaceDot> dots, std::span<const double> of_part,
                             std::span<const double> of_partner, double inner_dielectric);

// Gives each vertex the mean complementarity of the dots around it, which fades to 0 away from them.
void paint_complementarity(std::span<const InterfaceDot> dots, std::span<SurfaceVertex> vertices);

}  // namespace molvolt
