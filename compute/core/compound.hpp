#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "compute/core/vec3.hpp"

namespace molvolt {

// A Compound is a small molecule as a chemist draws it: with formal charges, and with single, double and triple bonds.
// Its hydrogens may be atoms of their own, or only counted on the atoms that carry them.
struct Compound {
  struct Atom {
    std::string name;
    std::uint8_t element = 0;
    int charge = 0;
    int hydrogens = 0;   // those that are no atoms of their own
    int handedness = 0;  // the sign of the volume that its three first neighbours span; 0 if it is no stereocentre
    Vec3d position;
  };

  struct Bond {
    static constexpr int kUnknown = 0, kAromatic = 4;  // only until the orders have been assigned
    int first, second;
    int order = 1;
    int side = 0;  // of a double bond: 1 if each end's first other neighbours are cis, -1 if trans, and 0 if not known
  };

  struct Neighbour {
    int atom, bond;
  };

  std::string name;
  std::vector<Atom> atoms;
  std::vector<Bond> bonds;

  int size() const { return static_cast<int>(atoms.size()); }
  int charge() const;
  std::vector<Vec3d> positions() const;
  int find(const std::string& atom_name) const;            // -1 if there is none
  std::vector<std::vector<Neighbour>> neighbours() const;  // each atom's, in the order of their indices
  int valence(int atom) const;                             // its bonds' orders and its counted hydrogens together
  std::vector<std::vector<int>> molecules() const;         // the sets of atoms that bonds join
  Compound part(std::span<const int> kept) const;          // these atoms in this order, and the bonds among them
  Compound with_hydrogens_counted() const;                 // the other atoms keep their order
};

// A Definition is a compound as a file or the user states it. Its hydrogens are counted, and its name is a residue's.
struct Definition {
  Compound compound;
  std::string title;                  // of where it is from
  bool states_charges = false;        // its formal charges are meant, and are not only a dictionary's
  bool states_hydrogens = false;      // so is its protonation
  bool is_for_its_name_only = false;  // else it holds for any residue with its atoms and bonds
};

// The formal charge of a non-metal with this valence.
int charge_at_valence(std::uint8_t element, int valence);

}  // namespace molvolt
