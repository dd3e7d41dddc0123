// The ops that find what each node of a PbGrid lies in, and how much of its cell the ions can reach.
#pragma once

#include "compute/ops/excluded_surface.hpp"
#include "compute/ops/pb_grid.hpp"

namespace molvolt {

// A NearestAtom has a node's distance from an atom's sphere in its upper half, and that sphere's number in the lower.
// So the least of them is the nearest. Inside a sphere the distance is 0, and with no atom near, all bits are set.
using NearestAtom = unsigned long long;

constexpr std::uint8_t kFullAccess = 255;

// A Slab is the membrane, in the grid's frame. It is absent if its ends are equal.
struct Slab {
  float low = 0, high = 0;

  MOLVOLT_HOST_DEVICE bool exists() const { return high > low; }
  MOLVOLT_HOST_DEVICE bool contains(float z) const { return z > low && z < high; }
  MOLVOLT_HOST_DEVICE float share_of(float from, float to) const {
    const float overlap = min_of(to, high) - max_of(from, low);
    return overlap > 0 ? overlap / (to - from) : 0;
  }
};

// MarkNearestAtoms offers each sphere to the nodes within `reach` of it. An item is a sphere and one plane of nodes.
struct MarkNearestAtoms {
  PbGrid grid;
  ExcludedSurface surface;
  float reach;
  int planes;  // for each sphere
  NearestAtom* nearest;

  MOLVOLT_HOST_DEVICE void operator()(Index item) const {
    const auto number = static_cast<int>(item / planes);
    const SphereCells& cells = surface.grown;
    if (number >= cells.count()) return;
    const Sphere sphere = cells.spheres[number];
    if (sphere.radius == 0) return;
    const float radius = sphere.radius - surface.probe, outer = radius + reach;
    const int i = grid.axes.x.first_beyond(sphere.centre.x - outer) + static_cast<int>(item % planes);
    if (i >= grid.shape.x) return;
    const float dx = grid.axes.x.at[i] - sphere.centre.x;
    if (dx >= outer) return;
    const float half = std::sqrt(max_of(outer * outer - dx * dx, 0.0F));
    const int first_k = grid.axes.z.first_beyond(sphere.centre.z - half);
    const int end_k = grid.axes.z.first_beyond(sphere.centre.z + half);
    const int end_j = grid.axes.y.first_beyond(sphere.centre.y + half);
    for (int j = grid.axes.y.first_beyond(sphere.centre.y - half); j < end_j; ++j) {
      const float dy = grid.axes.y.at[j] - sphere.centre.y;
      NearestAtom* row = nearest + grid.offset({i, j, 0});
      for (int k = first_k; k < end_k; ++k) {
        const float dz = grid.axes.z.at[k] - sphere.centre.z;
        const float distance2 = dx * dx + dy * dy + dz * dz;
        if (distance2 >= outer * outer) continue;
        const float gap = std::sqrt(distance2) - radius;
        atomic_min(row[k], NearestAtom{bits_of(max_of(0.0F, gap))} << 32 | static_cast<unsigned>(number));
      }
    }
  }
};

// ClassifyNodes tells the molecule from the solvent. Ions keep their radius away from every atom, and a cell that this
// layer's edge cuts gets its share of them.
struct ClassifyNodes {
  PbGrid grid;
  ExcludedSurface surface;
  const NearestAtom* nearest;
  float ion_radius;
  float widest_ramp;  // from no access to half of it; MarkNearestAtoms reached this far beyond the layer
  NodeRegion* regions;
  std::uint8_t* access;

  MOLVOLT_HOST_DEVICE void operator()(const Node& node) const {
    const Index at = grid.offset(node);
    const NearestAtom key = nearest[at];
    float share = 1;
    bool is_inside = false;
    if (key != ~NearestAtom{0}) {
      const float gap = float_of(static_cast<unsigned>(key >> 32));
      const auto sphere = static_cast<int>(key & 0xffffffff);
      is_inside = gap == 0 || (gap < surface.probe && surface.is_out_of_probes_reach(grid.point(node), sphere));
      share = is_inside ? 0 : share_beyond_layer(node, sphere, gap - ion_radius);
    }
    regions[at] = is_inside ? kMoleculeRegion : kSolventRegion;
    access[at] = static_cast<std::uint8_t>(std::floor(share * kFullAccess + 0.5F));
  }

 private:
  MOLVOLT_HOST_DEVICE float share_beyond_layer(const Node& node, int sphere, float beyond) const {
    if (std::fabs(beyond) >= widest_ramp) return beyond < 0 ? 0 : 1;
    const Vec3f d = grid.point(node) - surface.grown.spheres[sphere].centre, w = grid.widths(node);
    const float half_width = length(Vec3f{d.x * w.x, d.y * w.y, d.z * w.z}) / (2 * length(d));
    return min_of(max_of(0.5F + beyond / (2 * min_of(half_width, widest_ramp)), 0.0F), 1.0F);
  }
};

// SolventSets are the connected parts of the solvent, as a union-find forest over the runs of solvent in each row. A
// run is known by its first node, and a set by its first run, so the bulk's is node 0. The three ops that follow run
// in their order. The first and the last have a row as an item.
struct SolventSets {
  PbLayout layout;
  NodeRegion* regions;
  std::uint8_t* access;
  int* parents;

  MOLVOLT_HOST_DEVICE int root_of(int at) const {
    const int start = at;
    for (int parent = atomic_load(parents[at]); parent != at; parent = atomic_load(parents[at])) at = parent;
    atomic_min(parents[start], at);
    return at;
  }

  MOLVOLT_HOST_DEVICE void join(int a, int b) const {
    for (a = root_of(a), b = root_of(b); a != b; a = root_of(a), b = root_of(b)) {
      const int high = max_of(a, b);
      b = min_of(a, b);
      a = atomic_min(parents[high], b);  // if another thread came first, its link is joined in turn
      if (a == high) return;
    }
  }
};

// A row starts and ends in the bulk.
struct StartSolventSets : SolventSets {
  MOLVOLT_HOST_DEVICE void operator()(Index row) const {
    const auto first = static_cast<int>(row * layout.pitch());
    int run = 0;
    for (int at = first + 1; at < first + layout.shape.z; ++at) {
      if (regions[at] == kMoleculeRegion) continue;
      if (regions[at - 1] == kMoleculeRegion) run = at;
      parents[at] = run;
    }
    parents[first] = 0;
    if (run != 0) parents[run] = 0;
  }
};

// Two runs in neighbouring rows are joined at the first node where they lie side by side.
struct JoinSolventSets : SolventSets {
  MOLVOLT_HOST_DEVICE void operator()(const Node& node) const {
    if (node.x == 0 || node.y == 0 || node.z == 0) return;  // the grid's sides are all bulk
    const auto at = static_cast<int>(layout.offset(node));
    const auto is_inside = [&](int n) { return regions[n] == kMoleculeRegion; };
    if (is_inside(at)) return;
    for (int axis = 0; axis < 2; ++axis) {
      const int other = at - static_cast<int>(layout.stride(axis));
      if ((is_inside(at - 1) || is_inside(other - 1)) && !is_inside(other)) join(at, other);
    }
  }
};

struct MarkCavities : SolventSets {
  NodeRegion becomes;

  MOLVOLT_HOST_DEVICE void operator()(Index row) const {
    const auto first = static_cast<int>(row * layout.pitch());
    bool was_inside = false, is_closed = false;
    for (int at = first; at < first + layout.shape.z; ++at) {
      const bool is_inside = regions[at] == kMoleculeRegion;
      if (!is_inside && was_inside) is_closed = root_of(at) != 0;
      was_inside = is_inside;
      if (is_inside || !is_closed) continue;
      regions[at] = becomes;
      access[at] = 0;
    }
  }
};

// FindLipid marks the solvent in the membrane's slab, except where the molecule surrounds a node within its plane:
// where at most one of 16 rays gets out. It changes no region, since other items are reading those.
struct FindLipid {
  PbGrid grid;
  Slab slab;
  Node low, high;  // around the molecule
  const NodeRegion* regions;
  int* is_lipid;

  MOLVOLT_HOST_DEVICE void operator()(const Node& node) const {
    const Index at = grid.offset(node);
    is_lipid[at] = slab.contains(grid.axes.z.at[node.z]) && regions[at] == kSolventRegion && !is_surrounded(node);
  }

 private:
  MOLVOLT_HOST_DEVICE bool is_surrounded(const Node& node) const {
    int free = 0;
    for (int ray = 0; ray < 16 && free < 2; ++ray) {
      const int side = ray % 4, across = ray / 4 - 2;  // towards the 16 points round a square of 5 × 5
      const int forward = side < 2 ? 2 : -2, sideways = side == 0 || side == 3 ? across : -across;
      free += gets_out(node, side % 2 == 0 ? forward : sideways, side % 2 == 0 ? sideways : forward) ? 1 : 0;
    }
    return free < 2;
  }

  MOLVOLT_HOST_DEVICE bool gets_out(const Node& from, int dx, int dy) const {
    for (int step = 1;; ++step) {
      const Node node{from.x + step * dx / 2, from.y + step * dy / 2, from.z};
      if (node.x < low.x || node.x > high.x || node.y < low.y || node.y > high.y) return true;
      if (regions[grid.offset(node)] == kMoleculeRegion) return false;
    }
  }
};

struct MarkLipid {
  PbLayout layout;
  const int* is_lipid;
  NodeRegion* regions;
  std::uint8_t* access;

  MOLVOLT_HOST_DEVICE void operator()(const Node& node) const {
    const Index at = layout.offset(node);
    if (is_lipid[at] == 0) return;
    regions[at] = kLipidRegion;
    access[at] = 0;
  }
};

// CarryOver adapts the last solution to a surface that has moved. The unknown means another thing on each side, so a
// node that has changed sides takes the mean of its neighbours that were on its new side already.
struct CarryOver {
  PbLayout layout;
  const NodeRegion *before, *now;
  float* values;

  MOLVOLT_HOST_DEVICE void operator()(const Node& node) const {
    const Index at = layout.offset(node);
    const bool is_inside = now[at] == kMoleculeRegion;
    if (is_inside == (before[at] == kMoleculeRegion)) return;
    float sum = 0, count = 0;
    for (int n = 0; n < 27; ++n) {
      const Index other = at + layout.offset({n / 9 - 1, n / 3 % 3 - 1, n % 3 - 1});
      if ((now[other] == kMoleculeRegion) != is_inside || (before[other] == kMoleculeRegion) != is_inside) continue;
      sum += values[other];
      ++count;
    }
    values[at] = count > 0 ? sum / count : 0;
  }
};

}  // namespace molvolt
