#include "compute/prepare/ligands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <utility>

#include "compute/core/elements.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "compute/prepare/internal_coordinates.hpp"

namespace molvolt {
namespace {

constexpr std::size_t kMaxLigandAtoms = 2000;
using Match = std::vector<int>;  // for each heavy atom of a group, the ligand's atom

std::vector<Ligand> residues_of(const Structure& file) {
  if (!file.has_charges || std::ranges::all_of(file.atoms, [](const Atom& atom) { return atom.charge == 0; }))
    throw InputError(file.source, "a ligand's file must have charges, as a MOL2 or PQR file has");
  if (file.positions.empty()) throw InputError(file.source, "a ligand's file must have positions");
  if (file.atoms.size() > kMaxLigandAtoms)
    throw InputError(file.source, fmt::format("a ligand's file may have {} atoms", kMaxLigandAtoms));
  std::vector<Ligand> ligands(file.residues.size());
  std::vector<int> in_ligand;  // each atom's index there
  for (std::size_t i = 0; i < file.atoms.size(); ++i) {
    Ligand& ligand = ligands[file.atoms[i].residue];
    ligand.residue = file.residues[file.atoms[i].residue];
    ligand.title = title_of(file);
    in_ligand.push_back(static_cast<int>(ligand.atoms.size()));
    ligand.atoms.push_back(file.atoms[i]);
    ligand.positions.push_back(file.positions[i]);
    ligand.sources.push_back(-1);
  }
  for (const auto& [i, j, order] : file.bonds)
    if (file.atoms[i].residue == file.atoms[j].residue)
      ligands[file.atoms[i].residue].bonds.push_back({in_ligand[i], in_ligand[j], order});
  // The distances decide which atoms are bonded, as they do in the structure. The file adds only the orders.
  for (Ligand& ligand : ligands) {
    const std::vector<ChemicalBond> stated =
        std::exchange(ligand.bonds, bonds_by_distance(ligand.atoms, ligand.positions));
    copy_orders(stated, ligand.bonds);
  }
  return ligands;
}

// A LigandMatcher pairs a group's heavy atoms with a ligand's, so that the elements and the bonds agree. Names alone
// are not trusted, since programs number atoms anew. A shared name or position only decides between equivalent atoms.
class LigandMatcher {
 public:
  LigandMatcher(const Ligand& ligand, const Group& group)
      : ligand_(ligand),
        atoms_(group.heavy),
        ligand_graph_(graph_of(ligand.bonds, ligand.atoms.size())),
        taken_(ligand.atoms.size()),
        match_(atoms_.size(), -1) {
    std::vector<Atom> atoms;
    std::vector<Vec3d> positions;
    for (const Group::Member& atom : atoms_) {
      atoms.push_back({.element = atom.element});
      positions.push_back(atom.position);
    }
    group_graph_ = graph_of(bonds_by_distance(atoms, positions), atoms.size());
    // The order is breadth first, so that an atom follows one that it is bonded to.
    for (int seed = 0; seed < std::ssize(atoms_); ++seed) {
      std::size_t n = order_.size();
      if (std::ranges::count(order_, seed) == 0) order_.push_back(seed);
      for (; n < order_.size(); ++n)
        std::ranges::copy_if(group_graph_[order_[n]], std::back_inserter(order_),
                             [&](int atom) { return std::ranges::count(order_, atom) == 0; });
    }
  }

  // Where the group lacks atoms, its graph could fit in many ways, so the names must agree too.
  std::optional<Match> find(bool same_names) && {
    same_names_ = same_names;
    return extend(0) ? std::optional(match_) : std::nullopt;
  }

 private:
  bool same_name(int atom, int candidate) const {
    return in_capitals(atoms_[atom].name) == in_capitals(ligand_.atoms[candidate].name);
  }

  bool fits(int atom, int candidate) const {
    if (taken_[candidate] || ligand_.atoms[candidate].element != atoms_[atom].element) return false;
    const std::vector<int>& partners = ligand_graph_[candidate];
    const auto heavy =
        std::ranges::count_if(partners, [&](int other) { return ligand_.atoms[other].element != kHydrogen; });
    if (same_names_ ? !same_name(atom, candidate) : heavy != std::ssize(group_graph_[atom])) return false;
    return std::ranges::all_of(group_graph_[atom], [&](int other) {
      return match_[other] < 0 || std::ranges::count(partners, match_[other]) > 0;
    });
  }

  // NOLINTNEXTLINE(misc-no-recursion): as deep as the ligand has atoms
  bool extend(std::size_t done) {
    if (done == order_.size()) return true;
    if (--steps_left_ < 0) return false;
    const int atom = order_[done];
    std::vector<int> candidates;
    for (int candidate = 0; candidate < std::ssize(taken_); ++candidate)
      if (fits(atom, candidate)) candidates.push_back(candidate);
    std::ranges::stable_sort(candidates, {}, [&](int candidate) {
      return std::pair(length(ligand_.positions[candidate] - atoms_[atom].position) > 0.5, !same_name(atom, candidate));
    });
    for (const int candidate : candidates) {
      match_[atom] = candidate;
      taken_[candidate] = true;
      if (extend(done + 1)) return true;
      taken_[candidate] = false;
    }
    match_[atom] = -1;
    return false;
  }

  const Ligand& ligand_;
  const std::vector<Group::Member>& atoms_;
  BondGraph group_graph_, ligand_graph_;
  std::vector<int> order_;
  std::vector<bool> taken_;
  Match match_;
  bool same_names_ = false;
  int steps_left_ = 100'000;
};

Index heavy_atoms_of(const Ligand& ligand) {
  return std::ranges::count_if(ligand.atoms, [](const Atom& atom) { return atom.element != kHydrogen; });
}

std::optional<Ligand> fitted(const Ligand& ligand, const Group& group) {
  const Index lacking = heavy_atoms_of(ligand) - std::ssize(group.heavy);
  if (group.heavy.empty() || lacking < 0 ||
      (lacking > 0 && in_capitals(group.residue.name) != in_capitals(ligand.residue.name)))
    return std::nullopt;
  const std::optional<Match> match = LigandMatcher(ligand, group).find(lacking > 0);
  if (!match) return std::nullopt;

  Ligand placed = ligand;
  placed.residue = group.residue;
  std::vector<bool> known(ligand.atoms.size());
  for (std::size_t n = 0; n < match->size(); ++n) {
    known[(*match)[n]] = true;
    placed.positions[(*match)[n]] = group.heavy[n].position;
    placed.sources[(*match)[n]] = group.heavy[n].source;
  }
  const InternalCoordinates internal(graph_of(ligand.bonds, known.size()), ligand.positions, known);
  if (internal.size() + match->size() < known.size()) return std::nullopt;
  internal.place(placed.positions);
  return placed;
}

double distance_between(const Ligand& ligand, const Group& group) {
  double least = INFINITY;
  for (const Group::Member& atom : group.heavy)
    for (const Vec3d& position : ligand.positions) least = std::min(least, length(position - atom.position));
  return least;
}

bool takes_charges(const Group& group) {
  return !group.dropped && (group.kind == Kind::other || group.kind == Kind::ion || group.kind == Kind::ligand);
}

// The name that the structure has for the ligand: the same, or else that of the nearest residue that fits.
std::optional<std::string> name_in_structure(const Ligand& ligand, const std::vector<Group>& groups) {
  const Group* nearest = nullptr;
  for (const Group& group : groups) {
    if (!takes_charges(group)) continue;
    if (in_capitals(group.residue.name) == in_capitals(ligand.residue.name)) return group.residue.name;
    if (fitted(ligand, group) &&
        (nearest == nullptr || distance_between(ligand, group) < distance_between(ligand, *nearest)))
      nearest = &group;
  }
  return nearest == nullptr ? std::nullopt : std::optional(nearest->residue.name);
}

// A molecule that is not in the structure must be a docked pose: near the structure, and not overlapping it.
void require_pose(const Ligand& ligand, const std::vector<Group>& groups, const std::string& file) {
  constexpr double kOverlap = 0.8, kApart = 6;  // Å
  const auto distance = [&](const Group& group) {
    return group.kind == Kind::water ? INFINITY : distance_between(ligand, group);
  };
  const Group& nearest = *std::ranges::min_element(groups, {}, distance);
  if (distance(nearest) > kOverlap && distance(nearest) < kApart) return;
  throw InputError(
      file, fmt::format("no residue of the structure has the {} heavy atoms and the bonds of {}; and it "
                        "cannot be added where it is, {:.1f} Å from {}",
                        heavy_atoms_of(ligand), ligand.residue.name, distance(nearest), describe(nearest.residue)));
}

void place(const Ligand& ligand, const std::string& file, std::vector<Group>& groups, std::vector<Ligand>& placed,
           Findings& findings) {
  const std::string title = std::filesystem::path(file).filename().string();
  const std::optional<std::string> name = name_in_structure(ligand, groups);
  if (!name) {
    require_pose(ligand, groups, file);
    placed.push_back(ligand);
    findings.warn(ligand.residue, fmt::format("is not in the structure, so it is added where {} has it", title));
    return;
  }
  const std::size_t before = placed.size();
  for (Group& group : groups) {
    if (!takes_charges(group) || group.residue.name != *name) continue;
    if (std::optional<Ligand> copy = fitted(ligand, group)) {
      placed.push_back(std::move(*copy));
      group.dropped = true;
      findings.changed(group.residue, "has the charges and hydrogens of " + title);
    } else {
      group.why_no_charges = "its atoms or bonds are not those of " + title;
    }
  }
  if (placed.size() == before)
    throw InputError(
        file, fmt::format("the heavy atoms and bonds of {} here are not those that it has in the structure", *name));
}

}  // namespace

std::vector<Ligand> place_ligands(std::span<const Structure> files, std::vector<Group>& groups, Findings& findings) {
  std::vector<Ligand> placed;
  for (const Structure& file : files) {
    std::vector<Ligand> ligands = residues_of(file);
    // A file may hold several copies, each at its place. Those go first, so that one does not take another's.
    std::erase_if(ligands, [&](const Ligand& ligand) {
      if (std::ranges::count(file.residues, ligand.residue.name, &Residue::name) == 1) return false;
      for (Group& group : groups) {
        std::optional<Ligand> copy =
            takes_charges(group) && distance_between(ligand, group) < 0.1 ? fitted(ligand, group) : std::nullopt;
        if (!copy) continue;
        placed.push_back(std::move(*copy));
        findings.changed(group.residue,
                         "has the charges and hydrogens of " + std::filesystem::path(file.source).filename().string());
        return group.dropped = true;
      }
      return false;
    });
    for (const Ligand& ligand : ligands) place(ligand, file.source, groups, placed, findings);
  }
  return placed;
}

}  // namespace molvolt
