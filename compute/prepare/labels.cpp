#include "compute/prepare/labels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "compute/core/elements.hpp"
#include "compute/core/limits.hpp"
#include "compute/core/text.hpp"
#include "compute/prepare/names.hpp"
#include "compute/topology/bonds.hpp"

namespace molvolt {
namespace {

// A Labelled is a residue with its atoms.
struct Labelled {
  Residue residue;
  std::vector<int> atoms;
};

std::string letters_in(std::string_view text) {
  std::string letters = in_capitals(text);
  std::erase_if(letters, [](char c) { return c < 'A' || c > 'Z'; });
  return letters;
}

// A Corrector works on a list of residues, which takes the structure's place at the end.
class Corrector {
 public:
  Corrector(Structure& structure, const ParameterSet& parameters) : structure_(structure), parameters_(parameters) {
    for (const Residue& residue : structure.residues) residues_.push_back({residue});
    for (int i = 0; i < std::ssize(structure.atoms); ++i) residues_[structure.atoms[i].residue].atoms.push_back(i);
  }

  void correct() && {
    widen_chains();
    merge_patches();
    merge_pieces();
    std::vector<Labelled> corrected;
    for (Labelled& whole : residues_) {
      if (whole.atoms.size() == 1) correct_ion(whole);
      for (Labelled& part : split_repeats(std::move(whole))) add_with_caps(std::move(part), corrected);
    }
    if (corrections_.empty()) return;
    structure_.residues.clear();
    for (Labelled& labelled : corrected) {
      for (const int atom : labelled.atoms)
        structure_.atoms[atom].residue = static_cast<int>(structure_.residues.size());
      structure_.residues.push_back(std::move(labelled.residue));
    }
    structure_.needs_later_rules = true;
    for (const auto& [what, finding] : corrections_) structure_.notes.push_back(describe(finding));
  }

 private:
  void say(const Residue& residue, const std::string& what) {
    corrections_.try_emplace(residue.name + what, Finding{.residue = residue.name, .what = what})
        .first->second.places.push_back(place_of(residue));
  }

  Kind kind_of(const std::string& name) {
    const auto known = kinds_.find(name);
    return known != kinds_.end() ? known->second : kinds_[name] = identify(name, parameters_).kind;
  }

  // gemmi and Phenix write a chain of two letters into columns 21 and 22, where others have a residue's fourth letter.
  // It is a chain if some residue in it is known only without that letter.
  void widen_chains() {
    const auto wide_chain = [](const Residue& residue) {
      return residue.fills_column_21 && !residue.chain.empty() && residue.name.size() > 1
                 ? residue.name.back() + residue.chain
                 : "";
    };
    std::set<std::string> chains;
    for (const auto& [residue, atoms] : residues_)
      if (!wide_chain(residue).empty() && kind_of(residue.name) == Kind::other &&
          kind_of(residue.name.substr(0, residue.name.size() - 1)) != Kind::other)
        chains.insert(wide_chain(residue));
    for (auto& [residue, atoms] : residues_) {
      if (!chains.contains(wide_chain(residue))) continue;
      residue.chain = wide_chain(residue);
      residue.name.pop_back();
      while (residue.name.ends_with(' ')) residue.name.pop_back();
      corrections_.try_emplace("chain" + residue.chain,
                               Finding{"chain", "its name takes columns 21 and 22", {residue.chain}});
    }
  }

  // With CHARMM's names, PDB2PQR gives the atoms of a patch that patch's name for a residue.
  void merge_patches() {
    static const std::set<std::string_view> patches{"TER",  "NTER", "CTER", "DISU", "GLYP", "PROP", "5TER",
                                                    "3TER", "DEO1", "DEO2", "NNEU", "CNEU", "ASPP", "GLUP"};
    const auto is_patch = [](const Labelled& part) { return patches.contains(part.residue.name); };
    std::vector<Labelled> merged;
    for (auto first = residues_.begin(), end = first; first != residues_.end(); first = end) {
      end = std::find_if(first, residues_.end(),
                         [&](const Labelled& part) { return place_of(part.residue) != place_of(first->residue); });
      const auto named = std::find_if_not(first, end, is_patch);
      const auto belongs = [&](const Labelled& part) {
        return is_patch(part) || part.residue.name == named->residue.name;
      };
      if (named == end || std::none_of(first, end, is_patch) || kind_of(named->residue.name) == Kind::other ||
          !std::all_of(first, end, belongs)) {
        std::move(first, end, std::back_inserter(merged));
        continue;
      }
      Labelled& whole = merged.emplace_back(Labelled{named->residue});
      whole.residue.starts_chain = first->residue.starts_chain;
      for (const auto& [part, atoms] : std::span(first, end)) {
        if (part.name == "ASPP" || part.name == "GLUP") whole.residue.name = part.name;
        for (const int atom : atoms) {
          std::string& name = structure_.atoms[atom].name;
          if (part.name == "DISU" && (name.starts_with('1') || name.starts_with('2'))) name.erase(0, 1);
          whole.atoms.push_back(atom);
        }
      }
      say(whole.residue, "atoms that are named after a patch are taken for its own");
    }
    residues_ = std::move(merged);
  }

  // Docking programs name atoms by their elements alone, and a reader takes each repeated name for a new residue.
  void merge_pieces() {
    std::vector<Labelled> merged;
    for (auto first = residues_.begin(), end = first; first != residues_.end(); first = end) {
      end = std::find_if(first, residues_.end(),
                         [&](const Labelled& piece) { return describe(piece.residue) != describe(first->residue); });
      std::vector<std::vector<int>> molecules;
      if (end - first > 1 && !structure_.has_charges && kind_of(first->residue.name) == Kind::other)
        molecules = molecules_in({first, end});
      if (molecules.empty() || std::ssize(molecules) >= end - first) {
        std::move(first, end, std::back_inserter(merged));
        continue;
      }
      for (std::vector<int>& atoms : molecules) merged.push_back({first->residue, std::move(atoms)});
      say(first->residue, "its atoms' names repeat, so its bonds tell what belongs to it");
    }
    residues_ = std::move(merged);
  }

  std::vector<std::vector<int>> molecules_in(std::span<const Labelled> pieces) const {
    std::vector<int> members;
    std::vector<Atom> atoms;
    std::vector<Vec3d> positions;
    for (const Labelled& piece : pieces) {
      for (const int atom : piece.atoms) {
        members.push_back(atom);
        atoms.push_back(structure_.atoms[atom]);
        positions.push_back(structure_.positions[atom]);
      }
    }
    Compound skeleton{.atoms = std::vector<Compound::Atom>(members.size())};
    for (const auto& [i, j, order] : bonds_by_distance(atoms, positions)) skeleton.bonds.push_back({i, j});
    std::vector<std::vector<int>> molecules = skeleton.molecules();
    for (std::vector<int>& molecule : molecules) {
      for (int& atom : molecule) atom = members[atom];
      std::ranges::sort(molecule);
    }
    return molecules;
  }

  // Where insertion codes are lost, the same residue may come twice under one number.
  std::vector<Labelled> split_repeats(Labelled whole) {
    const Kind kind = kind_of(whole.residue.name);
    std::vector<Labelled> parts;
    if (kind == Kind::protein || kind == Kind::nucleic) {
      const auto is_guide = [&](int atom) { return name_of(atom) == (kind == Kind::protein ? "CA" : "C4'"); };
      const auto guide = std::ranges::find_if(whole.atoms, is_guide);
      constexpr double kNearestNeighbour = 2.5;  // Å; another location of the same residue is nearer
      const auto is_another = [&](int atom) { return is_guide(atom) && distance(atom, *guide) > kNearestNeighbour; };
      if (std::ranges::any_of(whole.atoms, is_another)) parts = split_at_repeated_names(whole);
    }
    if (parts.size() > 1) say(whole.residue, "several residues have this name and number");
    if (parts.empty()) parts.push_back(std::move(whole));
    return parts;
  }

  std::vector<Labelled> split_at_repeated_names(const Labelled& whole) const {
    std::vector<Labelled> parts{{whole.residue}};
    std::set<std::string> seen;
    for (const int atom : whole.atoms) {
      if (!is_hydrogen(atom) && !seen.insert(name_of(atom)).second) {
        parts.push_back({whole.residue});
        parts.back().residue.starts_chain = false;
        seen = {name_of(atom)};
      }
      parts.back().atoms.push_back(atom);
    }
    return parts;
  }

  // An acetyl on the nitrogen, or an amide on the carbonyl, is found by its bonds, whatever its atoms are called.
  void add_with_caps(Labelled whole, std::vector<Labelled>& corrected) {
    std::optional<Labelled> before, after;
    if (has_surplus_atoms(whole)) {
      const int alpha = first_named(whole, "CA");
      const int nitrogen = neighbour(whole, alpha, kNitrogen, [](int) { return true; });
      const auto is_carbonyl = [&](int atom) { return neighbour(whole, atom, kOxygen, [](int) { return true; }) >= 0; };
      const int carbonyl = neighbour(whole, alpha, kCarbon, [&](int atom) { return name_of(atom) == "C"; });
      const int acyl =
          neighbour(whole, nitrogen, kCarbon, [&](int atom) { return atom != alpha && is_carbonyl(atom); });
      const int methyl = neighbour(whole, acyl, kCarbon, [&](int atom) { return is_end_of_chain(whole, atom); });
      const int amide = neighbour(whole, carbonyl, kNitrogen, [](int) { return true; });
      const int amides_methyl = neighbour(whole, amide, kCarbon, [&](int atom) { return atom != carbonyl; });
      if (methyl >= 0)
        before = take(whole, "ACE",
                      {{methyl, "CH3"}, {acyl, "C"}, {neighbour(whole, acyl, kOxygen, [](int) { return true; }), "O"}});
      if (amide >= 0 && amides_methyl < 0) after = take(whole, "NHE", {{amide, "N"}});
      if (amides_methyl >= 0 && is_end_of_chain(whole, amides_methyl))
        after = take(whole, "NME", {{amide, "N"}, {amides_methyl, "C"}});
    }
    if (before) before->residue.starts_chain = std::exchange(whole.residue.starts_chain, false);
    if (before) corrected.push_back(std::move(*before));
    corrected.push_back(std::move(whole));
    if (after) corrected.push_back(std::move(*after));
  }

  // CHARMM's own names for caps are left to make_groups.
  bool has_surplus_atoms(const Labelled& whole) {
    constexpr std::size_t kLargest = 60;
    if (kind_of(whole.residue.name) != Kind::protein || whole.atoms.size() > kLargest || structure_.positions.empty())
      return false;
    const Identity identity = identify(whole.residue.name, parameters_);
    const Template* known = parameters_.find(identity.state == "HIS" ? "HIE" : identity.state);
    std::set<std::string> seen;
    bool has_surplus = false;
    for (const int atom : whole.atoms) {
      if (name_of(atom) == "CAY" || name_of(atom) == "NT") return false;
      if (is_hydrogen(atom)) continue;
      const std::string name = amber_atom_name(name_of(atom), identity);
      has_surplus = has_surplus || !seen.insert(name).second || (name != "OXT" && known->find(name) < 0);
    }
    return has_surplus && known->head >= 0 && known->tail >= 0;
  }

  // The first atom of this element that is bonded to another and passes the test, or -1.
  template <class Test>
  int neighbour(const Labelled& whole, int of, std::uint8_t element, Test test) const {
    const auto found = std::ranges::find_if(whole.atoms, [&](int atom) {
      return of >= 0 && structure_.atoms[atom].element == element && are_bonded(atom, of) && test(atom);
    });
    return found == whole.atoms.end() ? -1 : *found;
  }

  bool is_end_of_chain(const Labelled& whole, int atom) const {
    return std::ranges::count_if(whole.atoms,
                                 [&](int other) { return !is_hydrogen(other) && are_bonded(atom, other); }) == 1;
  }

  // Moves these atoms, under new names, and their hydrogens into a residue of their own.
  Labelled take(Labelled& whole, const char* name, const std::vector<std::pair<int, const char*>>& heavy) {
    say(whole.residue, fmt::format("some of its atoms are the cap {}", name));
    Labelled cap{whole.residue};
    cap.residue.name = name;
    cap.residue.starts_chain = false;
    std::erase_if(whole.atoms, [&](int atom) {
      const bool belongs = std::ranges::any_of(heavy, [&](const auto& own) {
        return atom == own.first || (is_hydrogen(atom) && distance(atom, own.first) < 1.3);
      });
      if (belongs) cap.atoms.push_back(atom);
      return belongs;
    });
    for (const auto& [atom, atom_name] : heavy) structure_.atoms[atom].name = atom_name;
    return cap;
  }

  // The element's column may hold only the first letter of NA or CL. A digit in a name such as LIG1 counts ligands,
  // and is no charge as in FE2.
  void correct_ion(Labelled& ion) {
    Atom& atom = structure_.atoms[ion.atoms[0]];
    const std::string of_residue = letters_in(ion.residue.name), of_atom = letters_in(atom.name);
    if (kind_of(ion.residue.name) != Kind::other || (of_residue == "UNK" && of_atom == "CA")) return;
    const std::uint8_t named = guess_element(of_atom, of_atom);
    const std::string symbol = in_capitals(element_symbol(atom.element));
    const bool may_be_ion = is_metal(named) || of_atom == "CL" || of_atom == "CLA" || of_atom == "BR";
    if (may_be_ion && named != atom.element && (atom.element == 0 || symbol == of_atom.substr(0, 1))) {
      atom.element = named;
      say(ion.residue, fmt::format("taken for {}, as its name says", element_symbol(named)));
    }
    const std::string element = in_capitals(element_symbol(atom.element));
    if (!structure_.has_charges && atom.formal_charge == 0 && in_capitals(ion.residue.name) == element + '+') {
      atom.formal_charge = 1;
      if (const Template* usual = identify_ion({.name = element}, {.element = atom.element}, parameters_);
          usual != nullptr && usual->atoms[0].charge != 1)
        say(ion.residue, "has a charge of +1, as its name says");
    }
    const bool digit_is_charge = of_residue.size() <= 2 && of_residue.starts_with(element[0]);
    if (structure_.has_charges || digit_is_charge || ion.residue.name.find_first_of("1234") == std::string::npos ||
        identify_ion({.name = element}, atom, parameters_) == nullptr)
      return;
    say(ion.residue, fmt::format("taken for {} with its usual charge", element_symbol(atom.element)));
    ion.residue.name = element;
  }

  const std::string& name_of(int atom) const { return structure_.atoms[atom].name; }
  bool is_hydrogen(int atom) const { return structure_.atoms[atom].element == kHydrogen; }
  double distance(int a, int b) const { return length(structure_.positions[a] - structure_.positions[b]); }
  bool are_bonded(int a, int b) const { return distance(a, b) > 1 && distance(a, b) < 1.75; }
  int first_named(const Labelled& whole, const char* name) const {
    const auto found = std::ranges::find(whole.atoms, name, [&](int atom) { return name_of(atom); });
    return found == whole.atoms.end() ? -1 : *found;
  }

  Structure& structure_;
  const ParameterSet& parameters_;
  std::vector<Labelled> residues_;
  std::map<std::string, Kind> kinds_;
  std::map<std::string, Finding> corrections_;
};

}  // namespace

void correct_labels(Structure& structure, const ParameterSet& parameters) {
  if (!structure.keeps_first_rules && !structure.topology && !structure.positions.empty())
    Corrector(structure, parameters).correct();
}

void remove_membrane_markers(Structure& structure) {
  if (structure.keeps_first_rules || structure.frames || structure.topology || structure.positions.empty()) return;
  const auto is_marker = [&](const Atom& atom) {
    return structure.residues[atom.residue].name == "DUM" && (atom.name == "N" || atom.name == "O") && atom.charge == 0;
  };
  const Index markers = std::ranges::count_if(structure.atoms, is_marker);
  if (markers == 0 || markers == std::ssize(structure.atoms)) return;

  Structure kept;
  std::vector<int> sources, renumbered(structure.residues.size(), -1);
  std::set<double> heights;
  for (int i = 0; i < std::ssize(structure.atoms); ++i) {
    if (is_marker(structure.atoms[i])) {
      heights.insert(structure.positions[i].z);
      continue;
    }
    Atom& atom = kept.atoms.emplace_back(structure.atoms[i]);
    if (renumbered[atom.residue] < 0) {
      renumbered[atom.residue] = static_cast<int>(kept.residues.size());
      kept.residues.push_back(structure.residues[atom.residue]);
    }
    atom.residue = renumbered[atom.residue];
    kept.positions.push_back(structure.positions[i]);
    sources.push_back(i);
  }
  const double low = *heights.begin(), high = *heights.rbegin();
  if (structure.membrane_thickness == 0 && heights.size() == 2 && low == -high && high - low <= kMaxMembraneThickness)
    structure.membrane_thickness = high - low;
  structure.atoms = std::move(kept.atoms);
  structure.residues = std::move(kept.residues);
  structure.positions = std::move(kept.positions);
  structure.bonds = bonds_among(structure.bonds, sources);
  structure.links = bonds_among(structure.links, sources);
  structure.needs_later_rules = true;
  structure.notes.push_back(fmt::format("{} only mark the membrane, and are no atoms", counted(markers, "DUM line")));
}

}  // namespace molvolt
