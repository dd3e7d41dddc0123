#pragma once

#include <cstdint>
#include <vector>

#include "compute/core/progress.hpp"
#include "compute/device/device.hpp"
#include "compute/titration/titration_curve.hpp"

namespace molvolt {

// StateEnergies give the free energy of any choice of one state for each site, in pH units (kT ln 10). It is the sum of
// each state's own, of the pH for each proton, and of each pair's coupling. A site has two or three states.
struct StateEnergies {
  std::vector<int> first_state{0};  // of each site, and then the number of states
  std::vector<double> own;
  std::vector<bool> has_proton;
  std::vector<float> couplings;  // a symmetric matrix over all states

  int sites() const { return static_cast<int>(first_state.size()) - 1; }
  int states() const { return first_state.back(); }
  int states_of(int site) const { return first_state[site + 1] - first_state[site]; }
  float coupling(int first, int second) const { return couplings[static_cast<std::size_t>(first) * states() + second]; }

  // How much one site's proton lowers the other's pKa, as the mean over their tautomers.
  double between_protons(int first_site, int second_site) const;
};

// Each site's curve, by Monte Carlo sampling. Throws Cancelled if the progress says to stop.
std::vector<TitrationCurve> sample_curves(Device& device, const StateEnergies& energies, std::uint64_t seed,
                                          const Progress& progress = ignore_progress);

}  // namespace molvolt
