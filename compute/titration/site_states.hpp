#pragma once

#include <span>
#include <vector>

#include "compute/analysis/solute.hpp"
#include "compute/core/structure.hpp"
#include "compute/field/pb_query.hpp"

namespace molvolt {

// A SiteState is one protonation or tautomer of a site.
struct SiteState {
  bool has_proton;
  double share = 1;                 // among the model compound's states with as many protons
  std::vector<AtomCharge> changes;  // from the charges that the molecule was prepared with; none for that state
};

struct TitratedSite {
  IonisableGroup group;
  std::vector<SiteState> states;
  std::vector<int> shape;    // the atoms of its model compound: the residue, alone in the solvent
  std::vector<int> charged;  // those of them whose charges the model compound has
};

// A TitratedMolecule has each place that a proton can take as an atom, so that all states share one surface. Such an
// atom's source is the heavy atom that it is on.
struct TitratedMolecule {
  Solute solute;
  std::vector<TitratedSite> sites;  // their states and model compounds name the solute's atoms
};

// The positions are measured from `origin`. The groups' atoms must all be in the mask.
TitratedMolecule with_site_states(const Structure& structure, std::span<const Vec3d> positions, const Vec3d& origin,
                                  const Mask& present, std::span<const IonisableGroup> groups);

}  // namespace molvolt
