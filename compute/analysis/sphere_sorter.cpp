#include "compute/analysis/sphere_sorter.hpp"

#include <algorithm>
#include <numeric>

#include "compute/core/elements.hpp"

namespace molvolt {

std::vector<AtomSphere> spheres_of(const Structure& structure, std::span<const PointCharge> atoms, const Mask& mask,
                                   double margin) {
  std::vector<AtomSphere> spheres;
  spheres.reserve(atoms.size());
  for (int i = 0; i < std::ssize(atoms); ++i)
    if (holds(mask, i))
      spheres.push_back(
          {{atoms[i].position(), van_der_waals_radius(structure.atoms[i].element) + static_cast<float>(margin)}, i});
  return spheres;
}

std::vector<AtomSphere> spheres_of(std::span<const float> radii, std::span<const PointCharge> atoms, const Mask& mask,
                                   double margin) {
  std::vector<AtomSphere> spheres;
  for (int i = 0; i < std::ssize(atoms); ++i)
    if (holds(mask, i) && radii[i] > 0)
      spheres.push_back({{atoms[i].position(), radii[i] + static_cast<float>(margin)}, i});
  return spheres;
}

Box bounds_of(std::span<const AtomSphere> spheres) {
  std::vector<Vec3d> corners;
  corners.reserve(2 * spheres.size());
  for (const auto& [sphere, atom] : spheres)
    for (const float reach : {-sphere.radius, sphere.radius})
      corners.push_back((sphere.centre + Vec3f{reach, reach, reach}).as<double>());
  return bounding_box(corners);
}

SphereCells SphereSorter::sort(std::span<const AtomSphere> spheres) {
  const Box box = bounds_of(spheres);
  float largest = 0;
  for (const AtomSphere& one : spheres) largest = std::max(largest, one.sphere.radius);
  SphereCells cells = cells_around(box.low, box.high, largest, std::ssize(spheres));

  const auto cell_of = [&](const AtomSphere& one) {
    const Vec3f& at = one.sphere.centre;
    return (cells.cell_along(0, at) * cells.shape.y + cells.cell_along(1, at)) * cells.shape.z +
           cells.cell_along(2, at);
  };
  std::vector<int> starts(Index{cells.shape.x} * cells.shape.y * cells.shape.z + 1);
  for (const AtomSphere& one : spheres) ++starts[cell_of(one)];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Sphere> sorted(spheres.size());
  std::vector<int> atoms(spheres.size());
  for (const AtomSphere& one : spheres) {
    const int place = --starts[cell_of(one)];
    sorted[place] = one.sphere;
    atoms[place] = one.atom;
  }
  cells.spheres = spheres_.upload(sorted);
  cells.atoms = atoms_.upload(atoms);
  cells.starts = starts_.upload(starts);
  return cells;
}

}  // namespace molvolt
