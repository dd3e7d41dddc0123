#pragma once

#include <vector>

#include "compute/core/method.hpp"

namespace molvolt {

// An InterfaceDot is a small piece of one side's surface that the other side buries.
struct InterfaceDot {
  Vec3f position;  // on its atom's sphere
  float area;      // of the solvent-accessible surface that it stands for, in Å²
  int atom;
  float complementarity =
      0;  // from -1, where both sides' potentials are strong and alike, to 1 where they are opposite
};

// BindingTerms are the figures of one rigid complex. Energies are in kcal/mol.
struct BindingTerms {
  double part_desolvation = 0, partner_desolvation = 0;  // what each side's charges lose as the other displaces water
  double interaction = 0;                                // of the two sides' charges, screened by the solvent
  double coulomb = 0;                                    // the same in the inner dielectric alone
  double of_salt = 0;          // how much of the total the nonlinear equation adds, which no atom has a share of
  double buried_area = 0;      // Å² of solvent-accessible surface, of both sides
  double complementarity = 0;  // from -1 to 1; NaN if the sides do not touch, or one has no potential

  double total() const { return part_desolvation + partner_desolvation + interaction; }
};

// A BindingEnergy is the electrostatic free energy of bringing two rigid sides together, with each atom's share.
struct BindingEnergy : BindingTerms {
  std::vector<double> desolvation_of_atoms, interaction_of_atoms;  // an atom has half of each pair's interaction
  std::vector<InterfaceDot> dots;
  SolveReport report;
};

}  // namespace molvolt
