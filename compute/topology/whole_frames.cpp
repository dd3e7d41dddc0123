#include "compute/topology/whole_frames.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "compute/core/elements.hpp"
#include "compute/topology/bonds.hpp"
#include "compute/topology/cell_list.hpp"
#include "compute/topology/molecules.hpp"
#include "compute/topology/residue_kinds.hpp"
#include "compute/topology/solvent.hpp"

namespace molvolt {
namespace {

// For a file with no bonds: each atom is joined to the nearest before it in its residue, and each residue of a polymer
// to the one before, in whichever images they touch.
std::vector<ChemicalBond> bonds_through_box(const Structure& structure, const Cell& cell) {
  constexpr double kLongestBond = 2.2;    // Å
  static constexpr Index kLookedAt = 64;  // atoms
  std::vector<std::vector<int>> atoms_of(structure.residues.size());
  for (int i = 0; i < std::ssize(structure.atoms); ++i) atoms_of[structure.atoms[i].residue].push_back(i);
  const auto distance = [&](int i, int j) {
    const Vec3d between = structure.positions[i] - structure.positions[j];
    return length(between) < kLongestBond ? 0 : length(between - cell.home_of(between));  // as it is, if it can be
  };
  const auto last_of = [](std::span<const int> atoms) { return atoms.last(std::min(std::ssize(atoms), kLookedAt)); };

  const std::vector<ResidueKind> kinds = residue_kinds(structure);
  std::vector<ChemicalBond> bonds;
  for (std::size_t r = 0; r < atoms_of.size(); ++r) {
    const std::span<const int> own = atoms_of[r];
    for (std::size_t n = 1; n < own.size(); ++n)
      bonds.push_back(
          {std::ranges::min(last_of(own.first(n)), {}, [&](int j) { return distance(own[n], j); }), own[n]});
    if (r == 0 || (!is_polymer(kinds[r]) && !is_polymer(kinds[r - 1]))) continue;
    std::pair<double, ChemicalBond> link{kLongestBond, {-1, -1}};
    for (const int i : last_of(atoms_of[r - 1]))
      for (const int j : last_of(own))
        if (structure.atoms[i].element != kHydrogen && structure.atoms[j].element != kHydrogen)
          link = std::min(link, {distance(i, j), {i, j}});
    if (link.second.first >= 0) bonds.push_back(link.second);
  }
  return bonds;
}

// A Complex is the molecules of the solute that have their places so far.
class Complex {
 public:
  explicit Complex(std::span<const Vec3d> positions) : positions_(positions) {}

  void add(std::span<const int> atoms) {
    for (const int atom : atoms) {
      cells_.insert(atom, positions_[atom]);
      const std::array corners{positions_[atom], box_ ? box_->low : positions_[atom],
                               box_ ? box_->high : positions_[atom]};
      box_ = bounding_box(corners);
    }
  }

  // The shift to the image of a molecule that touches the complex: none if it does as it is, and else the one with the
  // most atoms in touch. Nothing if no image does.
  std::optional<Vec3d> shift_to_touch(std::span<const int> atoms, const Cell& cell) const {
    if (std::ranges::any_of(atoms, [&](int atom) { return touches(positions_[atom]); })) return Vec3d{};
    const Vec3d home = cell.home_of(positions_[atoms[0]] - box_.value().centre());
    std::optional<Vec3d> best;
    Index most = 0;
    for (int n = 0; n < 27; ++n) {
      const Vec3d shift = cell.at(Vec3<int>{n / 9 - 1, n / 3 % 3 - 1, n % 3 - 1}.as<double>()) - home;
      const Index count = std::ranges::count_if(atoms, [&](int atom) { return touches(positions_[atom] + shift); });
      if (count <= most) continue;
      most = count;
      best = shift;
    }
    return best;
  }

 private:
  static constexpr double kTouch = 4.5;  // Å

  bool touches(const Vec3d& point) const {
    const Box reach = widened(box_.value(), kTouch);
    for (int axis = 0; axis < 3; ++axis)
      if (point[axis] < reach.low[axis] || point[axis] > reach.high[axis]) return false;
    return cells_.any(point, kTouch, [&](int atom) { return length(positions_[atom] - point) < kTouch; });
  }

  std::span<const Vec3d> positions_;
  CellList cells_{2 * kTouch};
  std::optional<Box> box_;
};

// A FrameMender knows a structure's molecules, and mends its frames one at a time.
class FrameMender {
 public:
  FrameMender(const Structure& structure, const Cell& cell)
      : molecules_(
            structure.bonds.empty() && !structure.topology ? bonds_through_box(structure, cell) : find_bonds(structure),
            structure.charged()),
        is_solvent_(water_and_salt(structure)),
        notes_(structure.frame_notes),
        only_notes_(structure.keeps_first_rules) {
    const std::vector<ResidueKind> kinds = residue_kinds(structure);
    for (Index m = 0; m < molecules_.count(); ++m) {
      const std::span<const int> atoms = molecules_.atoms_of(m);
      const auto in_polymer = [&](int atom) { return is_polymer(kinds[structure.atoms[atom].residue]); };
      if (!is_solvent_[atoms[0]]) (std::ranges::any_of(atoms, in_polymer) ? chains_ : others_).push_back(m);
    }
    for (std::vector<Index>* list : {&chains_, &others_})
      std::ranges::stable_sort(*list, std::greater{}, [&](Index m) { return molecules_.atoms_of(m).size(); });
    if (chains_.empty() && !others_.empty()) {
      chains_.push_back(others_.front());
      others_.erase(others_.begin());
    }
  }

  void mend(std::vector<Vec3d>& given, const Cell& cell, Index frame) const {
    std::vector<Vec3d> positions = given;
    const auto note = [&](FrameNotes::Kind kind, const char* found, const char* done) {
      notes_->add(
          kind,
          fmt::format("in frame {}, {}; {}", frame + 1, found,
                      only_notes_ ? "an earlier molvolt stored this scene or run, so that is left as it was" : done));
    };
    molecules_.make_whole(positions, cell, kLongestThroughBox);
    if (positions != given)
      note(FrameNotes::Kind::split, "the periodic box has split molecules", "they are made whole in every frame");
    if (bring_together(positions, cell))
      note(FrameNotes::Kind::apart, "the periodic box has parted a complex", "it is brought together in every frame");
    if (gather_solvent(positions, given, cell))
      note(FrameNotes::Kind::solvent_away, "the solvent does not lie round the solute",
           "it is moved there through the periodic box in every such frame. A sum over a piece of water depends on "
           "where that is cut, so it may jump between frames; "
           "--sum box does not");
    if (!only_notes_) given = std::move(positions);
  }

 private:
  static constexpr double kLongestThroughBox = 6;  // Å; a longer bond is wrong in any image

  // Chains join the largest, each as soon as it touches one that has. Small molecules go to the chains.
  bool bring_together(std::vector<Vec3d>& positions, const Cell& cell) const {
    if (chains_.size() + others_.size() < 2) return false;
    Complex complex(positions);
    bool has_moved = false;
    const auto bring = [&](Index molecule) {
      const std::optional<Vec3d> shift = complex.shift_to_touch(molecules_.atoms_of(molecule), cell);
      if (!shift) return false;
      for (const int atom : molecules_.atoms_of(molecule)) positions[atom] += *shift;
      has_moved = has_moved || *shift != Vec3d{};
      return true;
    };
    constexpr int kMostRounds = 16;  // in each, one chain that touches none starts a new part of the complex
    std::vector<Index> waiting = chains_;
    for (int round = 0; !waiting.empty() && round < kMostRounds; ++round) {
      complex.add(molecules_.atoms_of(waiting.front()));
      waiting.erase(waiting.begin());
      const auto joins = [&](Index chain) { return bring(chain) && (complex.add(molecules_.atoms_of(chain)), true); };
      while (std::erase_if(waiting, joins) > 0) {
      }
    }
    for (const Index chain : waiting) complex.add(molecules_.atoms_of(chain));
    std::ranges::for_each(others_, bring);
    return has_moved;
  }

  // The solvent must move if the solute has, if it is off centre, or if it has diffused out of the box.
  bool gather_solvent(std::vector<Vec3d>& positions, std::span<const Vec3d> given, const Cell& cell) const {
    std::vector<Vec3d> solute, solvent;
    bool solute_has_moved = false;
    for (std::size_t i = 0; i < is_solvent_.size(); ++i) {
      (is_solvent_[i] ? solvent : solute).push_back(positions[i]);
      solute_has_moved = solute_has_moved || (!is_solvent_[i] && positions[i] != given[i]);
    }
    constexpr double kFewest = 0.01;  // atoms in a cubic Å; fewer are bound waters or counter-ions
    if (solute.empty() || static_cast<double>(solvent.size()) < kFewest * cell.volume()) return false;
    const Box box = bounding_box(solvent);
    const Vec3d centre = centroid(solute), sides = lengths_of(cell);
    const bool is_spread = length(box.high - box.low) > 1.2 * (sides.x + sides.y + sides.z);
    if (!solute_has_moved && !is_spread && length(box.centre() - centre) < cell.width() / 5) return false;
    const std::vector<Vec3d> before = positions;
    molecules_.gather(positions, cell, centre, [&](int atom) { return is_solvent_[atom]; });
    return positions != before;
  }

  Molecules molecules_;
  std::vector<bool> is_solvent_;
  std::vector<Index> chains_, others_;  // molecules of the solute, the largest first
  std::shared_ptr<FrameNotes> notes_;
  bool only_notes_;
};

class WholeTrajectory final : public Trajectory {
 public:
  WholeTrajectory(std::shared_ptr<Trajectory> frames, FrameMender mender)
      : frames_(std::move(frames)), mender_(std::move(mender)) {}

  std::vector<Vec3d> read(Index frame) override {
    std::vector<Vec3d> positions = frames_->read(frame);
    if (const std::optional<Cell> box = cell(frame)) mender_.mend(positions, *box, frame);
    return positions;
  }
  std::optional<Cell> cell(Index frame) override { return frames_->cell(frame); }

 private:
  std::shared_ptr<Trajectory> frames_;
  FrameMender mender_;
};

// Of a metal or of an unknown element, any length may be right.
bool is_impossible(const Structure& structure, const ChemicalBond& bond, std::span<const Vec3d> positions) {
  constexpr double kSlack = 0.9, kLongestDisulfide = 3.6;  // Å
  if (std::max(bond.first, bond.second) >= std::ssize(positions)) return false;
  const double distance = length(positions[bond.first] - positions[bond.second]);
  if (distance < 1.6) return false;
  const std::uint8_t a = structure.atoms[bond.first].element, b = structure.atoms[bond.second].element;
  if (a == 0 || b == 0 || is_metal(a) || is_metal(b)) return false;
  return distance >
         (a == kSulfur && b == kSulfur ? kLongestDisulfide : covalent_radius(a) + covalent_radius(b) + kSlack);
}

void check_bonds(const Structure& structure, std::span<const Vec3d> positions, Index frame) {
  const auto is_wrong = [&](const ChemicalBond& bond) { return is_impossible(structure, bond, positions); };
  const auto first = std::ranges::find_if(structure.bonds, is_wrong);
  if (first == structure.bonds.end()) return;
  const Index more = std::count_if(first + 1, structure.bonds.end(), is_wrong);
  structure.frame_notes->add(
      FrameNotes::Kind::impossible_bond,
      fmt::format("in frame {}, {} lies {:.1f} Å from {}, to which it is bonded{}. Are the coordinates of other atoms "
                  "or another protonation, or wrapped with no box?",
                  frame + 1, describe_atom(structure, first->second),
                  length(positions[first->first] - positions[first->second]), describe_atom(structure, first->first),
                  more > 0 ? fmt::format(", and {} more bonds are too long", more) : ""));
}

class CheckedTrajectory final : public Trajectory {
 public:
  explicit CheckedTrajectory(const std::shared_ptr<Structure>& structure)
      : frames_(structure->frames), structure_(structure) {}

  std::vector<Vec3d> read(Index frame) override {
    std::vector<Vec3d> positions = frames_->read(frame);
    if (const auto structure = structure_.lock()) check_bonds(*structure, positions, frame);
    return positions;
  }
  std::optional<Cell> cell(Index frame) override { return frames_->cell(frame); }

 private:
  std::shared_ptr<Trajectory> frames_;
  std::weak_ptr<const Structure> structure_;  // which owns this
};

}  // namespace

void make_frames_whole(Structure& structure) {
  if (!structure.wrapping_cell || structure.positions.empty()) return;
  FrameMender mender(structure, *structure.wrapping_cell);
  mender.mend(structure.positions, *structure.wrapping_cell, 0);
  if (structure.frames) structure.frames = std::make_shared<WholeTrajectory>(structure.frames, std::move(mender));
}

void check_bonds_of_frames(const std::shared_ptr<Structure>& structure, std::optional<Index> first_frame) {
  const Index wrong = std::ranges::count_if(structure->bonds, [&](const ChemicalBond& bond) {
    return is_impossible(*structure, bond, structure->positions);
  });
  const bool is_coarse_grained =
      2 * wrong > std::ssize(structure->bonds) && std::ranges::count(structure->atoms, kHydrogen, &Atom::element) == 0;
  if (is_coarse_grained) return;
  if (first_frame) check_bonds(*structure, structure->positions, *first_frame);
  if (structure->frames) structure->frames = std::make_shared<CheckedTrajectory>(structure);
}

}  // namespace molvolt
