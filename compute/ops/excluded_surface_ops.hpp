// The ops that build an ExcludedSurface from atoms.
#pragma once

#include "compute/core/sum_job.hpp"
#include "compute/ops/atomics.hpp"
#include "compute/ops/excluded_surface.hpp"

namespace molvolt {

// AtomBounds describe the atoms that have a radius or a charge.
struct AtomBounds {
  Vec3f low{INFINITY, INFINITY, INFINITY}, high{-INFINITY, -INFINITY, -INFINITY};  // of their spheres
  float largest_radius = 0;
  float checksum = 0;  // not finite if any of their numbers is not

  MOLVOLT_HOST_DEVICE void add(const AtomBounds& more) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = min_of(low[axis], more.low[axis]);
      high[axis] = max_of(high[axis], more.high[axis]);
    }
    largest_radius = max_of(largest_radius, more.largest_radius);
    checksum += more.checksum;
  }
};

// GrowAtoms gives each atom its grown sphere, and finds the bounds of each run of `each` atoms.
struct GrowAtoms {
  const PointCharge* charges;
  const float* radii;
  Index count, each;
  float probe;
  Sphere* spheres;
  AtomBounds* bounds;

  MOLVOLT_HOST_DEVICE void operator()(Index run) const {
    AtomBounds found;
    for (Index i = run * each; i < (run + 1) * each && i < count; ++i) {
      const PointCharge atom = charges[i];
      const float radius = radii[i];
      const bool counts = radius > 0 || atom.charge != 0;
      spheres[i] = {atom.position(), radius > 0 ? radius + probe : counts ? 0.0F : -1.0F};
      const Vec3f corner{radius, radius, radius};
      if (counts)
        found.add({atom.position() - corner, atom.position() + corner, radius, atom.x + atom.y + atom.z + atom.charge});
    }
    bounds[run] = found;
  }
};

// ExposedPieces are what is left of a circle as spheres cover it. A direction is measured by its diamond angle, which
// goes from 0 to 4 round the circle and needs no trigonometry.
class ExposedPieces {
 public:
  MOLVOLT_HOST_DEVICE ExposedPieces() {
    starts_[0] = 0;
    ends_[0] = 4;
  }

  MOLVOLT_HOST_DEVICE int count() const { return count_; }
  MOLVOLT_HOST_DEVICE float start(int n) const { return radians(starts_[n]); }
  MOLVOLT_HOST_DEVICE float end(int n) const { return radians(ends_[n]); }

  // Covers the directions e with e · (x, y) > least.
  MOLVOLT_HOST_DEVICE void cover(float x, float y, float least) {
    const float rest = x * x + y * y - least * least;
    if (rest <= 0) {
      if (least < 0) count_ = 0;
      return;
    }
    const float sine = std::sqrt(rest);
    const float from = diamond_angle(x * least + y * sine, y * least - x * sine);
    const float to = diamond_angle(x * least - y * sine, y * least + x * sine);
    const float span = to < from ? to - from + 4 : to - from;
    if (least > 0 && span > 3) return;  // rounding has swapped two ends that nearly meet
    if (least < 0 && span < 1) {
      count_ = 0;
    } else if (from <= to) {
      remove(from, to);
    } else {
      remove(from, 4);
      remove(0, to);
    }
  }

 private:
  static constexpr int kMost = 12;  // 2 or 3 are usual

  MOLVOLT_HOST_DEVICE static float diamond_angle(float x, float y) {
    const float rise = y / (std::fabs(x) + std::fabs(y));
    return x < 0 ? 2 - rise : y < 0 ? 4 + rise : rise;
  }

  MOLVOLT_HOST_DEVICE static float radians(float diamond) {
    const float quadrant = std::floor(diamond), within = diamond - quadrant;
    return quadrant * 1.57079633F + std::atan2(within, 1 - within);
  }

  MOLVOLT_HOST_DEVICE void remove(float from, float to) {
    for (int n = count_ - 1; n >= 0; --n) {
      if (to <= starts_[n] || from >= ends_[n]) continue;
      const bool keeps_start = from > starts_[n], keeps_end = to < ends_[n];
      if (keeps_start && keeps_end && count_ < kMost) {
        starts_[count_] = to;
        ends_[count_++] = ends_[n];
      }
      if (keeps_start) {
        ends_[n] = from;
      } else if (keeps_end) {
        starts_[n] = to;
      } else {
        starts_[n] = starts_[--count_];
        ends_[n] = ends_[count_];
      }
    }
  }

  float starts_[kMost], ends_[kMost];
  int count_ = 1;
};

// An Overlap is a grown sphere and another that covers a part of it.
struct Overlap {
  int first, second;
};

// OverlapOps is what the two ops share that find the arcs of a batch of spheres.
struct OverlapOps {
  struct Run {
    int start, end;
  };

  SphereCells grown;
  int first_sphere;
  Run* runs;  // where each of the batch's spheres has its overlaps
};

// ListOverlaps lists each sphere's overlaps side by side. The deep ones come first, since they hide most circles.
struct ListOverlaps : OverlapOps {
  static constexpr int kMostOfOne = 8192;  // a protein's atom has about 100

  AppendList<Overlap> overlaps;

  MOLVOLT_HOST_DEVICE void operator()(Index item) const {
    const int first = first_sphere + static_cast<int>(item);
    if (first >= grown.count()) return;
    int count = 0;
    for_overlaps(first, [&](int, bool) { ++count; });
    if (count > kMostOfOne) return overlaps.give_up();
    int front = overlaps.reserve(count), back = front + count;
    if (back > overlaps.capacity) return;
    runs[item] = {front, back};
    for_overlaps(first,
                 [&](int second, bool is_deep) { overlaps.elements[is_deep ? front++ : --back] = {first, second}; });
  }

 private:
  template <class Visit>
  MOLVOLT_HOST_DEVICE void for_overlaps(int first, Visit visit) const {
    const Sphere own = grown.spheres[first];
    if (own.radius == 0) return;
    grown.any_near(own.centre, own.radius + 1 / grown.cells_per_length, [&](int n) {
      const Sphere other = grown.spheres[n];
      const float distance2 = dot(other.centre - own.centre, other.centre - own.centre);
      const float sum = own.radius + other.radius, spare = own.radius - other.radius;
      if (distance2 < sum * sum && (spare < 0 || distance2 > spare * spare)) visit(n, distance2 < 0.3F * sum * sum);
      return false;
    });
  }
};

// FindArcs lists the arcs. An item is an overlap, whose circle the first sphere's other overlaps may cover.
struct FindArcs : OverlapOps {
  const Overlap* overlaps;
  AppendList<ProbeArc> arcs;

  MOLVOLT_HOST_DEVICE void operator()(Index item) const {
    const auto [first, second] = overlaps[item];
    if (second < first) return;
    const Sphere a = grown.spheres[first], b = grown.spheres[second];
    const Vec3f ab = b.centre - a.centre;
    const float distance2 = dot(ab, ab), sum = a.radius + b.radius, difference = a.radius - b.radius;
    if (distance2 <= difference * difference) return;
    const float inverse = 1 / std::sqrt(distance2);
    const float along = (distance2 + sum * difference) * inverse / 2;
    const float radius = std::sqrt(max_of(a.radius * a.radius - along * along, 1e-8F));
    const Vec3f axis = ab * inverse, offset = axis * along;
    const Vec3f across = cross(axis, std::fabs(axis.x) < 0.6F ? Vec3f{1, 0, 0} : Vec3f{0, 1, 0});
    const Vec3f u = across * (1 / length(across)), v = cross(axis, u);

    ExposedPieces pieces;
    const Run run = runs[first - first_sphere];
    for (int n = run.start; n < run.end; ++n) {
      const Sphere third = grown.spheres[overlaps[n].second];
      const Vec3f w = third.centre - a.centre - offset;
      const float reach = third.radius - kTouching;
      if (n == item) continue;
      pieces.cover(2 * radius * dot(w, u), 2 * radius * dot(w, v), dot(w, w) + radius * radius - reach * reach);
      if (pieces.count() == 0) return;
    }

    for (int n = 0; n < pieces.count(); ++n) {
      const float start = pieces.start(n), angle = pieces.end(n) - start;
      const int parts = static_cast<int>(angle * max_of(radius / kLongestArc, 0.5F)) + 1;
      const float half = angle / static_cast<float>(2 * parts);
      for (int part = 0; part < parts; ++part) {
        const float turn = start + half * static_cast<float>(2 * part + 1);
        const Vec3f middle = u * std::cos(turn) + v * std::sin(turn);
        arcs.append({a.centre + offset, radius, middle, std::cos(half), cross(axis, middle), std::sin(half)});
      }
    }
  }
};

// BoundArcs gives each arc the smallest sphere around its middle that holds it.
struct BoundArcs {
  const ProbeArc* arcs;
  Sphere* spheres;

  MOLVOLT_HOST_DEVICE void operator()(Index n) const {
    const ProbeArc arc = arcs[n];
    const float back = 1 - arc.cosine;
    spheres[n] = {arc.centre + arc.middle * arc.radius, arc.radius * std::sqrt(back * back + arc.sine * arc.sine)};
  }
};

// FindStrayCharge finds the first atom that has a charge and no radius, and lies in the solvent.
struct FindStrayCharge {
  ExcludedSurface surface;
  const Sphere* spheres;  // as GrowAtoms gave them
  unsigned* first;

  MOLVOLT_HOST_DEVICE void operator()(Index atom) const {
    if (spheres[atom].radius == 0 && !surface.contains(spheres[atom].centre))
      atomic_min(*first, static_cast<unsigned>(atom));
  }
};

}  // namespace molvolt
