#pragma once

#include <optional>
#include <vector>

#include "compute/core/compound.hpp"

namespace molvolt {

// What the rules must know of an atom, beside its bonds.
struct AtomSetting {
  bool is_fixed = false;  // it keeps its hydrogens and its charge
  bool is_on_metal = false;
  double gain = 0;  // from a hydrogen on it, by the hydrogen bonds that it would then make
};

// Takes protons from cations and gives them to anions, as far as that makes them neutral.
void neutralise(Compound& compound, const std::vector<AtomSetting>& settings);

// Gives the compound its commonest tautomer and protonation at pH 7. It takes protons only from neutral acids and gives
// them only to neutral bases, so any charges that it has stay. Its hydrogens must be counted, not atoms.
void protonate_at_ph7(Compound& compound, const std::vector<AtomSetting>& settings);

// An IonisableAtom can take or give a proton. Its pKa is the one that is typical of such a group.
struct IonisableAtom {
  std::vector<int> atoms;  // itself, and then any terminal oxygens that share its charge
  bool is_acid;
  double pka;
};

// Among the compound's first `count` atoms. Each pKa is for the other atoms as they are, except that the charged
// oxygens of one phosphate take their protons one after the other.
std::vector<IonisableAtom> ionisable_atoms(const Compound& compound, int count);

// Moves a hydrogen between two atoms, and the double bonds with it. Returns false if no such tautomer exists.
bool move_hydrogen(Compound& compound, int from, int to);

// Gives an atom this formal charge, by adding or taking protons. Returns false if it cannot have it.
bool set_charge_by_protons(Compound& compound, int atom, int charge);

// The charge that an atom has in its other protonation, or a metal in its next oxidation state. Nothing if it has only
// one.
std::optional<int> other_charge(const Compound& compound, int atom);

}  // namespace molvolt
