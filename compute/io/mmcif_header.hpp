#pragma once

#include <gemmi/cifdoc.hpp>

#include "compute/core/structure.hpp"

namespace molvolt {

// Gives a structure what an mmCIF block says beside its atoms: the cell, the links and the assemblies. It takes the
// table of atoms out of the block.
void read_mmcif_header(gemmi::cif::Block& block, Structure& structure);

}  // namespace molvolt
