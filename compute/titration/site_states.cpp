#include "compute/titration/site_states.hpp"

#include <algorithm>
#include <map>

#include "compute/core/axes.hpp"
#include "compute/core/elements.hpp"
#include "compute/core/point_charges.hpp"
#include "compute/prepare/parameter_set.hpp"
#include "compute/topology/bonds.hpp"
#include "compute/topology/radii.hpp"

namespace molvolt {
namespace {

// A StatePattern names the template that has a state's charges. A carboxyl's other tautomer is its mirror image.
struct StatePattern {
  std::string name;
  bool has_proton;
  double share = 1;
  bool is_mirrored = false;
};

bool is_carboxyl(const IonisableGroup& group) {
  return group.kind == "ASP" || group.kind == "GLU" || group.kind == kCarboxylEnd;
}

std::vector<StatePattern> patterns_of(const IonisableGroup& group, const std::string& residue) {
  constexpr double kShareOfHie = 0.8;  // Tanokura, Biochim. Biophys. Acta 742:576 (1983)
  if (group.kind == kAminoEnd) return {{'N' + residue, true}, {'n' + residue, false}};
  if (group.kind == kCarboxylEnd)
    return {{'C' + residue, false}, {'c' + residue, true, 0.5}, {'c' + residue, true, 0.5, true}};
  if (group.kind == "HIS") return {{"HIP", true}, {"HIE", false, kShareOfHie}, {"HID", false, 1 - kShareOfHie}};
  const auto states = states_like(group.kind);
  if (is_carboxyl(group))
    return {{states[0].name, false}, {states[1].name, true, 0.5}, {states[1].name, true, 0.5, true}};
  return {{states[0].name, true}, {states[1].name, false}};
}

// A SiteBuilder makes the states of one group after another.
class SiteBuilder {
 public:
  SiteBuilder(const Structure& structure, std::span<const Vec3d> positions, const Vec3d& origin, const Mask& present)
      : structure_(structure),
        graph_(graph_of(structure.bonds, structure.atoms.size())),
        places_(structure.atoms.size(), -1),
        of_residues_(structure.residues.size()) {
    molecule_.solute = {charges_from(origin, structure, positions), boundary_radii(structure, RadiusSet::file),
                        present};
    for (int n = 0; n < molecule_.solute.size(); ++n) {
      places_[molecule_.solute.sources[n]] = n;
      of_residues_[structure.atoms[molecule_.solute.sources[n]].residue].push_back(n);
    }
  }

  TitratedMolecule build(std::span<const IonisableGroup> groups) && {
    for (const IonisableGroup& group : groups)
      molecule_.sites.push_back({group, group.kind.empty() ? ligand_states(group) : amino_acid_states(group)});
    std::map<int, std::vector<TitratedSite*>> by_residue;
    for (TitratedSite& site : molecule_.sites) by_residue[site.group.residue].push_back(&site);
    for (TitratedSite& site : molecule_.sites) {
      site.charged = site.shape = of_residues_[site.group.residue];
      // An amino acid's model compound has one ionisable group. A ligand's is the whole ligand, as its rules assume.
      for (const TitratedSite* other : by_residue[site.group.residue])
        for (const SiteState& state : other->states)
          for (const AtomCharge& change : state.changes)
            if (other != &site && !site.group.kind.empty()) std::erase(site.charged, change.atom);
    }
    return std::move(molecule_);
  }

 private:
  Vec3d position(int atom) const { return molecule_.solute.atoms[places_[atom]].position().as<double>(); }
  bool is_hydrogen(int atom) const { return structure_.atoms[atom].element == kHydrogen; }

  std::vector<SiteState> ligand_states(const IonisableGroup& group) const {
    SiteState other{!group.has_proton()};
    for (const int atom : group.atoms)
      other.changes.push_back(
          {places_[atom], (other.has_proton ? 1.0F : -1.0F) / static_cast<float>(group.atoms.size())});
    return {{group.has_proton()}, other};
  }

  // On a ring it lies in the plane. On a carboxyl it points to the side of the other oxygen, which is by far the
  // commoner.
  void add_proton(const IonisableGroup& group, int atom) {
    constexpr double kBond = 0.98;  // Å
    constexpr float kRadius = 1.1F;
    const Vec3d at = position(atom), away = unit(at - position(graph_[atom][0]));
    const Vec3d direction =
        graph_[atom].size() == 2
            ? unit(away + unit(at - position(graph_[atom][1])))
            : Axes(away, position(group.atoms[group.atoms[0] == atom ? 1 : 0]) - at).to_world(unit({0.36, 0.93, 0}));
    Solute& solute = molecule_.solute;
    added_protons_[atom] = solute.size();
    of_residues_[group.residue].push_back(solute.size());
    solute.atoms.push_back(point_charge(at + direction * kBond, 0));
    solute.radii.push_back(kRadius);
    solute.sources.push_back(atom);
  }

  std::vector<int> hydrogens_on(int atom) const {
    std::vector<int> found;
    for (const int other : graph_[atom])
      if (is_hydrogen(other)) found.push_back(places_[other]);
    if (const auto added = added_protons_.find(atom); added != added_protons_.end()) found.push_back(added->second);
    return found;
  }

  // Adds a pattern's charges, times a sign. The hydrogens on an atom share theirs evenly, so their names do not matter.
  void add_charges(const IonisableGroup& group, const StatePattern& pattern, double sign,
                   std::map<int, double>& charges) const {
    const Template& residue = *amber_parameters().find(pattern.name);
    const bool is_side_chain = group.kind != kAminoEnd && group.kind != kCarboxylEnd;
    for (const int place : of_residues_[group.residue]) {
      const int atom = molecule_.solute.sources[place];
      if (places_[atom] != place || is_hydrogen(atom)) continue;
      const auto own = std::ranges::find(group.atoms, atom);
      const int like =
          pattern.is_mirrored && own != group.atoms.end() ? group.atoms[own == group.atoms.begin() ? 1 : 0] : atom;
      const std::string& name = structure_.atoms[like].name;
      const int slot = residue.find(name);
      if (slot < 0 || (is_side_chain && (name.size() == 1 || name == "CA"))) continue;
      charges[place] += sign * residue.atoms[slot].charge;
      double on_hydrogens = 0;
      for (const int other : residue.atoms[slot].bonded)
        if (residue.atoms[other].element == kHydrogen) on_hydrogens += sign * residue.atoms[other].charge;
      const std::vector<int> hydrogens = hydrogens_on(atom);
      if (hydrogens.empty()) charges[place] += on_hydrogens;
      for (const int hydrogen : hydrogens) charges[hydrogen] += on_hydrogens / static_cast<double>(hydrogens.size());
    }
  }

  // Amber's states differ in their backbone's charges too. Here those stay, and Cβ makes up for them.
  std::vector<SiteState> amino_acid_states(const IonisableGroup& group) {
    const std::string& residue = structure_.residues[group.residue].name;
    for (const int atom : group.atoms)
      if ((is_carboxyl(group) || group.kind == "HIS") && hydrogens_on(atom).empty()) add_proton(group, atom);
    const std::vector<StatePattern> patterns = patterns_of(group, residue);
    const StatePattern& prepared = *std::ranges::find_if(patterns, [&](const StatePattern& pattern) {
      return group.kind == "HIS" ? pattern.name == residue : pattern.has_proton == group.has_proton();
    });
    std::vector<SiteState> states;
    for (const StatePattern& pattern : patterns) {
      SiteState& state = states.emplace_back(SiteState{pattern.has_proton, pattern.share});
      if (&pattern == &prepared) continue;
      std::map<int, double> changes;
      add_charges(group, pattern, 1, changes);
      add_charges(group, prepared, -1, changes);
      double lacking = group.charge_with(pattern.has_proton) - group.charge;
      for (const auto& [place, change] : changes) lacking -= change;
      for (auto& [place, change] : changes) {
        if (structure_.atoms[molecule_.solute.sources[place]].name == "CB") change += lacking;
        if (std::abs(change) > 1e-4) state.changes.push_back({place, static_cast<float>(change)});
      }
    }
    return states;
  }

  const Structure& structure_;
  BondGraph graph_;
  TitratedMolecule molecule_;
  std::vector<int> places_;                    // each of the structure's atoms' index in the solute
  std::vector<std::vector<int>> of_residues_;  // the solute's atoms
  std::map<int, int> added_protons_;           // by the structure's atom that each is on
};

}  // namespace

TitratedMolecule with_site_states(const Structure& structure, std::span<const Vec3d> positions, const Vec3d& origin,
                                  const Mask& present, std::span<const IonisableGroup> groups) {
  return SiteBuilder(structure, positions, origin, present).build(groups);
}

}  // namespace molvolt
