#pragma once

#include "compute/core/structure.hpp"
#include "compute/prepare/parameter_set.hpp"

namespace molvolt {

// The structure's first frame in a periodic box of water, with the Na+ or Cl- that make it neutral. It must have
// a topology, for all of its atoms with charges. The parameters must have the templates TP3, NA and CL.
Structure solvate(Structure structure, const Solvation& settings, const ParameterSet& given = amber_parameters());

}  // namespace molvolt
