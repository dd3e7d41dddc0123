#pragma once

#include <string>
#include <string_view>

#include "compute/prepare/parameter_set.hpp"

// Translates the residue and atom names of the PDB, Amber, CHARMM and GROMACS into Amber's.
namespace molvolt {

// An Identity is what a residue's name says about it: its kind, its template, and whether it ends a chain.
struct Identity {
  Kind kind = Kind::other;
  std::string state;                             // the template's name inside a chain; "HIS" until a tautomer is chosen
  bool named_first = false, named_last = false;  // as in NALA and DA3
  bool may_be_dna = false;                       // "A" and "ADE" stand for both kinds
};

// This never gives Kind::ion; identify_ion() finds those.
Identity identify(std::string_view residue_name, const ParameterSet& parameters);

// For a residue of one atom. Null if it is no ion, or one whose charge is not known or has no parameters.
const Template* identify_ion(const Residue& residue, const Atom& atom, const ParameterSet& parameters);

std::string amber_atom_name(std::string_view name, const Identity& residue);

}  // namespace molvolt
