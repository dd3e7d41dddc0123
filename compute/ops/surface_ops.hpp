// The solvent-excluded surface (Richards, 1977). A probe's centre can be anywhere outside the atoms' spheres once they
// are grown by its radius, and the surface lies that radius away from the nearest such place. So it is an isosurface
// of the distance to the outside of the grown spheres.
#pragma once

#include "compute/core/mesh.hpp"
#include "compute/ops/atomics.hpp"
#include "compute/ops/map_view.hpp"
#include "compute/ops/sphere_cells.hpp"

namespace molvolt {

// FindDistances finds each grid point's distance to the outside of the grown spheres. The nearest place outside lies on
// one sphere, on the circle where two meet, or where three do. A point looks for its own among the spheres in its way.
// That can miss a narrow gap, so points beside a crease also pass what they find to their neighbours.
struct FindDistances {
  SphereCells cells;
  Grid grid;
  float cap;  // the distances start at this, and are only lowered
  float* distances;

  MOLVOLT_HOST_DEVICE void operator()(Index at) const {
    const Vec3f point = grid.point(at).as<float>();
    const SphereCells::Depth first = cells.deepest(point, 0, cap);
    if (first.depth >= cap) return;
    if (first.sphere < 0) return lower(at, 0);

    const Sphere a = cells.spheres[first.sphere];
    const int second = blocker(a.centre + unit(point - a.centre) * a.radius);
    if (second < 0) return lower(at, first.depth);

    const Sphere b = cells.spheres[second];
    const Vec3f on_circle = nearest_on_both(point, a, b);
    if (!(length(on_circle - point) < cap)) return;
    const int third = blocker(on_circle);
    if (third < 0) return accept(at, point, on_circle);

    const Sphere c = cells.spheres[third];
    const Vec3f corner = nearest_on_all(point, a, b, c);
    const bool in_reach = length(corner - point) < cap;
    const int fourth = in_reach ? blocker(corner) : -1;
    if (in_reach && fourth < 0) return accept(at, point, corner);

    if (first.depth > near()) return;
    offer(at, point, nearest_on_both(point, a, c));
    if (fourth < 0) return;
    const Sphere d = cells.spheres[fourth];
    offer(at, point, nearest_on_all(point, a, b, d));
    offer(at, point, nearest_on_all(point, a, c, d));
    offer(at, point, nearest_on_all(point, b, c, d));
  }

 private:
  static constexpr float kGrazing = 2e-3F;  // Å; a point no deeper than this is on the sphere

  MOLVOLT_HOST_DEVICE float near() const { return 1.5F * static_cast<float>(grid.spacing.x); }
  MOLVOLT_HOST_DEVICE int blocker(const Vec3f& place) const { return cells.deepest(place, kGrazing).sphere; }

  MOLVOLT_HOST_DEVICE static Vec3f unit(const Vec3f& v) {
    const float size = length(v);
    return size > 0 ? v * (1 / size) : Vec3f{1, 0, 0};
  }

  // Spheres a and b meet in the plane of points p with (p - a)·(b - a) equal to this.
  MOLVOLT_HOST_DEVICE static float meeting_plane(const Sphere& a, const Sphere& b) {
    const Vec3f ab = b.centre - a.centre;
    return (a.radius * a.radius - b.radius * b.radius + dot(ab, ab)) / 2;
  }

  // These two give NaN where the spheres do not meet.
  MOLVOLT_HOST_DEVICE static Vec3f nearest_on_both(const Vec3f& point, const Sphere& a, const Sphere& b) {
    const Vec3f ab = b.centre - a.centre;
    const Vec3f middle = ab * (meeting_plane(a, b) / dot(ab, ab));
    const Vec3f outward = cross(ab, cross(point - a.centre, ab));
    return a.centre + middle + outward * std::sqrt((a.radius * a.radius - dot(middle, middle)) / dot(outward, outward));
  }

  MOLVOLT_HOST_DEVICE static Vec3f nearest_on_all(const Vec3f& point, const Sphere& a, const Sphere& b,
                                                  const Sphere& c) {
    const Vec3f ab = b.centre - a.centre;
    const Vec3f ac = c.centre - a.centre;
    const Vec3f normal = cross(ab, ac);
    const Vec3f middle =
        (cross(ac, normal) * meeting_plane(a, b) + cross(normal, ab) * meeting_plane(a, c)) * (1 / dot(normal, normal));
    const float height = std::sqrt((a.radius * a.radius - dot(middle, middle)) / dot(normal, normal));
    return a.centre + middle + normal * (dot(point - a.centre, normal) < 0 ? -height : height);
  }

  MOLVOLT_HOST_DEVICE void offer(Index at, const Vec3f& point, const Vec3f& place) const {
    if (length(place - point) < near() && !cells.covers(place, kGrazing)) accept(at, point, place);
  }

  MOLVOLT_HOST_DEVICE void accept(Index at, const Vec3f& point, const Vec3f& outside) const {
    const float distance = length(outside - point);
    if (distance >= near()) return lower(at, distance);
    const auto spacing = static_cast<float>(grid.spacing.x);
    const Vec3f centre = (outside - grid.origin.as<float>()) * (1 / spacing);
    const float reach = cap / spacing;
    const auto from = [](float middle, float half) { return middle > half ? static_cast<int>(middle - half) + 1 : 0; };
    for (int i = from(centre.x, reach); i < grid.shape.x && static_cast<float>(i) < centre.x + reach; ++i) {
      for (int j = from(centre.y, reach); j < grid.shape.y && static_cast<float>(j) < centre.y + reach; ++j) {
        const float dx = static_cast<float>(i) - centre.x;
        const float dy = static_cast<float>(j) - centre.y;
        const float across = dx * dx + dy * dy;
        if (across >= reach * reach) continue;
        const float half = std::sqrt(reach * reach - across);
        for (int k = from(centre.z, half); k < grid.shape.z && static_cast<float>(k) < centre.z + half; ++k) {
          const float dz = static_cast<float>(k) - centre.z;
          lower(grid.offset(i, j, k), spacing * std::sqrt(across + dz * dz));
        }
      }
    }
  }

  MOLVOLT_HOST_DEVICE void lower(Index at, float distance) const {
    atomic_min(reinterpret_cast<unsigned*>(distances)[at], bits_of(distance));  // floats from 0 up sort as their bits
  }
};

// ExtendDistances is for a probe so small that the grid points beside the surface lie outside its grown spheres. It
// measures from spheres that are `spare` larger, in which those points have a depth.
struct ExtendDistances {
  SphereCells larger;
  Grid grid;
  float spare;
  bool has_no_probe;  // the surface is then that of the spheres, whose depth tells it best
  float* distances;

  MOLVOLT_HOST_DEVICE void operator()(Index at) const {
    const bool is_known = distances[at] > 0 && !has_no_probe;
    distances[at] = is_known ? distances[at] + spare : larger.deepest(grid.point(at).as<float>()).depth;
  }
};

// DescribeVertices fills in all of each surface vertex but its potential.
struct DescribeVertices {
  const MeshVertex* mesh;
  SphereCells cells;
  MapView distances;
  float probe_radius;
  SurfaceVertex* vertices;
  bool is_lit;  // if not, all are fully open, which takes a fifth of the time

  MOLVOLT_HOST_DEVICE void operator()(Index n) const {
    const Vec3f position = mesh[n].position;
    const float size = length(mesh[n].normal);
    const Vec3f normal = size > 0 ? mesh[n].normal * (1 / size) : Vec3f{0, 0, 1};
    const int sphere = cells.deepest(position).sphere;
    vertices[n] = {position, 0, normal, is_lit ? openness(position, normal) : 1,
                   sphere < 0 ? cells.atoms[0] : cells.atoms[sphere]};
  }

 private:
  // The share of the light from a uniform sky that gets in, judged at three distances along each of a few rays.
  MOLVOLT_HOST_DEVICE float openness(const Vec3f& position, const Vec3f& normal) const {
    float lit = 0;
    float all = 0;
    for (int ray = 0; ray < 27; ++ray) {  // towards the faces, edges and corners of a cube
      const Vec3f towards = Vec3<int>{ray / 9 - 1, ray / 3 % 3 - 1, ray % 3 - 1}.as<float>();
      if (dot(towards, normal) <= 0) continue;
      const Vec3f direction = towards * (1 / length(towards));
      float light = dot(direction, normal);
      all += light;
      for (int stop = 0; stop < 3; ++stop) {
        const float depth =
            distances.at(position + normal * 0.5F + direction * (2.5F * static_cast<float>(1 << stop))).value;
        const float inside = depth / probe_radius - 0.5F;  // NaN past the grid
        if (inside > 0) light *= inside < 1 ? 1 - 0.85F * inside : 0.15F;
      }
      lit += light;
    }
    return lit / all;
  }
};

// ColourFromMap gives each vertex the potential `offset` outside it, from a map.
struct ColourFromMap {
  MapView map;
  float offset;
  SurfaceVertex* vertices;

  MOLVOLT_HOST_DEVICE void operator()(Index n) const {
    vertices[n].potential = map.at(vertices[n].outside(offset)).value;
  }
};

}  // namespace molvolt
