// The solvent-excluded surface, exactly (Richards, 1977; Connolly, 1983). A probe's centre can be anywhere outside the
// atoms' spheres once they are grown by its radius, and the solvent is all that such a probe covers. The nearest place
// for its centre lies either straight out from the nearest atom, or on an arc along which it rolls between two atoms.
#pragma once

#include "compute/ops/sphere_cells.hpp"

namespace molvolt {

constexpr float kTouching = 1e-4F;   // Å; a point no deeper than this in a sphere is on it
constexpr float kLongestArc = 1.5F;  // Å; longer arcs are split, so that cells can hold them

// A ProbeArc is a piece of the circle where two grown spheres meet, which no third one covers.
struct alignas(16) ProbeArc {
  Vec3f centre;
  float radius;
  Vec3f middle;  // a unit vector from the centre
  float cosine;  // of the angle from there to either end
  Vec3f side;    // a unit vector at right angles to `middle`, in the circle's plane
  float sine;

  MOLVOLT_HOST_DEVICE Vec3f nearest_to(const Vec3f& point) const {
    const float along = dot(point - centre, middle), across = dot(point - centre, side);
    const float distance = std::sqrt(along * along + across * across);
    if (along > cosine * distance) return centre + (middle * along + side * across) * (radius / distance);
    return centre + (middle * cosine + side * (across < 0 ? -sine : sine)) * radius;
  }
};

// An ExcludedSurface tells the molecule from the solvent at any point. Its pointers are in a device's memory.
struct ExcludedSurface {
  SphereCells grown;      // the atoms, with the probe's radius added; an atom that is only a charge has radius 0
  SphereCells arc_cells;  // a sphere around each arc
  const ProbeArc* arcs;
  float probe;

  // For a point that is outside all the atoms' own spheres, and less than the probe's radius from the nearest.
  MOLVOLT_HOST_DEVICE bool is_out_of_probes_reach(const Vec3f& point, int nearest) const {
    if (probe_fits_over(point, nearest)) return false;
    return !arc_cells.any_near(point, probe + kLongestArc / 2, [&](int n) {
      return is_near_arc(point, n, probe) && is_within(arcs[arc_cells.atoms[n]].nearest_to(point), point, probe);
    });
  }

  MOLVOLT_HOST_DEVICE bool contains(const Vec3f& point) const {
    const SphereCells::Depth deepest = grown.deepest(point);
    return deepest.sphere >= 0 && (deepest.depth >= probe || is_out_of_probes_reach(point, deepest.sphere));
  }

  // How far the surface is from a point in the molecule, along a unit vector that reaches solvent after `length`.
  MOLVOLT_HOST_DEVICE float crossing(const Vec3f& start, const Vec3f& direction, float length) const {
    float exit = 0;  // from the atoms' own spheres
    int touched = -1;
    const float reach = 1 / grown.cells_per_length - probe + length / 2;
    grown.any_near(start + direction * (length / 2), reach, [&](int n) {
      const Sphere atom = grown.spheres[n];
      const float radius = atom.radius > 0 ? atom.radius - probe + kTouching : 0;  // the start may lie on the sphere
      const Chord chord = chord_of(start, direction, atom.centre, radius);
      if (chord.half > 0 && chord.middle - chord.half < length && chord.middle + chord.half > exit) {
        exit = chord.middle + chord.half;
        touched = n;
      }
      return false;
    });
    if (exit >= length) return length;
    if (probe == 0 || (touched >= 0 && probe_fits_over(start + direction * exit, touched))) return exit;
    return first_probe_on_arcs(start, direction, exit, length);
  }

 private:
  struct Chord {
    float middle, half;  // along a line; the half is 0 if the line misses
  };

  MOLVOLT_HOST_DEVICE static Chord chord_of(const Vec3f& start, const Vec3f& direction, const Vec3f& centre,
                                            float radius) {
    const Vec3f d = centre - start;
    const float middle = dot(d, direction);
    const float half2 = radius * radius - dot(d, d) + middle * middle;
    return {middle, half2 > 0 ? std::sqrt(half2) : 0};
  }

  MOLVOLT_HOST_DEVICE static bool is_within(const Vec3f& a, const Vec3f& b, float distance) {
    return dot(a - b, a - b) < distance * distance;
  }

  MOLVOLT_HOST_DEVICE bool is_near_arc(const Vec3f& point, int n, float distance) const {
    return is_within(arc_cells.spheres[n].centre, point, arc_cells.spheres[n].radius + distance);
  }

  // Whether a probe can touch this atom on the line from its centre through the point.
  MOLVOLT_HOST_DEVICE bool probe_fits_over(const Vec3f& point, int atom) const {
    const Sphere own = grown.spheres[atom];
    const Vec3f place = own.centre + (point - own.centre) * (own.radius / molvolt::length(point - own.centre));
    return !grown.any_near(place, 1 / grown.cells_per_length, [&](int n) {
      return is_within(grown.spheres[n].centre, place, grown.spheres[n].radius - kTouching) && n != atom;
    });
  }

  // Where the line first enters a probe on any arc. Each arc's probe is moved to the place nearest to the last entry
  // point, which converges as Newton's method does.
  MOLVOLT_HOST_DEVICE float first_probe_on_arcs(const Vec3f& start, const Vec3f& direction, float from,
                                                float to) const {
    const float half = (to - from) / 2;
    const Vec3f middle = start + direction * (from + half);
    float first = to;
    arc_cells.any_near(middle, probe + half + kLongestArc / 2, [&](int n) {
      if (!is_near_arc(middle, n, probe + half)) return false;
      const ProbeArc arc = arcs[arc_cells.atoms[n]];
      float at = from + half;
      for (int move = 0; move < 3; ++move) {
        const Vec3f place = arc.nearest_to(start + direction * at);
        if (move == 0 && !is_within(place, middle, probe + half)) break;
        const Chord chord = chord_of(start, direction, place, probe);
        at = min_of(max_of(chord.middle - chord.half, from), to);
        if (chord.half > 0 && chord.middle + chord.half > from) first = min_of(first, at);
      }
      return false;
    });
    return first;
  }
};

}  // namespace molvolt
