#pragma once

#include "compute/core/vec3.hpp"

namespace molvolt {

struct alignas(16) Sphere {
  Vec3f centre;
  float radius;
};

// SphereCells are spheres sorted into cubic cells that are no smaller than any radius, with z fastest.
struct SphereCells {
  const Sphere* spheres;
  const int* atoms;   // of each sphere
  const int* starts;  // each cell's first sphere, and then their count
  Vec3<int> shape;
  Vec3f origin;
  float cells_per_length;

  struct Depth {
    float depth;
    int sphere;  // -1 if there is none
  };

  MOLVOLT_HOST_DEVICE int count() const { return starts[Index{shape.x} * shape.y * shape.z]; }

  MOLVOLT_HOST_DEVICE int cell_along(int axis, const Vec3f& point) const {
    const float place = (point[axis] - origin[axis]) * cells_per_length;
    return place < 0 ? 0 : place < static_cast<float>(shape[axis]) ? static_cast<int>(place) : shape[axis] - 1;
  }
  MOLVOLT_HOST_DEVICE Vec3<int> cell_at(const Vec3f& point) const {
    return {cell_along(0, point), cell_along(1, point), cell_along(2, point)};
  }

  // Calls found(sphere) for those whose centres may be within `reach` of the point, the nearest columns first. Stops
  // and returns true as soon as a call does.
  template <class Found>
  MOLVOLT_HOST_DEVICE bool any_near(const Vec3f& point, float reach, Found found) const {
    const Vec3f corner{reach, reach, reach};
    const Vec3<int> low = cell_at(point - corner), middle = cell_at(point), high = cell_at(point + corner);
    const auto after = [&](int axis, int cell) {  // from the middle up to the end, and then from the middle down
      return cell == high[axis] && cell >= middle[axis] ? middle[axis] - 1 : cell < middle[axis] ? cell - 1 : cell + 1;
    };
    for (int i = middle.x; i >= low.x; i = after(0, i)) {
      for (int j = middle.y; j >= low.y; j = after(1, j)) {
        const int* column = starts + (Index{i} * shape.y + j) * shape.z;
        for (int s = column[low.z], end = column[high.z + 1]; s < end; ++s)
          if (found(s)) return true;
      }
    }
    return false;
  }

  // The sphere that the point lies deepest in, if that is deeper than `least`. The search ends at one `enough` deep.
  MOLVOLT_HOST_DEVICE Depth deepest(const Vec3f& point, float least = 0, float enough = 1e30F) const {
    Depth best{least, -1};
    const Vec3<int> cell = cell_at(point);
    const Vec3f within = (point - origin) * cells_per_length - cell.as<float>();
    const auto gap2 = [&](int axis, int step) {  // to the cell that many along, in cells, squared
      const float gap = step == 0 ? 0 : step < 0 ? within[axis] : 1 - within[axis];
      return gap * gap;
    };
    for (int n = 0; n < 9; ++n) {
      const int di = (n / 3 + 1) % 3 - 1, dj = (n % 3 + 1) % 3 - 1;  // the middle column first
      const int i = cell.x + di, j = cell.y + dj;
      // No radius is longer than a cell, so a deeper sphere has its centre this near.
      const float farthest = 1.001F - best.depth * cells_per_length;
      const float along_z2 = farthest * farthest - gap2(0, di) - gap2(1, dj);
      if (along_z2 <= 0 || i < 0 || j < 0 || i >= shape.x || j >= shape.y) continue;
      const int* column = starts + (Index{i} * shape.y + j) * shape.z;
      const int end = column[cell.z + (cell.z + 1 < shape.z && gap2(2, 1) < along_z2 ? 2 : 1)];
      for (int s = column[cell.z - (cell.z > 0 && gap2(2, -1) < along_z2 ? 1 : 0)]; s < end; ++s) {
        const Sphere sphere = spheres[s];
        const Vec3f d = point - sphere.centre;
        const float reach = sphere.radius - best.depth;
        if (dot(d, d) >= reach * reach || reach <= 0) continue;
        best = {sphere.radius - length(d), s};
        if (best.depth >= enough) return best;
      }
    }
    return best;
  }

  MOLVOLT_HOST_DEVICE bool covers(const Vec3f& point, float depth = 0) const {
    return deepest(point, depth, depth).sphere >= 0;
  }
};

// The geometry of cells for so many spheres in a box. It has no spheres yet.
inline SphereCells cells_around(const Vec3d& low, const Vec3d& high, double largest_radius, Index spheres) {
  double size = std::fmax(1, largest_radius);
  const auto counts = [&] { return (high - low) * (1 / size) + Vec3d{1, 1, 1}; };
  while (counts().x * counts().y * counts().z > 8 * static_cast<double>(spheres) + 4096)
    size *= 1.25;  // for scattered atoms
  return {.shape = counts().as<int>(), .origin = low.as<float>(), .cells_per_length = static_cast<float>(1 / size)};
}

}  // namespace molvolt
