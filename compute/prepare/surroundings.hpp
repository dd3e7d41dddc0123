#pragma once

#include <algorithm>
#include <vector>

#include "compute/core/axes.hpp"
#include "compute/core/elements.hpp"
#include "compute/prepare/group.hpp"
#include "compute/topology/cell_list.hpp"

namespace molvolt {

// An alkali metal binds too weakly to take a donor's hydrogen.
inline bool binds_strongly(std::uint8_t element) {
  return is_metal(element) && std::ranges::count(std::array{3, 11, 19, 37, 55}, element) == 0;
}

// Surroundings index the nitrogens, oxygens and metals of the whole file, which decide a residue's hydrogen bonds and
// whether it binds a metal.
class Surroundings {
 public:
  explicit Surroundings(const std::vector<Group>& groups) {
    for (const Group& group : groups) {
      for (const Group::Member& atom : group.heavy) {
        const std::uint8_t element = group.is_polymer() ? element_of_symbol(atom.name.substr(0, 1)) : atom.element;
        if (element != kNitrogen && element != kOxygen && !is_metal(element)) continue;
        cells_.insert(static_cast<int>(atoms_.size()), atom.position);
        atoms_.push_back({&group, &atom, element});
      }
    }
  }

  bool has_metal_at(const Vec3d& point, bool (*counts)(std::uint8_t) = is_metal) const {
    return cells_.any(point, kLongestToMetal, [&](int n) {
      return counts(atoms_[n].element) && length(atoms_[n].atom->position - point) < kLongestToMetal;
    });
  }

  // How much a ring's nitrogen gains by carrying a hydrogen that points in `direction`.
  double gain(const Group& ring, const Vec3d& nitrogen, const Vec3d& direction) const {
    constexpr double kForMetal = -100;
    double sum = has_metal_at(nitrogen) ? kForMetal : 0;
    cells_.around(nitrogen, kLongestHydrogenBond, [&](int n) {
      const Polar& near = atoms_[n];
      const Vec3d offset = near.atom->position - nitrogen;
      if (is_metal(near.element) || length(offset) > kLongestHydrogenBond ||
          (near.group == &ring && near.atom->name.size() > 1))
        return;
      const double aim = std::max(0.0, 2 * dot(unit(offset), direction) - 1);  // none beyond 60°
      sum += acceptor_score(near) * aim * std::min(1.0, (kLongestHydrogenBond - length(offset)) / 0.5);
    });
    return sum;
  }

 private:
  static constexpr double kLongestToMetal = 2.8, kLongestHydrogenBond = 3.5;  // Å

  struct Polar {
    const Group* group;
    const Group::Member* atom;
    std::uint8_t element;
  };

  // Scores a hydrogen that points at this atom: 1 for an acceptor, -1 for a donor, and little for what can be either.
  static double acceptor_score(const Polar& near) {
    constexpr double kEither = 0.2;
    const Template* residue_template = near.group->find_template();
    const int atom = residue_template == nullptr ? -1 : residue_template->find(near.atom->name);
    if (atom < 0) return near.element == kOxygen ? 0.5 : 0;
    if (near.group->state == "HIS" && near.atom->name.size() > 1) return kEither;
    if (residue_template->hydrogens_on(atom) > 0) return near.element == kOxygen ? kEither : -1;
    const bool has_lone_pair = residue_template->atoms[atom].bonded.size() == 2 && atom != residue_template->head;
    return near.element == kOxygen || has_lone_pair ? 1 : 0;
  }

  CellList cells_{2 * kLongestHydrogenBond};
  std::vector<Polar> atoms_;
};

}  // namespace molvolt
