#include "compute/prepare/identification.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "compute/chemistry/atom_matching.hpp"
#include "compute/chemistry/components.hpp"
#include "compute/chemistry/lewis_structure.hpp"
#include "compute/chemistry/perception.hpp"
#include "compute/chemistry/rdkit.hpp"
#include "compute/core/elements.hpp"
#include "compute/core/text.hpp"
#include "compute/topology/bonds.hpp"

namespace molvolt {
namespace {

constexpr std::size_t kMostHeavyAtoms = 1000;
constexpr int kLargestLeavingGroup = 2, kLargestSmallIon = 5;

// Names that programs give to any ligand. The dictionary has unrelated entries for most of them.
bool is_placeholder(const std::string& name) {
  constexpr std::array<std::string_view, 8> kNames{"LIG", "UNL", "MOL", "DRG", "INH", "LG1", "UNX", "RES"};
  return std::ranges::count(kNames, name) > 0;
}

int most_neighbours(std::uint8_t element) {
  return element == kHydrogen || element == kFluorine ? 1
         : element == kOxygen                         ? 2
         : element < 10 && element != kBoron          ? 4
                                                      : 6;
}

// The shortest bonds come first, and one that would overload an atom is taken for a clash.
Compound skeleton_of(std::span<const Group::Member> members) {
  Compound compound;
  std::vector<Atom> atoms;
  std::vector<Vec3d> positions;
  for (const Group::Member& member : members) {
    compound.atoms.push_back({.name = member.name, .element = member.element, .position = member.position});
    atoms.push_back({.element = member.element});
    positions.push_back(member.position);
  }
  std::vector<ChemicalBond> bonds = bonds_by_distance(atoms, positions);
  std::ranges::stable_sort(bonds, {}, [&](const ChemicalBond& bond) {
    return length(positions[bond.first] - positions[bond.second]) - covalent_radius(atoms[bond.first].element) -
           covalent_radius(atoms[bond.second].element);
  });
  std::vector<int> degrees(members.size());
  for (const auto& [i, j, order] : bonds) {
    if (degrees[i] == most_neighbours(atoms[i].element) || degrees[j] == most_neighbours(atoms[j].element)) continue;
    ++degrees[i], ++degrees[j];
    compound.bonds.push_back({i, j, Compound::Bond::kUnknown});
  }
  return compound;
}

// Each hydrogen goes to the nearest heavy atom. A neutron model may have a hydrogen and a deuterium in one place.
std::vector<std::vector<Group::Member>> hydrogens_by_parent(const Group& group) {
  std::vector<std::vector<Group::Member>> lists(group.heavy.size());
  for (const Group::Member& hydrogen : group.hydrogens) {
    const auto distance = [&](const Group::Member& atom) { return length(atom.position - hydrogen.position); };
    const auto parent = std::ranges::min_element(group.heavy, {}, distance);
    std::vector<Group::Member>& list = lists[parent - group.heavy.begin()];
    if (distance(*parent) > 0.6 && distance(*parent) < covalent_radius(parent->element) + 0.65 &&
        std::ranges::none_of(list, [&](const Group::Member& other) { return distance(other) < 0.5; }))
      list.push_back(hydrogen);
  }
  return lists;
}

// Files with only polar hydrogens are common, so those on carbon tell whether all are there.
bool has_all_hydrogens(const Group& group) {
  const auto lists = hydrogens_by_parent(group);
  bool has_carbon = false;
  for (std::size_t n = 0; n < lists.size(); ++n) {
    if (group.heavy[n].element != kCarbon) continue;
    if (!lists[n].empty()) return true;
    has_carbon = true;
  }
  return !has_carbon && !group.hydrogens.empty();
}

// The group's names win over the definition's, unless they repeat.
Moiety moiety_from(const Group& group, Compound compound, std::span<const int> match, Moiety::Source source,
                   bool keeps_names) {
  std::set<std::string> names;
  for (const Group::Member& atom : group.heavy) keeps_names = keeps_names && names.insert(atom.name).second;
  if (keeps_names) {
    for (Compound::Atom& atom : compound.atoms)
      while (names.contains(atom.name)) atom.name += 'X';
    for (std::size_t n = 0; n < match.size(); ++n) compound.atoms[match[n]].name = group.heavy[n].name;
  }
  Moiety moiety{.compound = std::move(compound), .source = source, .is_definition = true};
  const auto hydrogens = hydrogens_by_parent(group);
  for (std::size_t n = 0; n < match.size(); ++n) {
    Compound::Atom& atom = moiety.compound.atoms[match[n]];
    atom.position = group.heavy[n].position;
    moiety.given.emplace(atom.name, group.heavy[n]);
    moiety.given_hydrogens[atom.name] = hydrogens[n];
  }
  return moiety;
}

// The dictionary draws 7-methylguanine with a hydrogen too many on C8, which hides its positive charge.
void correct_methylguanine(Compound& compound) {
  if (compound.find("N7") < 0 || compound.find("C8") < 0 || compound.atoms[compound.find("C8")].hydrogens != 2) return;
  const auto found = patterns().matcher(compound, Aromaticity::usual)->find("[CH2:1]1[N:2]([CH3])c2c(N1)nc(N)[nH]c2=O");
  Compound cation = compound;
  if (found.empty()) return;
  cation.atoms[found[0][0]].hydrogens = cation.atoms[found[0][1]].charge = 1;
  if (rearrange_double_bonds(cation)) compound = std::move(cation);
}

bool has_same_bonds(const Compound& first, const Compound& second) {
  const auto named = [](const Compound& compound) {
    std::set<std::tuple<std::string, std::string, int>> bonds;
    for (const auto& [i, j, order, side] : compound.bonds)
      bonds.emplace(std::min(compound.atoms[i].name, compound.atoms[j].name),
                    std::max(compound.atoms[i].name, compound.atoms[j].name), order);
    return bonds;
  };
  return named(first) == named(second);
}

std::optional<std::vector<int>> match_whole(const Compound& skeleton, const Compound& definition, int most_missing) {
  if (definition.size() - skeleton.size() > most_missing) return std::nullopt;
  const std::optional<std::vector<int>> by_bonds = match_by_bonds(skeleton, definition);
  const std::optional<std::vector<int>> by_places = by_bonds ? match_by_places(skeleton, definition) : std::nullopt;
  return by_places ? by_places : by_bonds;  // only places tell an acid's two oxygens apart
}

// From the group's own atoms: by its hydrogens if those give a sound structure, and else by its shape.
std::optional<Moiety> perceived(const Group& group, const Compound& skeleton, std::span<const LinkEndPair> partners,
                                bool trusts_hydrogens) {
  const auto hydrogens = hydrogens_by_parent(group);
  for (const bool adds_hydrogens : {false, true}) {
    if (!adds_hydrogens && !trusts_hydrogens) continue;
    Compound compound = skeleton;
    for (int parent = 0; parent < skeleton.size(); ++parent) {
      for (const Group::Member& hydrogen : hydrogens[parent]) {
        if (is_metal(compound.atoms[parent].element)) continue;
        compound.bonds.push_back({parent, compound.size()});
        compound.atoms.push_back({.element = kHydrogen, .position = hydrogen.position});
      }
    }
    std::vector<int> own(compound.size());
    std::iota(own.begin(), own.end(), 0);
    for (const LinkEndPair& ends : partners) {
      const auto atom = std::ranges::find(group.heavy, ends.own->atom.source, &Group::Member::source);
      compound.bonds.push_back({static_cast<int>(atom - group.heavy.begin()), compound.size()});
      compound.atoms.push_back({.element = ends.far->atom.element, .position = ends.far->atom.position});
    }
    if (!perceive_bond_orders(compound, adds_hydrogens, static_cast<int>(own.size()))) continue;
    compound = compound.part(own).with_hydrogens_counted();
    const auto is_unsound = [](const Compound::Atom& atom) { return atom.charge != 0 && atom.element == kCarbon; };
    if (!adds_hydrogens && std::ranges::count_if(compound.atoms, is_unsound) > 0 && compound.size() > 2) continue;

    std::map<std::uint8_t, int> counts;
    for (Compound::Atom& atom : compound.atoms)
      atom.name = in_capitals(element_symbol(atom.element)) + std::to_string(++counts[atom.element]);
    own.resize(skeleton.atoms.size());
    Moiety moiety =
        moiety_from(group, compound, own, adds_hydrogens ? Moiety::Source::shape : Moiety::Source::hydrogens, true);
    moiety.states_charges = moiety.states_hydrogens = !adds_hydrogens;
    moiety.is_definition = false;
    return moiety;
  }
  return std::nullopt;
}

// An atom with no bond must be a metal or lie on one. Else the group is coarse-grained, or torn apart.
bool looks_like_molecule(const Compound& skeleton) {
  const auto around = skeleton.neighbours();
  for (int n = 0; n < skeleton.size(); ++n) {
    const Compound::Atom& atom = skeleton.atoms[n];
    const auto holds_it = [&](const Compound::Atom& other) {
      return is_metal(other.element) && length(other.position - atom.position) < 2.8;
    };
    if (atom.element == 0 || (around[n].empty() && std::ranges::none_of(skeleton.atoms, holds_it))) return false;
  }
  return true;
}

bool has_hydrogens_of(const Moiety& moiety) {
  return std::ranges::all_of(moiety.compound.atoms, [&](const Compound::Atom& atom) {
    return std::ssize(moiety.given_hydrogens.at(atom.name)) == atom.hydrogens;
  });
}

}  // namespace

Identifier::Identifier(const Structure& input, std::span<const Definition> from_user)
    : input_(input), from_user_(from_user) {
  for (const ChemicalBond& bond : input.bonds)
    if (bond.order != BondOrder::unknown) stated_bonds_.emplace(bond.first, bond);
}

const std::optional<Compound>& Identifier::component(const std::string& name) {
  const auto [place, is_new] = components_.try_emplace(name);
  if (is_new) place->second = find_component(name);
  if (std::optional<Compound>& found = place->second; is_new && found) correct_methylguanine(*found);
  return place->second;
}

std::optional<Moiety> Identifier::identify(Group& group, std::span<const LinkEndPair> partners,
                                           bool wants_files_hydrogens) {
  const auto refuse = [&](std::string why) {
    group.why_no_charges = std::move(why);
    return std::nullopt;
  };
  if (group.heavy.size() > kMostHeavyAtoms) return refuse(fmt::format("it has over {} heavy atoms", kMostHeavyAtoms));
  if (group.heavy.empty()) return refuse("it has only hydrogens");
  Compound skeleton = skeleton_of(group.heavy);
  const std::string name = in_capitals(group.residue.name);
  const auto defined_by = [&](const Definition& definition, std::span<const int> match) {
    Moiety moiety = moiety_from(group, definition.compound, match, Moiety::Source::file, true);
    moiety.file = definition.title;
    moiety.states_charges = definition.states_charges;
    moiety.states_hydrogens = definition.states_hydrogens;
    used_.insert(&definition);
    return moiety;
  };

  for (const Definition& definition : from_user_) {
    const bool is_named = in_capitals(definition.compound.name) == name;
    if (!is_named && definition.is_for_its_name_only) continue;
    const int most_missing = definition.is_for_its_name_only ? definition.compound.size() / 2
                             : partners.empty()              ? 0
                                                             : kLargestLeavingGroup;
    if (const auto match = match_whole(skeleton, definition.compound, most_missing))
      return defined_by(definition, *match);
  }
  const auto of_file =
      std::ranges::find(input_.definitions, name, [](const Definition& row) { return in_capitals(row.compound.name); });
  const Definition* own = of_file == input_.definitions.end() ? nullptr : &*of_file;
  if (own != nullptr && own->states_charges)
    if (const auto match = match_by_names(skeleton, own->compound)) return defined_by(*own, *match);

  std::optional<Moiety> known;
  const std::optional<Compound>& entry = component(
      states_like(name).empty() || name == "TYM" || name == "ARN" ? name : std::string(states_like(name)[0].value));
  // The dictionary has stereochemistry and metals' charges too, so it stands in for a file that says the same.
  if (own != nullptr && !(entry && has_same_bonds(*entry, own->compound)))
    if (const auto match = match_by_names(skeleton, own->compound)) known = defined_by(*own, *match);
  std::string doubt;
  if (!known && entry) {
    const int most_missing = is_placeholder(name)                ? 0
                             : entry->size() <= kLargestSmallIon ? entry->size() - 1
                                                                 : entry->size() / 2;
    // Old models have torn bonds. In a group that has reacted, one may be a ring that has opened.
    const int most_faults = is_placeholder(name) || !partners.empty() ? 0 : skeleton.size() / 8;
    std::optional<std::vector<int>> match = match_by_names(skeleton, *entry, most_faults);
    const bool has_its_names = match.has_value();
    if (!match) match = match_whole(skeleton, *entry, std::min(most_missing, kLargestLeavingGroup));
    if (match && entry->size() - skeleton.size() <= most_missing) {
      known = moiety_from(group, *entry, *match, Moiety::Source::dictionary, !has_its_names);
    } else if (match && !is_placeholder(name)) {
      doubt = fmt::format("it has only {} of the {} heavy atoms of the dictionary's {}, and the rest are not built",
                          skeleton.size(), entry->size(), name);
    }
  }
  // A crystallographer's hydrogens ride on the dictionary's neutral form, and say nothing of the state.
  const bool has_hydrogens = has_all_hydrogens(group);
  const bool has_other_hydrogens = known && has_hydrogens && (!input_.is_crystal || wants_files_hydrogens) &&
                                   std::ssize(group.heavy) + std::ssize(partners) >= known->compound.size() &&
                                   (wants_files_hydrogens || !partners.empty() || !has_hydrogens_of(*known)) &&
                                   std::ranges::none_of(group.heavy, is_metal, &Group::Member::element);
  if (known && !has_other_hydrogens) return known;

  bool has_stated_orders = false;
  for (Compound::Bond& bond : skeleton.bonds) {
    const int first = group.heavy[bond.first].source, second = group.heavy[bond.second].source;
    for (const auto& [from, to] : {std::pair(first, second), {second, first}}) {
      for (auto [row, end] = stated_bonds_.equal_range(from); row != end; ++row) {
        if (row->second.second != to) continue;
        bond.order = static_cast<int>(row->second.order);
        has_stated_orders = true;
      }
    }
  }
  if (!looks_like_molecule(skeleton) && !(has_hydrogens && skeleton.size() == 1))
    return known ? known : refuse("it is not in the dictionary, and its atoms are not those of a molecule");
  std::optional<Moiety> moiety = perceived(group, skeleton, partners, has_hydrogens);
  if (known && (!moiety || moiety->source != Moiety::Source::hydrogens)) return known;
  if (!moiety)
    return refuse(partners.empty()
                      ? "no bond orders suit its atoms"
                      : "no bond orders suit its atoms, which are bonded to other residues or clash with them");
  if (has_stated_orders) {
    moiety->source = Moiety::Source::file;
    moiety->file = title_of(input_);
  }
  if (!doubt.empty()) moiety->guesses.push_back(doubt);
  if (moiety->source == Moiety::Source::shape)
    moiety->guesses.emplace_back("its bond orders are guessed from its shape");
  return moiety;
}

std::optional<Moiety> moiety_as_given(const Group& group, std::span<const ChemicalBond> bonds) {
  if (group.heavy.empty()) return std::nullopt;
  Compound skeleton = skeleton_of(group.heavy);
  for (Compound::Bond& bond : skeleton.bonds)
    for (const auto& [i, j, order] : bonds)
      if (std::minmax(i, j) == std::minmax(group.heavy[bond.first].place, group.heavy[bond.second].place))
        bond.order = static_cast<int>(order);
  std::optional<Moiety> moiety = perceived(group, skeleton, {}, true);
  return moiety && moiety->source == Moiety::Source::hydrogens ? moiety : std::nullopt;
}

bool is_molecule(const Group& group, const Definition& definition) {
  return group.kind == Kind::other && group.heavy.size() <= kMostHeavyAtoms && !group.heavy.empty() &&
         match_whole(skeleton_of(group.heavy), definition.compound, 0).has_value();
}

Compound compound_of(const Template& residue_template) {
  Compound compound{residue_template.name};
  for (const TemplateAtom& atom : residue_template.atoms)
    compound.atoms.push_back({.name = atom.name, .element = atom.element, .position = atom.position});
  for (const int end : {residue_template.head, residue_template.tail})
    if (end >= 0) ++compound.atoms[end].hydrogens;
  if (residue_template.name.ends_with("CYX")) ++compound.atoms[residue_template.find("SG")].hydrogens;
  for (const auto& [i, j, order] : residue_template.bonds) compound.bonds.push_back({i, j, Compound::Bond::kUnknown});
  if (!perceive_bond_orders(compound, false, compound.size()))
    throw std::logic_error("the template " + residue_template.name + " has no Lewis structure");
  return compound;
}

Moiety moiety_of_standard(const Group& group) {
  const Template& residue_template = *group.find_template();
  Compound compound = compound_of(residue_template);
  const auto around = compound.neighbours();
  for (int n = 0; n < compound.size(); ++n) {
    std::vector<Vec3d> arms;
    for (const auto& [other, bond] : around[n])
      if (compound.atoms[other].element != kHydrogen)
        arms.push_back(compound.atoms[other].position - compound.atoms[n].position);
    if (arms.size() == 3 && around[n].size() == 4 && compound.atoms[n].element == kCarbon)
      compound.atoms[n].handedness = dot(arms[0], cross(arms[1], arms[2])) > 0 ? 1 : -1;
  }
  compound = compound.with_hydrogens_counted();
  Group known = group;
  std::erase_if(known.heavy, [&](const Group::Member& atom) { return compound.find(atom.name) < 0; });
  std::vector<int> match;
  match.reserve(known.heavy.size());
  for (const Group::Member& atom : known.heavy) match.push_back(compound.find(atom.name));
  Moiety moiety = moiety_from(known, compound, match, Moiety::Source::amber, false);
  for (const Compound::Atom& atom : compound.atoms) moiety.fixed.insert(atom.name);
  return moiety;
}

}  // namespace molvolt
