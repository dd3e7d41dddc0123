#include "compute/prepare/terms.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compute/core/elements.hpp"

namespace molvolt {
namespace {

// A TopologyMaker walks a draft's bonds, and looks up the parameters of each term that it finds.
class TopologyMaker {
 public:
  explicit TopologyMaker(const Draft& draft) : parameters_(*draft.parameters), draft_(draft), graph_(draft.graph) {}

  Topology make(Index most_atoms) && {
    add_atoms();
    if (topology_.atom_count() > most_atoms) return std::move(topology_);  // nothing would use the terms
    for (const Draft::TemplatedResidue& templated : draft_.templated) {
      for (const auto& [i, j, order] : templated.residue_template->bonds)
        add_bond(templated.first_atom + i, templated.first_atom + j);
      for (const Torsion& improper : templated.residue_template->impropers) add_improper(templated, improper);
    }
    std::ranges::copy(draft_.own_impropers, std::back_inserter(topology_.torsions));
    for (int atom = 0; atom < topology_.atom_count(); ++atom) {
      add_angles_at(atom);
      add_pairs_of(atom);
      for (const int other : graph_[atom]) {
        if (other < atom) continue;
        if (other >= draft_.templated_residue_of(atom).end()) add_bond(atom, other);
        add_torsions_about(atom, other);
      }
    }
    return std::move(topology_);
  }

 private:
  int type(int atom) const { return draft_.template_atom(atom).type; }

  // Amber's if it has any, and else the group's own. Empty if there are none. The topology then notes the term as
  // unsupported, and dynamics is refused.
  template <class... Atoms>
  std::span<const double> parameters(Atoms... atoms) {
    if (const std::vector<double>* found = parameters_.parameters({type(atoms)...})) return *found;
    std::vector<int> path{atoms...};
    if (path.back() < path.front()) std::ranges::reverse(path);
    if (const auto own = draft_.own_terms.find(path); own != draft_.own_terms.end()) return own->second;
    if (topology_.unsupported.empty())
      topology_.unsupported.push_back(
          fmt::format("a term with no parameters, of {}",
                      fmt::join(std::array{describe_atom(draft_.structure, atoms)...}, " and ")));
    return {};
  }

  void add_atoms() {
    std::vector<int> used;
    for (int atom = 0; atom < draft_.template_atoms(); ++atom) {
      if (std::ranges::count(used, type(atom)) == 0) used.push_back(type(atom));
      topology_.types.push_back(static_cast<int>(std::ranges::find(used, type(atom)) - used.begin()));
      topology_.charges.push_back(draft_.template_atom(atom).charge);
      topology_.masses.push_back(parameters_.type(type(atom)).mass);
      topology_.born_radii.push_back(draft_.structure.atoms[atom].radius);
      topology_.born_screens.push_back(parameters_.born(draft_.element(atom), false).screen);
    }
    topology_.type_count = static_cast<int>(used.size());
    for (const int a : used)
      for (const int b : used) topology_.lennard_jones.push_back(mix(parameters_.type(a), parameters_.type(b)));
  }

  void add_bond(int i, int j) {
    if (const auto values = parameters(i, j); !values.empty())
      topology_.bonds.push_back(
          {{i, j}, values[0], values[1], draft_.element(i) == kHydrogen || draft_.element(j) == kHydrogen});
  }

  void add_angles_at(int centre) {
    // Water has a third bond instead of an angle.
    if (draft_.templated_residue_of(centre).residue_template->kind == Kind::water) return;
    for (const int i : graph_[centre]) {
      for (const int k : graph_[centre]) {
        if (i >= k) continue;
        if (const auto values = parameters(i, centre, k); !values.empty())
          topology_.angles.push_back({{i, centre, k}, values[0], values[1]});
      }
    }
  }

  void add_torsions_about(int j, int k) {
    for (const int i : graph_[j]) {
      for (const int l : graph_[k]) {
        if (i == k || l == j || i == l) continue;
        const auto values = parameters(i, j, k, l);
        for (std::size_t n = 0; n < values.size(); n += 3)
          topology_.torsions.push_back({{i, j, k, l}, values[n], values[n + 1], values[n + 2]});
      }
    }
  }

  void add_improper(const Draft::TemplatedResidue& templated, Torsion improper) {
    for (int& atom : improper.atom) {
      if (atom >= 0) {
        atom += templated.first_atom;
        continue;
      }
      const std::vector<int>& partners =
          graph_[templated.first_atom +
                 (atom == Template::kPrevious ? templated.residue_template->head : templated.residue_template->tail)];
      const auto outside = std::ranges::find_if(
          partners, [&](int other) { return other < templated.first_atom || other >= templated.end(); });
      if (outside == partners.end()) return;  // a gap
      atom = *outside;
    }
    topology_.torsions.push_back(improper);
  }

  void add_pair14(int i, int j) {
    const auto own = draft_.own_scales14.find({i, j});
    if (own == draft_.own_scales14.end()) return topology_.add_pair14(i, j);
    topology_.add_pair14(i, j, own->second[0], own->second[1]);
  }

  // Atoms up to three bonds apart are excluded from the nonbonded sum; those at exactly three get a scaled 1-4 pair.
  void add_pairs_of(int atom) {
    std::vector<int> reached{atom};
    for (std::size_t n = 0, bonds = 1; bonds <= 3; ++bonds) {
      for (const std::size_t end = reached.size(); n < end; ++n) {
        for (const int other : graph_[reached[n]]) {
          if (std::ranges::count(reached, other) > 0) continue;
          reached.push_back(other);
          if (bonds == 3 && other > atom) add_pair14(atom, other);
        }
      }
    }
    std::erase_if(reached, [&](int other) { return other <= atom; });
    std::ranges::sort(reached);
    topology_.exclusions.push_back(std::move(reached));
  }

  const ParameterSet& parameters_;
  const Draft& draft_;
  const BondGraph& graph_;
  Topology topology_;
};

}  // namespace

Topology make_topology(const Draft& draft, Index most_atoms) { return TopologyMaker(draft).make(most_atoms); }

}  // namespace molvolt
