#pragma once

#include <span>

#include "compute/prepare/moiety.hpp"

namespace molvolt {

// Gives the atoms that the input lacks a first position, in a shape that RDKit finds for the whole compound. Atoms that
// links will replace need none. Throws std::runtime_error if it cannot.
void place_missing_atoms(Moiety& moiety, std::span<const LinkEndPair> links);

// Makes room for one link in a moiety whose definition is of the free molecule. It takes away a hydrogen or a leaving
// group, or opens a double bond, and may find that the link is itself a double bond.
void open_valence(Moiety& moiety, const LinkEndPair& ends);

// A residue that ends a chain only because the next one was not seen stays neutral there, as Amber's do.
void close_chain_ends(Moiety& moiety, std::span<const LinkEndPair> links, bool follows_gap, bool precedes_gap);

// The moiety's compound, with a small group after its atoms in place of each linked residue. Those are such that the
// moiety's own atoms have the chemistry that they have in the whole: an amide stays one, and an ester too.
Compound with_caps(const Moiety& moiety, std::span<const LinkEndPair> links, const Moieties& moieties);

}  // namespace molvolt
