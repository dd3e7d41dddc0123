#pragma once

#include "compute/core/dynamics.hpp"
#include "compute/topology/molecules.hpp"

namespace molvolt {

// A Barostat holds the pressure by Monte Carlo moves of the volume: Åqvist, Wennerström, Nervall, Bjelic and Brandsdal,
// Chem. Phys. Lett. 384:288 (2004).
struct Barostat {
  static constexpr Index kStepsBetween = 100;

  double reach = 0;             // the largest change of volume that is tried; 0 before the first
  int attempts = 0, moves = 0;  // since the reach was last adjusted

  // Returns false, and does nothing, if the box would become too narrow for the cutoff.
  bool attempt(Stepper& stepper, const Molecules& molecules, const DynamicsSettings& settings, Index step);
};

}  // namespace molvolt
