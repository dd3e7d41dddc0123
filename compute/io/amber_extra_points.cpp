#include "compute/io/amber_extra_points.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <utility>

namespace molvolt {
namespace {

struct Bonded {
  int atom;
  double length;
  bool is_constrained;
};

// A FrameFinder applies Amber's rules to each atom that has extra points.
class FrameFinder {
 public:
  FrameFinder(const Topology& topology, std::span<const std::string> types)
      : topology_(topology), types_(types), atoms_(topology.atom_count()), points_(topology.atom_count()) {
    for (const Bond& bond : topology.bonds)
      for (const auto& [from, to] : {std::pair(bond.atom[0], bond.atom[1]), {bond.atom[1], bond.atom[0]}})
        (topology.masses[to] == 0 ? points_ : atoms_)[from].push_back({to, bond.length, bond.to_hydrogen});
  }

  bool has_one_parent(int point) const { return atoms_[point].size() == 1 && points_[point].empty(); }

  // Returns false if no rule fits.
  bool add_points_of(int parent, std::vector<ExtraPoint>& found) const {
    const std::vector<Bonded>& points = points_[parent];
    if (points.empty()) return true;
    const std::optional<ExtraPoint> frame = frame_of(parent);
    if (!frame || points.size() > 2) return false;
    for (std::size_t n = 0; n < points.size(); ++n) {
      ExtraPoint& point = found.emplace_back(*frame);
      point.atom = points[n].atom;
      point.charge = topology_.charges[point.atom];
      point.place = direction_of(parent, n == 0 ? 1 : -1) * points[n].length;
    }
    if (is_water(parent) && points.size() == 1) make_weighted(found.back());
    return true;
  }

 private:
  bool is_water(int parent) const {
    return atoms_[parent].size() == 2 && std::ranges::all_of(atoms_[parent], &Bonded::is_constrained);
  }

  // The arms lie along the parent's two bonds. An atom with one bond, as a carbonyl's oxygen, has them to the middles
  // of its neighbour's other two.
  std::optional<ExtraPoint> frame_of(int parent) const {
    const std::vector<Bonded>& bonded = atoms_[parent];
    if (bonded.size() == 2)
      return ExtraPoint{.parent = parent, .arms = {{bonded[0].atom, bonded[0].atom}, {bonded[1].atom, bonded[1].atom}}};
    if (bonded.size() != 1) return std::nullopt;
    const int middle = bonded[0].atom;
    std::vector<Bonded> beyond = atoms_[middle];
    std::erase_if(beyond, [&](const Bonded& other) { return other.atom == parent; });
    if (beyond.size() != 2) return std::nullopt;
    return ExtraPoint{.parent = parent, .arms = {{beyond[0].atom, middle}, {beyond[1].atom, middle}}};
  }

  Vec3d direction_of(int parent, double side) const {
    constexpr double kHalfTetrahedral = 54.735 * std::numbers::pi / 180;
    if (points_[parent].size() == 1) return {0, 0, is_water(parent) ? -1.0 : 1.0};
    if (atoms_[parent].size() == 1) return {side * std::numbers::sqrt3 / 2, 0, 0.5};
    if (!types_.empty() && (types_[parent] == "S" || types_[parent] == "SH")) return {0, side, 0};
    return {0, side * std::sin(kHalfTetrahedral), std::cos(kHalfTetrahedral)};
  }

  // The two forms agree while the water is rigid. This one costs less, and gives OpenMM's forces.
  void make_weighted(ExtraPoint& point) const {
    const Bonded &first = atoms_[point.parent][0], &second = atoms_[point.parent][1];
    const auto across = std::ranges::find(atoms_[first.atom], second.atom, &Bonded::atom);
    if (across == atoms_[first.atom].end() || first.length != second.length || across->length >= 2 * first.length)
      return;
    point = ExtraPoint::of_water(point.atom, point.parent, {first.atom, second.atom}, point.charge, -point.place.z,
                                 first.length, across->length);
  }

  const Topology& topology_;
  std::span<const std::string> types_;
  std::vector<std::vector<Bonded>> atoms_, points_;  // that each atom is bonded to
};

}  // namespace

void find_extra_points(Topology& topology, std::span<const std::string> types) {
  for (std::size_t atom = 0; atom < types.size(); ++atom)
    if (types[atom].starts_with("EP")) topology.masses[atom] = 0;
  if (std::ranges::count(topology.masses, 0.0) == 0) return;
  for (Bond& bond : topology.bonds)
    if (topology.masses[bond.atom[0]] == 0 || topology.masses[bond.atom[1]] == 0) bond.to_hydrogen = false;

  const FrameFinder finder(topology, types);
  for (int atom = 0; atom < topology.atom_count(); ++atom) {
    if (topology.masses[atom] == 0 ? finder.has_one_parent(atom) : finder.add_points_of(atom, topology.extra_points))
      continue;
    topology.extra_points.clear();
    topology.unsupported.push_back(fmt::format("extra points outside Amber's usual frames, as at atom {}", atom + 1));
    return;
  }
}

ExtraPointOwners::ExtraPointOwners(const Topology& topology)
    : masses_(topology.masses), points_(topology.extra_points) {}

std::vector<int> ExtraPointOwners::with_points(int atom) const {
  std::vector<int> atoms{atom};
  for (const ExtraPoint& point : std::ranges::equal_range(points_, atom, {}, &ExtraPoint::parent))
    atoms.push_back(point.atom);
  return atoms;
}

void ExtraPointOwners::share_exclusions(std::vector<std::vector<int>>& exclusions) const {
  if (points_.empty()) return;
  std::vector<std::vector<int>> given = std::exchange(exclusions, std::vector<std::vector<int>>(exclusions.size()));
  for (int i = 0; i < std::ssize(given); ++i) {
    if (is_point(i)) continue;
    given[i].push_back(i);
    for (const int j : given[i]) {
      if (is_point(j)) continue;
      for (const int a : with_points(i))
        for (const int b : with_points(j))
          if (a != b) exclusions[std::min(a, b)].push_back(std::max(a, b));
    }
  }
}

}  // namespace molvolt
