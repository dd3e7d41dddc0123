#pragma once

#include "compute/analysis/binding_energy.hpp"
#include "compute/analysis/solute_solver.hpp"

namespace molvolt {

// The grid need not say what it covers. `atoms` is how many the structure has. docs/energies.md has the terms.
BindingEnergy binding_energy(SoluteSolver& solver, const Solute& part, const Solute& partner, SharedGrid grid,
                             Index atoms, const Progress& progress);

}  // namespace molvolt
