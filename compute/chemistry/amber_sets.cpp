#include "compute/chemistry/amber_sets.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <mutex>
#include <ranges>

#include "compute/chemistry/built_in_json.hpp"
#include "compute/chemistry/rdkit.hpp"
#include "compute/core/elements.hpp"

namespace molvolt {
namespace {

constexpr int kOutsideUnit = -1;  // in a stereocentre or an improper: the centre's neighbour in another unit

// What an atom of a unit and one of a compound must agree in: element, number of neighbours, and hydrogens among them.
using AtomSignature = std::array<int, 3>;

// An AmberUnit is one of a set's residues, or a part of one such as a lipid's tail.
struct AmberUnit {
  struct Atom : AmberMatch::Atom {
    int element = 0;
    std::optional<int> link;  // the element that it is bonded to in another unit; 0 for any
    std::vector<int> heavy, hydrogens;
    AtomSignature signature() const {
      return {element, static_cast<int>(heavy.size() + hydrogens.size()) + (link ? 1 : 0),
              static_cast<int>(hydrogens.size())};
    }
  };

  std::string name;
  std::vector<Atom> atoms;
  std::vector<std::array<int, 4>> centres;  // a carbon, and three neighbours that span a positive volume from it
  std::vector<std::array<double, 7>> impropers;
  std::vector<AtomSignature> signatures;  // of its heavy atoms, sorted
};

AmberUnit unit_of(const std::string& name, const nlohmann::json& row) {
  AmberUnit unit{name, {}, row["centres"], row["impropers"]};
  for (const nlohmann::json& atom : row["atoms"]) unit.atoms.push_back({{atom[1], atom[2]}, atom[0]});
  for (const nlohmann::json& link : row["links"]) {
    unit.atoms[link[0]].link = link[1].get<int>();
    unit.atoms[link[0]].excess = link[2];
  }
  const std::vector<int> ends = row["bonds"];
  for (std::size_t n = 0; n < ends.size(); ++n) {
    const int other = ends[n ^ 1];
    (unit.atoms[other].element == kHydrogen ? unit.atoms[ends[n]].hydrogens : unit.atoms[ends[n]].heavy)
        .push_back(other);
  }
  for (AmberUnit::Atom& atom : unit.atoms) {
    std::ranges::sort(atom.heavy);  // so that a ring's two sides match in their order, which its impropers follow
    if (atom.element != kHydrogen) unit.signatures.push_back(atom.signature());
  }
  std::ranges::sort(unit.signatures);
  return unit;
}

// A StoredSet is read only when a compound has the pattern that all its units have or are bonded to.
struct StoredSet {
  const char *title, *file, *pattern;
  std::once_flag is_read;
  AmberSet set;
  std::vector<AmberUnit> units;  // the largest first

  void read() {
    const nlohmann::json tables = parse_built_in(patterns().table(file));
    set = {title, tables["types"]};
    for (const auto& [path, values] : tables["terms"].items())
      set.terms[path].values = values.get<std::vector<double>>();
    for (const auto& [path, scales] : tables["scales"].items())
      set.terms[path].scales14 = scales.get<std::array<double, 2>>();
    for (const auto& [name, row] : tables["units"].items()) units.push_back(unit_of(name, row));
    std::ranges::stable_sort(units, std::greater(), [](const AmberUnit& unit) { return unit.signatures.size(); });
  }
};

// A UnitFinder covers a residue with units, depth first.
class UnitFinder {
 public:
  UnitFinder(const Compound& fragment, int own_atoms, const StoredSet& stored)
      : fragment_(fragment), around_(fragment.neighbours()), stored_(stored), is_taken_(fragment.atoms.size(), true) {
    for (int atom = 0; atom < own_atoms; ++atom) is_taken_[atom] = is_hydrogen(atom);
  }

  // Each unit, with the fragment's index of each of its heavy atoms.
  struct Placed {
    const AmberUnit* unit;
    std::vector<int> atoms;
  };

  std::optional<std::vector<Placed>> find() && { return cover() ? std::optional(std::move(placed_)) : std::nullopt; }

 private:
  bool is_hydrogen(int atom) const { return fragment_.atoms[atom].element == kHydrogen; }

  AtomSignature signature_of(int atom) const {
    return {fragment_.atoms[atom].element, static_cast<int>(around_[atom].size()),
            static_cast<int>(
                std::ranges::count_if(around_[atom], [&](const auto& next) { return is_hydrogen(next.atom); }))};
  }

  // NOLINTNEXTLINE(misc-no-recursion): as deep as the residue has atoms
  bool cover() {
    std::vector<AtomSignature> left;
    for (int atom = 0; atom < fragment_.size(); ++atom)
      if (!is_taken_[atom]) left.push_back(signature_of(atom));
    if (left.empty()) return true;
    std::ranges::sort(left);
    const auto first = static_cast<int>(std::ranges::find(is_taken_, false) - is_taken_.begin());
    for (const AmberUnit& unit : stored_.units) {
      if (!std::ranges::includes(left, unit.signatures)) continue;
      Placed trial{&unit, std::vector(unit.atoms.size(), -1)};
      for (int slot = 0; slot < std::ssize(unit.atoms); ++slot)
        if (try_atom(trial, slot, first)) return true;
    }
    return false;
  }

  // NOLINTNEXTLINE(misc-no-recursion)
  bool try_atom(Placed& trial, int slot, int atom) {
    const AmberUnit::Atom& wanted = trial.unit->atoms[slot];
    const auto is_bonded = [&](int other) {
      return trial.atoms[other] < 0 ||
             std::ranges::count(around_[atom], trial.atoms[other], &Compound::Neighbour::atom) > 0;
    };
    if (is_taken_[atom] || wanted.signature() != signature_of(atom) || !std::ranges::all_of(wanted.heavy, is_bonded) ||
        --steps_left_ < 0)
      return false;
    trial.atoms[slot] = atom;
    is_taken_[atom] = true;
    if (extend(trial)) return true;
    trial.atoms[slot] = -1;
    is_taken_[atom] = false;
    return false;
  }

  // NOLINTNEXTLINE(misc-no-recursion)
  bool extend(Placed& trial) {
    for (int slot = 0; slot < std::ssize(trial.atoms); ++slot) {
      if (trial.atoms[slot] < 0) continue;
      for (const int next : trial.unit->atoms[slot].heavy) {
        if (trial.atoms[next] >= 0) continue;
        for (const auto& [atom, bond] : around_[trial.atoms[slot]])
          if (try_atom(trial, next, atom)) return true;
        return false;
      }
    }
    if (!has_its_links(trial) || !has_its_handedness(trial)) return false;
    placed_.push_back(trial);
    if (cover()) return true;
    placed_.pop_back();
    return false;
  }

  bool has_its_links(const Placed& trial) const;
  bool has_its_handedness(const Placed& trial) const;

  const Compound& fragment_;
  std::vector<std::vector<Compound::Neighbour>> around_;
  const StoredSet& stored_;
  std::vector<bool> is_taken_;
  std::vector<Placed> placed_;
  int steps_left_ = 100'000;
};

// The fragment's index of a unit's atom, or of the heavy neighbour that `centre` has outside the unit; -1 if it has
// none.
int atom_at(const Compound& fragment, const UnitFinder::Placed& placed, int slot, int centre) {
  if (slot != kOutsideUnit) return placed.atoms[slot];
  for (const Compound::Bond& bond : fragment.bonds) {
    const int other = bond.first + bond.second - placed.atoms[centre];
    if ((bond.first == placed.atoms[centre] || bond.second == placed.atoms[centre]) &&
        fragment.atoms[other].element != kHydrogen && std::ranges::count(placed.atoms, other) == 0)
      return other;
  }
  return -1;
}

bool UnitFinder::has_its_links(const Placed& trial) const {
  for (int slot = 0; slot < std::ssize(trial.atoms); ++slot) {
    const std::optional<int> element = trial.unit->atoms[slot].link;
    if (!element) continue;
    const int other = atom_at(fragment_, trial, kOutsideUnit, slot);
    if (other < 0 || (*element != 0 && *element != fragment_.atoms[other].element)) return false;
    // A glycosidic bond ends on a carbon with no double bond, so an ester is none.
    if (*element == kCarbon && trial.unit->atoms[slot].excess != 0 && around_[other].size() != 4) return false;
  }
  return true;
}

bool UnitFinder::has_its_handedness(const Placed& trial) const {
  return std::ranges::all_of(trial.unit->centres, [&](const std::array<int, 4>& slots) {
    const auto arm = [&](int n) {
      return fragment_.atoms[atom_at(fragment_, trial, slots[n], slots[0])].position -
             fragment_.atoms[trial.atoms[slots[0]]].position;
    };
    return dot(arm(1), cross(arm(2), arm(3))) > 0;
  });
}

// Nothing if the units' charges do not sum to the residue's.
std::optional<AmberMatch> match_of(const Compound& fragment, int own_atoms, const AmberSet& set,
                                   std::vector<UnitFinder::Placed> cover) {
  const auto around = fragment.neighbours();
  AmberMatch match{&set, {}, std::vector<AmberMatch::Atom>(own_atoms)};
  double misfit = 0;
  for (UnitFinder::Placed& placed : cover) {
    const AmberUnit& unit = *placed.unit;
    match.units.push_back(unit.name);
    for (std::size_t slot = 0; slot < unit.atoms.size(); ++slot) {
      auto hydrogen = unit.atoms[slot].hydrogens.begin();
      if (unit.atoms[slot].element == kHydrogen) continue;
      for (const auto& [other, bond] : around[placed.atoms[slot]])
        if (fragment.atoms[other].element == kHydrogen) placed.atoms[*hydrogen++] = other;
    }
    for (std::size_t slot = 0; slot < unit.atoms.size(); ++slot) {
      match.atoms[placed.atoms[slot]] = static_cast<const AmberMatch::Atom&>(unit.atoms[slot]);
      misfit += unit.atoms[slot].charge - unit.atoms[slot].excess - fragment.atoms[placed.atoms[slot]].charge;
    }
    for (const std::array<double, 7>& row : unit.impropers) {
      const auto at = [&](int n) {
        return atom_at(fragment, placed, static_cast<int>(row[n]), static_cast<int>(row[2]));
      };
      match.impropers[{at(0), at(1), at(2), at(3)}] = {row[4], row[5], row[6]};
    }
  }
  return std::abs(misfit) < 0.02 ? std::optional(std::move(match)) : std::nullopt;
}

}  // namespace

const AmberSet::Term* AmberSet::find_term(std::span<const std::string> path) const {
  const auto find = [&](std::span<const std::string> names) -> const Term* {
    auto found = terms.find(fmt::format("{}", fmt::join(names, " ")));
    if (found == terms.end()) found = terms.find(fmt::format("{}", fmt::join(std::views::reverse(names), " ")));
    return found == terms.end() ? nullptr : &found->second;
  };
  if (std::ranges::count(path, "") > 0) return nullptr;
  const Term* exact = find(path);
  return exact != nullptr || path.size() != 4 ? exact : find(std::array<std::string, 4>{"X", path[1], path[2], "X"});
}

std::optional<AmberMatch> match_amber_set(const Compound& fragment, int own_atoms) {
  static std::array<StoredSet, 4> sets{{
      {"phosaa14SB", "phosaa14SB.json", "[#15:1]~[#7,#8]~*"},
      {"modrna08", "modrna08.json", "[#15:1]OCC1OCCC1"},
      {"GLYCAM 06j", "glycam06j.json", "[CX4;$(C1OCCCC1),$(C1OCCC1);$(C(O)[O,N]):1]"},
      {"Lipid21", "lipid21.json", "[$([CH2][CH2][CH2][CH2][CH3]),$([CH2][CH2][CH2][CH]([CH3])[CH3]):1]"},
  }};
  const std::unique_ptr<Matcher> matcher = patterns().matcher(fragment, Aromaticity::usual);
  for (StoredSet& stored : sets) {
    if (matcher->find(stored.pattern).empty()) continue;
    std::call_once(stored.is_read, [&] { stored.read(); });
    if (auto cover = UnitFinder(fragment, own_atoms, stored).find())
      if (auto match = match_of(fragment, own_atoms, stored.set, std::move(*cover))) return match;
  }
  return std::nullopt;
}

}  // namespace molvolt
