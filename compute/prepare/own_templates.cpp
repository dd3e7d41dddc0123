#include "compute/prepare/own_templates.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>
#include <numeric>
#include <set>

#include "compute/chemistry/hydrogen_atoms.hpp"
#include "compute/core/axes.hpp"
#include "compute/core/elements.hpp"
#include "compute/core/text.hpp"

namespace molvolt {
namespace {

constexpr double kRadiansPerDegree = std::numbers::pi / 180;

// Amber's nucleotides have whole charges only inside a strand: O3' holds 0.31 e that belongs to the next one's P.
double excess_of_standard(const Group& neighbour, const std::string& atom_name) {
  if (neighbour.kind != Kind::nucleic) return 0;
  double sum = 0;
  for (const TemplateAtom& atom : neighbour.parameters->find(neighbour.state + "5")->atoms) sum += atom.charge;
  return atom_name == "P" ? -sum : sum;
}

// A cluster's sulfides and a metal's oxo groups share half their charge with the metals, as quantum chemistry finds.
// Metals of one element are then alike.
void share_with_metals(const Compound& compound, std::vector<double>& charges) {
  const auto around = compound.neighbours();
  std::vector<int> metals;
  double shared = 0;
  for (int atom = 0; atom < compound.size(); ++atom)
    if (is_metal(compound.atoms[atom].element)) metals.push_back(atom);
  for (int atom = 0; atom < compound.size() && !metals.empty(); ++atom)
    if (around[atom].empty() && compound.atoms[atom].charge == -2) shared += charges[atom] /= 2;
  if (shared == 0) return;
  for (const int metal : metals) shared += charges[metal];
  for (const int metal : metals) charges[metal] = shared / static_cast<double>(metals.size());
}

// What is lacking goes evenly to the atoms that are free. Rounding makes the result the same on every processor.
void settle_total(std::vector<double>& charges, const std::vector<bool>& is_fixed, double total) {
  const auto lack = [&] { return total - std::accumulate(charges.begin(), charges.end(), 0.0); };
  const Index free = std::ranges::count(is_fixed, false);
  const double share = lack() / static_cast<double>(free > 0 ? free : std::ssize(charges));
  for (std::size_t n = 0; n < charges.size(); ++n)
    charges[n] = std::round((charges[n] + (free == 0 || !is_fixed[n] ? share : 0)) * 1e6) / 1e6;
  charges[0] += std::round(lack() * 1e6) / 1e6;
}

const Template* amber_ion(const Compound::Atom& atom, const ParameterSet& parameters) {
  return identify_ion({}, {.element = atom.element, .formal_charge = static_cast<std::int8_t>(atom.charge)},
                      parameters);
}

// The parent's impropers, where all four atoms are inherited or in the neighbouring residue. Returns their centres.
std::set<int> inherit_impropers(const Inheritance& inherited, Template& made) {
  std::set<int> centres;
  if (inherited.parent == nullptr) return centres;
  const auto own = [&](int slot) {
    return static_cast<int>(std::ranges::find(inherited.slots, slot) - inherited.slots.begin());
  };
  for (Torsion improper : inherited.parent->impropers) {
    bool is_whole = true;
    for (int& atom : improper.atom) {
      if (atom >= 0) atom = own(atom);
      is_whole = is_whole && (atom == Template::kPrevious ? own(inherited.parent->head) == made.head
                              : atom == Template::kNext   ? own(inherited.parent->tail) == made.tail
                                                          : atom < std::ssize(made.atoms));
    }
    if (!is_whole) continue;
    made.impropers.push_back(improper);
    centres.insert(improper.atom[2]);
  }
  return centres;
}

}  // namespace

// A Fragment is a moiety with the residues that it is bonded to. Hydrogens cap those, and come after all real atoms.
struct TemplateMaker::Fragment {
  Compound compound;
  std::vector<OwnTerms::Place> places;
  int own_atoms;
};

TemplateMaker::TemplateMaker(const std::vector<Group>& groups, const Moieties& moieties, const LinksByGroup& links,
                             OwnTerms& result)
    : groups_(groups), moieties_(moieties), links_(links), result_(result) {
  for (const auto& [group, moiety] : moieties) {
    if (moiety.is_standard) continue;
    Inheritance& inherited = inherited_[group] =
        inheritance_of(moiety.compound, links_in(links, group), *groups[group].parameters);
    std::optional<AmberMatch> match =
        moiety.has_own_charges ? std::nullopt : match_amber_set(fragment_of(group).compound, moiety.compound.size());
    if (!match) continue;
    if (match->set->has_terms()) inherited = {nullptr, std::vector(inherited.slots.size(), -1), inherited.keeps_charge};
    matches_.emplace(group, std::move(*match));
  }
}

TemplateMaker::Fragment TemplateMaker::fragment_of(int group) const {
  Fragment fragment{.own_atoms = moieties_.at(group).compound.size()};
  Compound& whole = fragment.compound;
  std::map<int, int> starts;
  const auto add = [&](int added) {
    const auto [start, is_new] = starts.try_emplace(added, whole.size());
    if (!is_new) return;
    const Compound& compound = moieties_.at(added).compound;
    for (int slot = 0; slot < compound.size(); ++slot) fragment.places.push_back({added, slot});
    std::ranges::copy(compound.atoms, std::back_inserter(whole.atoms));
    for (const Compound::Bond& bond : compound.bonds)
      whole.bonds.push_back({start->second + bond.first, start->second + bond.second, bond.order});
  };
  const auto atom_of = [&](const CovalentLink::End& end) {
    return starts.at(end.group) + moieties_.at(end.group).compound.find(end.name);
  };
  add(group);
  for (const LinkEndPair& ends : links_in(links_, group)) add(ends.far->group);
  for (const auto& [member, start] : starts) {
    for (const auto& [link, own, far] : links_in(links_, member)) {
      const bool is_inside = starts.contains(far->group);
      if (is_inside == moieties_.at(member).is_standard)
        whole.atoms[atom_of(*own)].hydrogens += is_inside ? -1 : link->order;
      if (is_inside && member < far->group) whole.bonds.push_back({atom_of(*own), atom_of(*far), link->order});
    }
  }
  add_hydrogen_atoms(whole);
  return fragment;
}

// The charge that a residue holds beyond its formal one because of this link, in Amber's parameters. NaN if it has
// none.
double TemplateMaker::excess_at(const CovalentLink::End& end) const {
  const Moiety& moiety = moieties_.at(end.group);
  if (moiety.is_standard) return excess_of_standard(groups_[end.group], end.name);
  const auto match = matches_.find(end.group);
  return match == matches_.end() ? NAN : match->second.atoms[moiety.compound.find(end.name)].excess;
}

// What one side of a link holds in excess, the other must lack. A standard residue never gives way.
double TemplateMaker::total_charge(int group) const {
  double total = moieties_.at(group).compound.charge();
  for (const LinkEndPair& ends : links_in(links_, group)) {
    const double own = excess_at(*ends.own), far = excess_at(*ends.far);
    if (std::isnan(far)) {
      total += std::isnan(own) ? 0 : own;
    } else {
      total += std::isnan(own) || moieties_.at(ends.far->group).is_standard ? -far : (own - far) / 2;
    }
  }
  return total;
}

// Empty if the atom has one of Sage's.
std::string TemplateMaker::amber_type_at(const OwnTerms::Place& place) const {
  const ParameterSet& parameters = *result_.parameters;
  if (moieties_.at(place.group).is_standard)
    return parameters.type(groups_[place.group].find_template()->atoms[place.slot].type).name;
  if (const auto match = matches_.find(place.group); match != matches_.end() && match->second.set->has_terms())
    return match->second.atoms[place.slot].type;
  const Inheritance& inherited = inherited_.at(place.group);
  const int slot = inherited.slots[place.slot];
  return slot < 0 ? "" : parameters.type(inherited.parent->atoms[slot].type).name;
}

const AmberSet* TemplateMaker::set_for(std::span<const OwnTerms::Place> places) const {
  for (const OwnTerms::Place& place : places)
    if (const auto match = matches_.find(place.group); match != matches_.end() && match->second.set->has_terms())
      return match->second.set;
  return nullptr;
}

const TemplateMaker::Computed& TemplateMaker::computed(const Compound& fragment) {
  std::string key;
  for (const Compound::Atom& atom : fragment.atoms) key += fmt::format("{},{} ", atom.element, atom.charge);
  for (const Compound::Bond& bond : fragment.bonds)
    key += fmt::format("{},{},{} ", bond.first, bond.second, bond.order);
  const auto [place, is_new] = computed_.try_emplace(key);
  if (is_new) place->second = {partial_charges(fragment), sage_terms(with_known_elements(fragment))};
  return place->second;
}

int TemplateMaker::type_for(const Compound::Atom& atom, std::span<const double> lennard_jones, bool is_planar) {
  ParameterSet& parameters = *result_.parameters;
  if (const Template* ion = is_metal(atom.element) ? amber_ion(atom, parameters) : nullptr) return ion->atoms[0].type;
  const double radius = !lennard_jones.empty()   ? lennard_jones[0]
                        : is_metal(atom.element) ? 1.4
                                                 : 1.12 * van_der_waals_radius(atom.element);
  const double depth = !lennard_jones.empty() ? lennard_jones[1] : is_metal(atom.element) ? 0.02 : 0.2;
  const std::string name = fmt::format("{} {} {} {}", element_symbol(atom.element), radius, depth, is_planar);
  const auto [place, is_new] = types_.try_emplace(name);
  if (is_new) place->second = parameters.add_type({name, atomic_mass(atom.element), radius, depth, is_planar});
  return place->second;
}

// A set's types stay apart from ff14SB's of the same names, since the set may give them other terms.
int TemplateMaker::type_for(const AmberSet& set, const std::string& name, bool is_planar) {
  const auto [place, is_new] = types_.try_emplace(fmt::format("{} {} {}", set.title, name, is_planar));
  const auto [mass, radius, depth] = set.types.at(name);
  if (is_new) place->second = result_.parameters->add_type({place->first, mass, radius, depth, is_planar});
  return place->second;
}

// Bonds and angles that both Amber and Sage lack are held as they are.
TemplateMaker::TermCounts TemplateMaker::add_terms(const Fragment& fragment, const SageTerms& terms) {
  constexpr double kBondStiffness = 300, kAngleStiffness = 50;
  const Compound& compound = fragment.compound;
  const auto around = compound.neighbours();
  const auto arm = [&](int from, int to) { return compound.atoms[to].position - compound.atoms[from].position; };
  const auto is_own = [&](int atom) { return atom < fragment.own_atoms; };
  const auto has_analogue = [&](int atom) {
    return lighter_analogue(compound.atoms[atom].element) != compound.atoms[atom].element;
  };
  TermCounts counts;
  const auto add = [&](const std::vector<int>& atoms) {
    if (atoms.back() < atoms.front() || std::ranges::none_of(atoms, is_own) ||
        std::ranges::max(atoms) >= std::ssize(fragment.places))
      return;
    std::vector<OwnTerms::Place> key(atoms.size());
    std::ranges::transform(atoms, key.begin(), [&](int atom) { return fragment.places[atom]; });
    if (key.back() < key.front()) std::ranges::reverse(key);
    const AmberSet::Term* of_set = nullptr;
    if (const AmberSet* set = set_for(key)) {
      std::vector<std::string> types(key.size());
      std::ranges::transform(key, types.begin(), [&](const OwnTerms::Place& place) { return amber_type_at(place); });
      of_set = set->find_term(types);
    }
    const auto of_sage = terms.bonded.find(atoms);
    std::vector<double> values;
    if (of_set != nullptr) {
      values = of_set->values;
      if (of_set->scales14) result_.scales14[{key.front(), key.back()}] = *of_set->scales14;
    } else if (of_sage != terms.bonded.end()) {
      values.assign(of_sage->second.begin(), of_sage->second.end());
    }
    ++(of_set != nullptr ? counts.of_set : of_sage != terms.bonded.end() ? counts.of_sage : counts.lacking);
    if (atoms.size() == 2 && (values.empty() || std::ranges::any_of(atoms, has_analogue)))
      values = {values.empty() ? kBondStiffness : values[0], length(arm(atoms[0], atoms[1]))};
    if (atoms.size() == 3 && values.empty())
      values = {kAngleStiffness, degrees_between(arm(atoms[1], atoms[0]), arm(atoms[1], atoms[2]))};
    for (std::size_t n = atoms.size() - 2; atoms.size() > 2 && n < values.size(); n += 3)
      values[n] *= kRadiansPerDegree;
    // A term is best typed in the fragment that has its middle.
    if (is_own(atoms[atoms.size() / 2]) || !result_.bonded.contains(key)) result_.bonded[key] = std::move(values);
  };
  for (int a = 0; a < std::ssize(fragment.places); ++a) {
    for (const auto& [b, first] : around[a]) {
      add({a, b});
      for (const auto& [c, second] : around[b]) {
        if (c == a) continue;
        add({a, b, c});
        for (const auto& [d, third] : around[c])
          if (d != b && d != a) add({a, b, c, d});
      }
    }
  }
  return counts;
}

void TemplateMaker::add_impropers(int group, const Fragment& fragment, const SageTerms& terms, Template& made) {
  if (set_for(std::span(fragment.places).first(1)) != nullptr) {
    for (const auto& [atoms, values] : matches_.at(group).impropers) {
      std::vector<OwnTerms::Place> key(atoms.size());
      std::ranges::transform(atoms, key.begin(), [&](int atom) { return fragment.places[atom]; });
      result_.impropers[key] = {values[0], values[1], values[2] * kRadiansPerDegree};
    }
    return;
  }
  const std::set<int> done = inherit_impropers(inherited_.at(group), made);
  for (const auto& [atoms, values] : terms.impropers) {
    if (atoms[0] >= fragment.own_atoms || done.contains(atoms[0]) || values.empty()) continue;
    const auto place = [&, &atoms = atoms](int n) { return fragment.places[atoms[n]]; };
    for (int turn = 0; turn < 3; ++turn)
      result_.impropers[{place(0), place(1 + turn), place(1 + (turn + 1) % 3), place(1 + (turn + 2) % 3)}] = {
          values[0], values[1], values[2] * kRadiansPerDegree};
  }
}

OwnTemplate TemplateMaker::make(int group, GroupReport& report) {
  const Moiety& moiety = moieties_.at(group);
  const Compound& compound = moiety.compound;
  const Fragment fragment = fragment_of(group);
  const auto& [charged, terms] = computed(fragment.compound);
  const Inheritance& inherited = inherited_.at(group);
  const AmberMatch* match = matches_.contains(group) ? &matches_.at(group) : nullptr;
  const bool has_set_types = match != nullptr && match->set->has_terms();

  std::vector<double> charges(charged.values.begin(), charged.values.begin() + compound.size());
  share_with_metals(compound, charges);
  std::vector<bool> is_fixed = inherited.keeps_charge;
  std::set<std::string> origins;
  const auto around = fragment.compound.neighbours();
  for (int atom = 0; atom < compound.size(); ++atom) {
    if (match != nullptr) {
      charges[atom] = match->atoms[atom].charge;
      is_fixed[atom] = true;
      origins.insert(fmt::format("{} ({})", match->set->title, fmt::join(match->units, ", ")));
      continue;
    }
    if (is_fixed[atom]) charges[atom] = inherited.parent->atoms[inherited.slots[atom]].charge;
    origins.insert(is_fixed[atom]                  ? "Amber"
                   : charged.is_from_network[atom] ? "AshGC"
                   : around[atom].empty()          ? "formal charges"
                                                   : "an AM1-BCC template");
    if (around[atom].empty()) is_fixed[atom] = true;
  }
  settle_total(charges, is_fixed, total_charge(group));

  OwnTemplate made{{.name = groups_[group].residue.name}};
  Template& residue = made.residue;
  const std::vector<bool> is_planar = planar_atoms(fragment.compound);
  const bool is_amber_ion = compound.size() == 1 && amber_ion(compound.atoms[0], *result_.parameters) != nullptr;
  bool has_restraints = false;
  std::set<std::string> analogues;
  for (int n = 0; n < compound.size(); ++n) {
    const Compound::Atom& atom = compound.atoms[n];
    const auto given = moiety.given.find(atom.name);
    made.given.push_back(given == moiety.given.end() ? std::nullopt : std::optional(given->second));
    const auto of_sage = terms.lennard_jones.find({n});
    const int type =
        has_set_types ? type_for(*match->set, match->atoms[n].type, is_planar[n])
        : inherited.slots[n] >= 0
            ? inherited.parent->atoms[inherited.slots[n]].type
            : type_for(atom, of_sage == terms.lennard_jones.end() ? std::span<const double>() : of_sage->second,
                       is_planar[n]);
    residue.atoms.push_back({atom.name, type, atom.element,
                             moiety.has_own_charges ? moiety.given.at(atom.name).charge : charges[n], atom.position});
    if (const std::uint8_t analogue = lighter_analogue(atom.element); analogue != atom.element)
      analogues.insert(fmt::format("{} is treated as {}, since AshGC and Sage lack it", element_symbol(atom.element),
                                   element_symbol(analogue)));
    if (!is_metal(atom.element) || is_amber_ion) continue;
    result_.restrained_metals.push_back({group, n});
    has_restraints = true;
  }
  for (const auto& [i, j, order, side] : compound.bonds) {
    residue.bonds.push_back({i, j, static_cast<BondOrder>(order)});
    residue.atoms[i].bonded.push_back(j);
    residue.atoms[j].bonded.push_back(i);
  }
  for (const auto& [link, own, far] : links_in(links_, group)) {
    const int slot = compound.find(own->name);
    if (own->name == "N" || own->name == "P" || (residue.head < 0 && far->group == group - 1)) residue.head = slot;
    if (own->name == "C" || own->name == "O3'" || (residue.tail < 0 && far->group == group + 1)) residue.tail = slot;
  }

  const TermCounts counts = add_terms(fragment, terms);
  add_impropers(group, fragment, terms, residue);

  report.charges_from = moiety.has_own_charges ? moiety.file : fmt::format("{}", fmt::join(origins, " and "));
  report.terms_from = has_set_types                 ? match->set->title + (counts.of_sage > 0 ? " and Sage" : "")
                      : is_amber_ion                ? "Amber"
                      : inherited.parent == nullptr ? "Sage"
                      : std::ranges::count(inherited.slots, -1) == 0 ? "Amber"
                                                                     : "Amber and Sage";
  if (counts.lacking > 0) report.terms_from += fmt::format(", which lacks {}", counted(counts.lacking, "term"));
  if (has_restraints) report.terms_from += ", with restraints that hold the metal to its donors";
  std::ranges::copy(analogues, std::back_inserter(report.guesses));
  return made;
}

}  // namespace molvolt
