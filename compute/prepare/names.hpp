#pragma once

#include <string>
#include <string_view>

#include "compute/prepare/parameter_set.hpp"

// The names of the PDB, Amber, CHARMM and GROMACS, put in Amber's.
namespace molvolt {

struct Identity {
  Kind kind = Kind::other;
  std::string state;                             // the template's name inside a chain; "HIS" until a tautomer is chosen
  bool named_first = false, named_last = false;  // as in NALA and DA3
  bool may_be_dna = false;                       // "A" and "ADE" stand for both kinds
};

Identity identify(std::string_view residue_name, const ParameterSet& parameters);  // never an ion

// For a residue of one atom. Null if it is no ion, or one whose charge is not known or has no parameters.
const Template* identify_ion(const Residue& residue, const Atom& atom, const ParameterSet& parameters);

std::string amber_atom_name(std::string_view name, const Identity& residue);

}  // namespace molvolt
