#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compute/core/compound.hpp"

// Amber's sets for phosphorylated residues, sugars, lipids and modified RNA. Each is made of units, which are found in
// a compound by their bonds, hydrogens and handedness, never by names. tools/make_amber_sets.py makes the tables.
namespace molvolt {

// An AmberSet is the atom types and bonded terms of one such set.
struct AmberSet {
  struct Term {
    std::vector<double> values;                     // {K, r0}, {K, θ0}, or {K, n, γ} for each wave; in degrees
    std::optional<std::array<double, 2>> scales14;  // a torsion's SCEE and SCNB, unless they are the usual ones
  };

  std::string title;
  std::map<std::string, std::array<double, 3>> types;  // mass, and Lennard-Jones radius and depth
  std::map<std::string, Term> terms;                   // by their types, with spaces between them

  bool has_terms() const { return !types.empty(); }                // else it gives only charges
  const Term* find_term(std::span<const std::string> path) const;  // null if there is none
};

// An AmberMatch is what a set's units say of a residue's atoms.
struct AmberMatch {
  struct Atom {
    std::string type;
    double charge = 0;
    double excess = 0;  // what its unit holds beyond its formal charge, since this atom is bonded to another unit
  };

  const AmberSet* set;
  std::vector<std::string> units;
  std::vector<Atom> atoms;
  std::map<std::array<int, 4>, std::array<double, 3>> impropers;  // as torsions
};

// Finds units of one set that together are exactly the first `own_atoms` atoms. The others are those of the residues
// that these are bonded to. All hydrogens must be atoms, and all atoms placed.
std::optional<AmberMatch> match_amber_set(const Compound& fragment, int own_atoms);

}  // namespace molvolt
