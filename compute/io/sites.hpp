#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "compute/core/structure.hpp"

namespace molvolt {

// An AtomSite is what one atom's line in a PDB or mmCIF file says.
struct AtomSite {
  Atom atom;
  Residue residue;
  Vec3d position;
  Location location;
};

// A SiteCollector gathers the sites of one model into atoms and residues. Atoms keep their order. Of an atom's
// alternate locations it keeps the most occupied, or the first on a tie; and likewise of two residues that share a
// place.
class SiteCollector {
 public:
  void add(AtomSite site);
  Index size() const { return std::ssize(structure_.atoms); }
  Structure finish(const std::string& source) &&;

 private:
  bool continues_current(const AtomSite& site) const;
  int residue_of(AtomSite& site);
  void choose_among_residues();
  void choose_among_locations();
  void remove_dropped();

  Structure structure_;
  std::vector<Location> locations_;                // of each atom
  int current_ = -1;                               // the residue of the latest atom
  std::vector<int> first_atoms_;                   // of each residue
  std::unordered_map<std::string, int> residues_;  // the latest residue with each place and name
};

}  // namespace molvolt
