#pragma once

#include <map>
#include <span>
#include <vector>

#include "compute/prepare/group.hpp"

namespace molvolt {

// A Ligand is one residue of a ligand's file, moved to its place in the structure.
struct Ligand {
  Residue residue;
  std::vector<Atom> atoms;
  std::vector<Vec3d> positions;
  std::vector<ChemicalBond> bonds;
  std::vector<int> sources;  // each atom's index in the input, or -1 if it is added
  std::string title;         // of its file
};

// Gives the files' charges to the groups that are the same molecules, and drops those groups. A molecule that the
// structure lacks is added where its file has it.
std::vector<Ligand> place_ligands(std::span<const Structure> files, std::vector<Group>& groups, Findings& findings);

}  // namespace molvolt
