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

  MOLVOLT_HOST_DEVICE int cell_along(int axis, const Vec3f& point) const {
    const float place = (point[axis] - origin[axis]) * cells_per_length;
    return place < 0 ? 0 : place < static_cast<float>(shape[axis]) ? static_cast<int>(place) : shape[axis] - 1;
  }

  // The sphere that the point lies deepest in, if that is deeper than `least`. The search ends at one `enough` deep.
  MOLVOLT_HOST_DEVICE Depth deepest(const Vec3f& point, float least = 0, float enough = 1e30F) const {
    Depth best{least, -1};
    const Vec3<int> cell{cell_along(0, point), cell_along(1, point), cell_along(2, point)};
    for (int n = 0; n < 9; ++n) {
      const int i = cell.x + (n / 3 + 1) % 3 - 1;  // the middle column first
      const int j = cell.y + (n % 3 + 1) % 3 - 1;
      if (i < 0 || j < 0 || i >= shape.x || j >= shape.y) continue;
      const int* column = starts + (Index{i} * shape.y + j) * shape.z;
      const int end = column[cell.z + 1 < shape.z ? cell.z + 2 : shape.z];
      for (int s = column[cell.z > 0 ? cell.z - 1 : 0]; s < end; ++s) {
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

}  // namespace molvolt
