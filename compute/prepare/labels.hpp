#pragma once

#include "compute/core/structure.hpp"
#include "compute/prepare/parameter_set.hpp"

namespace molvolt {

// Corrects the labels that programs are known to get wrong, so that each residue is one residue with its right name:
// chains of two letters, patches that are named as residues, two residues under one number, caps within the residue
// that they cap, and ions with a wrong element or a number in their name. The atoms keep their order. Each correction
// gets a note.
void correct_labels(Structure& structure, const ParameterSet& parameters = amber_parameters());

// Removes the two planes of DUM atoms that mark the membrane in a file from the OPM database, and takes its thickness
// from them if no remark has given that.
void remove_membrane_markers(Structure& structure);

}  // namespace molvolt
