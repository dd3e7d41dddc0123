#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "compute/analysis/request.hpp"
#include "compute/core/sum_job.hpp"

// The kinds of thing that a molecule is compared with, and how each follows it.
namespace molvolt {

Counterpart same_atoms(std::shared_ptr<const Structure> molecule);

// Another structure, laid on the molecule's flagged atoms. Without flags it stays where its file has it.
Counterpart superposed(const Structure& molecule, const std::vector<bool>* flags, const Structure& other);

// A Graft pairs a residue of the molecule with the residue of a mutant that replaces it.
struct Graft {
  int residue, in_mutant;
};
// The molecule with these residues' atoms replaced by those of the same residues in `mutant`.
Counterpart grafted(const Structure& molecule, const Structure& mutant, std::span<const Graft> grafts);

// The molecule and so many copies of an ion, which is a structure of one atom.
Counterpart with_ions(const Structure& molecule, const Structure& ion, Index count);

// Where the counterpart's atoms are when the molecule's are at `atoms`. The ions are left at the origin.
std::vector<PointCharge> follow(const Counterpart& other, std::span<const PointCharge> atoms);

}  // namespace molvolt
