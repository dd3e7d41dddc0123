#pragma once

#include <vector>

#include "compute/core/compound.hpp"

namespace molvolt {

// Each atom's formal charge, as the mean over the resonance forms of lowest energy. So each oxygen of a carboxylate has
// -1/2. This is the method of Gilson, Gilson and Potter (J. Chem. Inf. Comput. Sci. 43:1982, 2003), as AshGC uses it.
// The compound's hydrogens must be atoms.
std::vector<double> mean_formal_charges(const Compound& compound);

}  // namespace molvolt
