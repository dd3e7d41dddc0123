#pragma once

#include <optional>
#include <vector>

#include "compute/core/box.hpp"
#include "compute/core/method.hpp"

namespace molvolt {

struct AtomCharge {
  int atom;
  float charge;
};

// A PbQuery asks for the potentials of several sets of charges, each alone in one molecule's dielectric and salt. The
// surface and the equation's left side are made only once.
struct PbQuery {
  std::vector<std::vector<AtomCharge>> charge_sets;  // none stands for one set, of the molecule's own charges
  std::vector<int> atoms;                            // where the reaction potential is wanted
  std::vector<Vec3d> points;                         // where the whole potential is wanted
  std::optional<Box> covers;  // the grid is laid as for a molecule of this size, so that several can share it
};

// A PbResponse is the answer for one set of charges, in kcal/(mol e).
struct PbResponse {
  std::vector<double> at_atoms, at_points;
  double of_salt = 0;  // the energy that the nonlinear equation adds to ½ Σ q φ
};

struct PbResponses {
  std::vector<PbResponse> of_sets;
  SolveReport report;
};

}  // namespace molvolt
