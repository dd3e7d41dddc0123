#include "compute/analysis/solute.hpp"

#include <algorithm>
#include <cmath>

namespace molvolt {

Solute::Solute(std::span<const PointCharge> all, std::span<const float> all_radii, const Mask& mask) {
  for (int i = 0; i < std::ssize(all); ++i) {
    if (!holds(mask, i) || (all[i].charge == 0 && all_radii[i] == 0)) continue;
    atoms.push_back(all[i]);
    radii.push_back(all_radii[i]);
    sources.push_back(i);
  }
}

void Solute::append(const Solute& other) {
  atoms.insert(atoms.end(), other.atoms.begin(), other.atoms.end());
  radii.insert(radii.end(), other.radii.begin(), other.radii.end());
  sources.insert(sources.end(), other.sources.begin(), other.sources.end());
}

Box Solute::box() const {
  Box box{{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
  for (int i = 0; i < size(); ++i) {
    const Vec3d centre = atoms[i].position().as<double>();
    box = enclosing(box, widened({centre, centre}, radii[i]));
  }
  return box;
}

std::vector<Vec3f> Solute::positions() const {
  std::vector<Vec3f> all(atoms.size());
  std::ranges::transform(atoms, all.begin(), &PointCharge::position);
  return all;
}

bool Solute::has_same_atoms(const Solute& other) const {
  const auto same = [](const PointCharge& a, const PointCharge& b) {
    return a.position() == b.position() && a.charge == b.charge;
  };
  return radii == other.radii && std::ranges::equal(atoms, other.atoms, same);
}

}  // namespace molvolt
