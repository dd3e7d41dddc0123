#include "compute/prepare/metal_centres.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <stdexcept>

#include "compute/core/axes.hpp"
#include "compute/core/elements.hpp"
#include "compute/topology/cell_list.hpp"

namespace molvolt {
namespace {

constexpr std::uint8_t kIron = 26;

// The commonest in crystals of proteins.
int usual_oxidation_state(std::uint8_t element) {
  constexpr std::array<std::uint8_t, 8> kSingle{3, 11, 19, 37, 47, 55, 79, 81};
  constexpr std::array<std::uint8_t, 11> kTriple{13, 21, 24, 31, 39, 44, 45, 49, 51, 77, 83};
  if (std::ranges::count(kSingle, element) > 0) return 1;
  if (std::ranges::count(kTriple, element) > 0 || (element >= 57 && element <= 71)) return 3;
  return element == 23 ? 5 : element == 42 || element == 74 || element == 92 ? 6 : 2;
}

// The dictionary draws these as neutral. They are [2Fe-2S]2+, [3Fe-4S]+ and [4Fe-4S]2+ as they are usually isolated.
std::optional<int> charge_of_iron_sulfur_cluster(const Compound& compound) {
  const auto count = [&](std::uint8_t element) {
    return std::ranges::count(compound.atoms, element, &Compound::Atom::element);
  };
  const std::pair counts(count(kIron), count(kSulfur));
  if (counts.first + counts.second != compound.size()) return std::nullopt;
  if (counts == std::pair<Index, Index>(3, 4)) return 1;
  return counts.first == counts.second && (counts.first == 2 || counts.first == 4) ? std::optional(2) : std::nullopt;
}

bool is_donor_to(std::uint8_t metal, std::uint8_t element, double distance) {
  return element > kHydrogen && !is_metal(element) && element != kPhosphorus &&
         distance < std::min(2.8, covalent_radius(metal) + covalent_radius(element) + (element == kCarbon ? 0.2 : 0.6));
}

}  // namespace

void detach_metals(Moiety& moiety) {
  Compound& compound = moiety.compound;
  std::vector<int> metals;
  for (int atom = 0; atom < compound.size(); ++atom)
    if (is_metal(compound.atoms[atom].element)) metals.push_back(atom);
  if (metals.empty()) return;
  const auto guess = [&](Compound::Atom& metal) {
    metal.charge = usual_oxidation_state(metal.element);
    moiety.guesses.push_back(fmt::format("its {} is given its usual charge, {:+}", metal.name, metal.charge));
  };

  const std::optional<int> of_cluster = charge_of_iron_sulfur_cluster(compound);
  const int total = of_cluster.value_or(compound.charge());
  std::set<int> donors;
  const auto removed = std::erase_if(compound.bonds, [&](const Compound::Bond& bond) {
    if (!is_metal(compound.atoms[bond.first].element) && !is_metal(compound.atoms[bond.second].element)) return false;
    donors.insert({bond.first, bond.second});
    return true;
  });
  const auto around = compound.neighbours();
  for (int n = 0; n < compound.size(); ++n) {
    Compound::Atom& atom = compound.atoms[n];
    if (is_metal(atom.element)) {
      atom.hydrogens = 0;
      continue;
    }
    const bool is_lone_anion = moiety.source == Moiety::Source::shape && around[n].empty() && atom.element != kNitrogen;
    if (is_lone_anion) atom.hydrogens = 0;
    if (!is_lone_anion && !donors.contains(n)) continue;
    atom.charge = charge_at_valence(atom.element, compound.valence(n));
    moiety.fixed.insert(atom.name);
  }

  if (removed == 0 && !of_cluster) {
    for (const int metal : metals)
      if (compound.atoms[metal].charge == 0) guess(compound.atoms[metal]);
    return;
  }
  for (const int metal : metals) compound.atoms[metal].charge = 0;
  int left = total - compound.charge();
  if (left < 0 || left > 7 * std::ssize(metals))
    throw std::runtime_error("its bonds to the metal give that no likely charge");
  for (std::size_t n = 0; n < metals.size(); ++n)
    left -= compound.atoms[metals[n]].charge = left / static_cast<int>(metals.size() - n);
}

void restrain_metals(Draft& draft, Topology& topology) {
  constexpr double kBondStiffness = 400,
                   kAngleStiffness = 80;  // kcal/mol per Å² and per rad²; water pulls hard on such charges
  if (draft.restrained_metals.empty() || std::ssize(topology.exclusions) < topology.atom_count()) return;
  CellList cells(6);
  for (int atom = 0; atom < topology.atom_count(); ++atom) cells.insert(atom, draft.position(atom));
  const auto exclude = [&](int a, int b) {
    std::vector<int>& later = topology.exclusions[std::min(a, b)];
    if (const auto place = std::ranges::lower_bound(later, std::max(a, b));
        place == later.end() || *place != std::max(a, b))
      later.insert(place, std::max(a, b));
  };
  const auto hold_angle = [&](int a, int centre, int b) {
    const Vec3d first = draft.position(a) - draft.position(centre), second = draft.position(b) - draft.position(centre);
    const double radians = radians_between(first, second);
    if (radians < 0.85 * std::numbers::pi) topology.angles.push_back({{a, centre, b}, kAngleStiffness, radians});
    exclude(a, b);
  };
  std::map<int, std::vector<int>> metals_of;  // by donor
  for (const int metal : draft.restrained_metals) {
    std::vector<int> donors;
    cells.around(draft.position(metal), 2.8, [&](int atom) {
      const bool is_solvent = draft.templated_residue_of(atom).residue_template->kind == Kind::water;
      if (!is_solvent &&
          is_donor_to(draft.element(metal), draft.element(atom), length(draft.position(atom) - draft.position(metal))))
        donors.push_back(atom);
    });
    std::ranges::sort(donors);
    for (const int donor : donors) {
      topology.bonds.push_back(
          {{metal, donor}, kBondStiffness, length(draft.position(donor) - draft.position(metal)), false});
      draft.structure.bonds.push_back({metal, donor});
      exclude(metal, donor);
      for (const int other : donors)
        if (other < donor) hold_angle(other, metal, donor);
      for (const std::vector<int>* others : {&draft.graph[donor], &metals_of[donor]})
        for (const int other : *others) hold_angle(other, donor, metal);
      metals_of[donor].push_back(metal);
    }
  }
}

}  // namespace molvolt
