#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "compute/analysis/solute.hpp"
#include "compute/field/pb_solver.hpp"

namespace molvolt {

// A SharedGrid is what the solves of an energy difference have in common. Their nodes lie on one lattice, so the grid's
// error at an atom is the same in each, and cancels.
struct SharedGrid {
  FieldTask task;        // its grid gives the lattice
  Vec3d origin;          // the place in the file's coordinates that positions are measured from
  Box covers;            // all the solutes
  bool focuses = false;  // the lattice is fine only within the task's grid

  bool operator==(const SharedGrid&) const = default;
};

// A little more than the box, in steps, so that it stays the same while atoms move a little.
Box with_room(const Box& box);

// Without what only a map depends on, so that a change of that does not have the energies solved again.
FieldTask for_energies(FieldTask task);

// A SoluteSolver solves the Poisson–Boltzmann equation for solutes on a shared grid. Each function throws Cancelled if
// the progress says to stop, and AtomError with the atom's index in the structure.
class SoluteSolver {
 public:
  explicit SoluteSolver(Device& device) : device_(device), solver_(device), small_solver_(device) {}

  // The query need not say what it covers. If it names no atoms, it is of all.
  std::vector<PbResponse> respond(const Solute& solute, const SharedGrid& grid, PbQuery query,
                                  const Progress& progress);

  // The response to its own charges. It is not solved again if it was asked for lately, as a receptor's often is.
  PbResponse alone(const Solute& solute, const SharedGrid& grid, const Progress& progress);

  // The potential of one solute's charges at the other's atoms, in the inner dielectric.
  std::vector<double> coulomb_at(const Solute& from, const Solute& at, const FieldTask& task);

  // Each atom's half of its energy with the others, in the inner dielectric.
  std::vector<double> coulomb_energies(const Solute& solute, const FieldTask& task);

  SolveReport report;  // of all solves since it was last cleared

 private:
  struct Known {
    Solute solute;
    SharedGrid grid;
    PbResponse response;
  };

  ChargeSet& upload(const Solute& solute);

  Device& device_;
  PbSolver solver_, small_solver_;
  std::optional<ChargeSet> charges_;
  std::deque<Known> known_;  // the last used first
};

double energy_of(const Solute& solute, const PbResponse& to_own_charges);  // of solvation

}  // namespace molvolt
