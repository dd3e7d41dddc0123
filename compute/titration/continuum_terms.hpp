#pragma once

#include "compute/analysis/solute_solver.hpp"
#include "compute/titration/monte_carlo.hpp"
#include "compute/titration/site_states.hpp"

namespace molvolt {

// ContinuumTerms are what the linear Poisson–Boltzmann equation says of each state, in pH units. They are measured with
// every other amino acid neutral, as the mean of its neutral tautomers, and with every ligand as it was prepared.
struct ContinuumTerms {
  std::vector<double> desolvation;  // the change in its own reaction field, from the model compound to the molecule
  std::vector<double> background;   // its energy with all charges that the model compound lacks
  StateEnergies energies;           // with the couplings, and as yet no states' own energies
  SolveReport report;
};

// The grid need not say what it covers. Throws Cancelled if the progress says to stop.
ContinuumTerms continuum_terms(Device& device, const TitratedMolecule& molecule, const SharedGrid& grid,
                               const Progress& progress);

}  // namespace molvolt
