#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "compute/core/structure.hpp"

namespace molvolt {

// One line of a PDB or mmCIF file.
struct AtomSite {
  Atom atom;
  Residue residue;
  Vec3d position;
  Location location;
};

// Gathers the sites of one model into atoms and residues. Atoms keep their order. Of an atom's alternate locations
// the highest occupancy wins, the first on a tie; likewise of two residues that share a place.
class SiteCollector {
 public:
  void add(AtomSite site);
  Index size() const { return std::ssize(structure_.atoms); }
  Structure finish(const std::string& source) &&;

 private:
  bool continues_current(const AtomSite& site) const;
  int residue_of(AtomSite& site);
  void settle_residues();
  void settle_atoms();
  void remove_dropped();

  Structure structure_;
  std::vector<Location> locations_;  // of each atom
  int current_ = -1;
  std::vector<int> first_atoms_;                   // of each residue
  std::unordered_map<std::string, int> residues_;  // the latest, by place and name
};

}  // namespace molvolt
