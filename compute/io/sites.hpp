#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "compute/model/structure.hpp"

namespace molvolt {

// One line of a PDB or mmCIF file.
struct AtomSite {
  Atom atom;
  Residue residue;
  Vec3d position;
  bool is_alternate = false;
  double occupancy = 1;
};

// Gathers the sites of one model into atoms and residues. Atoms keep their order. Of an atom's alternate locations
// the highest occupancy wins, the first on a tie; likewise of two residues that share a place.
class SiteCollector {
 public:
  void add(AtomSite site);
  Index size() const { return std::ssize(structure_.atoms); }
  Structure finish(const std::string& source) &&;

 private:
  int residue_of(AtomSite& site);
  void drop_rival_residues();

  struct Alternate {
    int atom;
    double occupancy;
  };
  struct Rival {
    int residue;
    double occupancy;
  };

  Structure structure_;
  int current_ = -1;
  std::vector<int> first_atoms_;                                // of each residue
  std::unordered_map<std::string, int> residues_;               // the latest, by place and name
  std::unordered_map<std::string, Alternate> alternates_;       // by residue and name
  std::unordered_map<std::string, std::vector<Rival>> rivals_;  // by place
  Index passed_over_ = 0;
};

}  // namespace molvolt
