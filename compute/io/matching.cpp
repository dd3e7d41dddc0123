#include "compute/io/matching.hpp"

#include <fmt/format.h>

#include <cmath>

#include "compute/core/elements.hpp"
#include "compute/core/limits.hpp"
#include "compute/core/text.hpp"

namespace molvolt {
namespace {

std::string first_letter(const Atom& atom) {
  return in_capitals(atom.name.substr(std::min(atom.name.find_first_not_of("0123456789"), atom.name.size()), 1));
}

}  // namespace

WrongAtomCount::WrongAtomCount(const std::string& place, Index found, const Structure& topology)
    : InputError(place,
                 fmt::format("the file has {} atoms, but {} has {}{}", found, topology.source, topology.charged(),
                             topology.passed_over > 0 ? ", without its alternate locations" : "")),
      count(found) {}

void require_atom_count(const Structure& topology, const std::string& place, Index count) {
  if (count != topology.charged()) throw WrongAtomCount(place, count, topology);
}

Structure first_of(const std::shared_ptr<Trajectory>& frames, Index count, const std::string& file,
                   const Structure& topology) {
  if (count == 0) throw InputError(file, "the file has no frames");
  Structure coordinates{
      .source = file, .positions = frames->read(0), .cell = frames->cell(0), .frame_count = count, .frames = frames};
  require_atom_count(topology, file, std::ssize(coordinates.positions));
  frames->read(count - 1);
  return coordinates;
}

void require_same_atoms(const Structure& topology, const Structure& coordinates) {
  require_atom_count(topology, coordinates.source, std::ssize(coordinates.atoms));
  for (Index i = 0; i < topology.charged(); ++i) {
    const Atom& ours = topology.atoms[i];
    const Atom& theirs = coordinates.atoms[i];
    if (ours.element == theirs.element || ours.element == 0 || theirs.element == 0 ||
        first_letter(ours) == first_letter(theirs))
      continue;
    throw InputError(coordinates.source,
                     fmt::format("{} is {} in {}; the files hold different atoms, or hold them in another order",
                                 describe_atom(coordinates, i), excerpt(ours.name), topology.source));
  }
}

void require_plausible_bonds(const Structure& structure, const std::string& file) {
  constexpr double kLongestToHydrogen = 1.7;  // Å
  constexpr Index kEnoughToJudge = 20;
  Index to_hydrogen = 0;
  Index stretched = 0;
  const auto judge = [&](int i, int j) {
    if ((structure.atoms[i].element == kHydrogen) == (structure.atoms[j].element == kHydrogen)) return;
    ++to_hydrogen;
    const Vec3d bond = structure.positions[i] - structure.positions[j];
    const std::optional<Cell>& cell = structure.wrapping_cell;
    stretched += length(cell ? bond - cell->home_of(bond) : bond) > kLongestToHydrogen ? 1 : 0;
  };
  for (const auto& [i, j, order] : structure.bonds) judge(i, j);
  if (structure.topology && structure.bonds.empty())
    for (const Bond& bond : structure.topology->bonds) judge(bond.atom[0], bond.atom[1]);

  if (to_hydrogen >= kEnoughToJudge && 4 * stretched > to_hydrogen) {
    throw InputError(file,
                     fmt::format("these are not coordinates of {}: {} of its {} bonds to hydrogen would be over {} "
                                 "Å long. Are the atoms in another order?",
                                 structure.source, stretched, to_hydrogen, kLongestToHydrogen));
  }
}

void require_usable(std::span<const Vec3d> positions, const std::string& file, Index frame) {
  for (std::size_t i = 0; i < positions.size(); ++i) {
    for (int axis = 0; axis < 3; ++axis) {
      if (std::abs(positions[i][axis]) <= kMaxCoordinate) continue;
      throw InputError(file, fmt::format("in frame {}, {} of atom {} is not a number within ±{:.0f}", frame + 1,
                                         "xyz"[axis], i + 1, kMaxCoordinate));
    }
  }
}

}  // namespace molvolt
