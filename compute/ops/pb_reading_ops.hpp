// The ops that read a solution of the Poisson–Boltzmann equation: on a map's grid, at points, and as a whole.
#pragma once

#include "compute/ops/pb_equation_ops.hpp"

namespace molvolt {

// CubicWeights are those of four nodes along an axis, for the value and the slope at one place (Lagrange).
struct CubicWeights {
  int first;
  float weights[4], slopes[4];

  MOLVOLT_HOST_DEVICE CubicWeights(const PbAxis& axis, float x)
      : first(min_of(max_of(axis.first_beyond(x) - 2, 0), axis.count - 4)) {
    const float* at = axis.at + first;
    for (int n = 0; n < 4; ++n) {
      weights[n] = 1;
      slopes[n] = 0;
      for (int other = 0; other < 4; ++other) {
        if (other == n) continue;
        const float inverse = 1 / (at[n] - at[other]);
        slopes[n] = (slopes[n] * (x - at[other]) + weights[n]) * inverse;
        weights[n] *= (x - at[other]) * inverse;
      }
    }
  }
};

// MapTaps say which nodes a plane of the map is made of. Over the molecule it lies on one of the solver's planes.
struct MapTaps {
  int first, count;
  float weights[4];
  int nearest;
};

// A MapBlock is a box of a map's points, with the taps of each of its planes.
struct MapBlock {
  Vec3<const MapTaps*> taps;
  float* values;  // at its first point
  Vec3<Index> map_shape;

  MOLVOLT_HOST_DEVICE Index offset(const Node& point) const {
    return (point.x * map_shape.y + point.y) * map_shape.z + point.z;
  }
  MOLVOLT_HOST_DEVICE Node nearest_node(const Node& point) const {
    return {taps.x[point.x].nearest, taps.y[point.y].nearest, taps.z[point.z].nearest};
  }

  MOLVOLT_HOST_DEVICE float interpolate(const PbLayout& layout, const float* solution, const Node& point) const {
    const MapTaps &x = taps.x[point.x], &y = taps.y[point.y], &z = taps.z[point.z];
    float sum = 0;
    for (int i = 0; i < x.count; ++i) {
      for (int j = 0; j < y.count; ++j) {
        const float* row = solution + layout.offset({x.first + i, y.first + j, z.first});
        float along = 0;
        for (int k = 0; k < z.count; ++k) along += z.weights[k] * row[k];
        sum += x.weights[i] * y.weights[j] * along;
      }
    }
    return sum;
  }
};

// FillMap writes the unknown into a map, and lists the points in the molecule, which still lack Coulomb's term.
struct FillMap {
  PbMedium medium;
  const float* solution;
  MapBlock block;
  float kt;
  AppendList<Node> inner_points;

  MOLVOLT_HOST_DEVICE void operator()(const Node& point) const {
    block.values[block.offset(point)] = kt * block.interpolate(medium.grid, solution, point);
    if (medium.is_inside(medium.grid.offset(block.nearest_node(point)))) inner_points.append(point);
  }
};

// InnerPointOps is what the two ops on those points share. Coulomb's law is summed at the sites between them.
struct InnerPointOps {
  PbGrid grid;
  MapBlock block;
  const Node* points;
  CoulombSite* sites;
};

struct LocateInnerPoints : InnerPointOps {
  MOLVOLT_HOST_DEVICE void operator()(Index n) const { sites[n] = {grid.point(block.nearest_node(points[n])), 0}; }
};

struct AddCoulombToMap : InnerPointOps {
  float kt;

  MOLVOLT_HOST_DEVICE void operator()(Index n) const {
    block.values[block.offset(points[n])] += kt * sites[n].potential;
  }
};

// FillMedium writes the dielectric or the ions' charge density on a map's grid.
struct FillMedium {
  PbMedium medium;
  const float* solution;
  MapBlock block;
  Sliced quantity;
  Salt salt;  // with no ions, for the linear equation
  float dielectric, ionic_strength;

  MOLVOLT_HOST_DEVICE void operator()(const Node& point) const {
    const Node node = block.nearest_node(point);
    float& value = block.values[block.offset(point)];
    const float access = static_cast<float>(medium.access[medium.grid.offset(node)]) / kFullAccess;
    if (quantity == Sliced::dielectric) {
      value = dielectric * medium.dielectric_at(node);
    } else if (access == 0) {
      value = 0;
    } else {
      const float u = block.interpolate(medium.grid, solution, point);
      value = -2 * ionic_strength * access * (salt.count > 0 ? salt.response(u) : u);
    }
  }
};

// A PbSample is the unknown at a point. Its value is NaN if the grid has no node near by on that side of the surface.
struct PbSample {
  float value;
  Vec3f gradient;
  int is_inside;  // a bool would leave bytes unwritten, which are then copied
};

// SampleSolution reads the unknown at points within the grid, from the 4 × 4 × 4 nodes around each. If the surface
// passes between those, it fits a quadratic to the nodes on the point's own side.
struct SampleSolution {
  PbMedium medium;
  ExcludedSurface surface;
  const float* solution;
  const Vec3f* points;
  bool are_atoms;  // and so known to be inside
  PbSample* samples;

  MOLVOLT_HOST_DEVICE void operator()(Index n) const {
    const Vec3f point = points[n];
    const PbGrid& grid = medium.grid;
    const CubicWeights x(grid.axes.x, point.x), y(grid.axes.y, point.y), z(grid.axes.z, point.z);
    const Node first{x.first, y.first, z.first};
    PbSample sample{};
    int inside = 0, inside_corners = 0;
    for (int tap = 0; tap < 64; ++tap) {
      const int i = tap / 16, j = tap / 4 % 4, k = tap % 4;
      const Index at = grid.offset(first + Node{i, j, k});
      const float u = solution[at];
      sample.value += u * x.weights[i] * y.weights[j] * z.weights[k];
      sample.gradient += Vec3f{x.slopes[i] * y.weights[j] * z.weights[k], x.weights[i] * y.slopes[j] * z.weights[k],
                               x.weights[i] * y.weights[j] * z.slopes[k]} *
                         u;
      if (!medium.is_inside(at)) continue;
      ++inside;
      if (i % 3 != 0 && j % 3 != 0 && k % 3 != 0) ++inside_corners;
    }
    sample.is_inside =
        are_atoms || inside_corners == 8 || surface.contains(point);  // the surface knows no filled cavity
    samples[n] = inside == (sample.is_inside ? 64 : 0) ? sample : fit(point, first, sample.is_inside != 0);
  }

 private:
  static constexpr int kTerms = 10;

  // Weighted least squares. A little damping of the higher terms settles them where the nodes are too few.
  MOLVOLT_HOST_DEVICE PbSample fit(const Vec3f& point, const Node& first, bool is_inside) const {
    const PbGrid& grid = medium.grid;
    const Vec3f unit = grid.widths(first + Node{1, 1, 1});
    double normal[kTerms][kTerms + 1]{};  // the upper triangle, and the right side
    for (int tap = 0; tap < 64; ++tap) {
      const Node node = first + Node{tap / 16, tap / 4 % 4, tap % 4};
      if (medium.is_inside(grid.offset(node)) != is_inside) continue;
      const Vec3f offset = grid.point(node) - point;
      const Vec3d d{offset.x / unit.x, offset.y / unit.y, offset.z / unit.z};
      const double terms[kTerms + 1]{1,
                                     d.x,
                                     d.y,
                                     d.z,
                                     d.x * d.x,
                                     d.y * d.y,
                                     d.z * d.z,
                                     d.x * d.y,
                                     d.x * d.z,
                                     d.y * d.z,
                                     solution[grid.offset(node)]};
      const double spread = 0.5 + dot(d, d), weight = 1 / (spread * spread * spread * spread);
      MOLVOLT_UNROLL
      for (int row = 0; row < kTerms; ++row) {
        MOLVOLT_UNROLL
        for (int column = row; column <= kTerms; ++column) normal[row][column] += weight * terms[row] * terms[column];
      }
    }
    if (normal[0][0] == 0) return {NAN, {}, is_inside};

    for (int row = 1; row < kTerms; ++row) normal[row][row] += normal[0][0] * (row < 4 ? 1e-5 : 1e-4);
    for (int pivot = 0; pivot < kTerms; ++pivot)
      for (int row = pivot + 1; row < kTerms; ++row)
        for (int column = row; column <= kTerms; ++column)
          normal[row][column] -= normal[pivot][row] / normal[pivot][pivot] * normal[pivot][column];
    double fitted[kTerms];
    for (int row = kTerms - 1; row >= 0; --row) {
      fitted[row] = normal[row][kTerms];
      for (int column = row + 1; column < kTerms; ++column) fitted[row] -= normal[row][column] * fitted[column];
      fitted[row] /= normal[row][row];
    }
    return {static_cast<float>(fitted[0]),
            Vec3d{fitted[1] / unit.x, fitted[2] / unit.y, fitted[3] / unit.z}.as<float>(), is_inside};
  }
};

// ListFarSources gives charges that make the solution everywhere outside a box of nodes, in a uniform salt solution.
// This is Green's identity on the grid: each edge that leaves the box carries a charge at either end.
struct ListFarSources {
  PbGrid grid;
  PbLevel level;
  const float* solution;
  Node low, high;
  int axis;              // that the edges lie along
  PointCharge* sources;  // four for each item, which is a line of nodes through the box

  MOLVOLT_HOST_DEVICE Index items() const { return Index{extent((axis + 1) % 3)} * extent((axis + 2) % 3); }

  MOLVOLT_HOST_DEVICE void operator()(Index item) const {
    Node lower = low;
    lower[(axis + 1) % 3] += static_cast<int>(item % extent((axis + 1) % 3));
    lower[(axis + 2) % 3] += static_cast<int>(item / extent((axis + 1) % 3));
    for (Index side = 0; side < 2; ++side) {
      lower[axis] = side == 0 ? low[axis] - 1 : high[axis];
      Node upper = lower;
      ++upper[axis];
      const float conductance = unpacked(level.conductances[axis][grid.offset(lower)]) * (side == 0 ? -1.0F : 1.0F);
      const Vec3f from = grid.point(lower), to = grid.point(upper);
      sources[4 * item + 2 * side] = {from.x, from.y, from.z, -conductance * solution[grid.offset(upper)]};
      sources[4 * item + 2 * side + 1] = {to.x, to.y, to.z, conductance * solution[grid.offset(lower)]};
    }
  }

 private:
  MOLVOLT_HOST_DEVICE int extent(int along) const { return high[along] - low[along] + 1; }
};

// FindStrongestInSalt finds the largest |u| in the cells that are mostly open to ions, as the bits of a float.
struct FindStrongestInSalt {
  PbMedium medium;
  const float* solution;
  unsigned* strongest;

  MOLVOLT_HOST_DEVICE void operator()(const Node& node) const {
    const Index at = medium.grid.offset(node);
    if (medium.access[at] > kFullAccess / 2) atomic_max(*strongest, bits_of(std::fabs(solution[at])));
  }
};

// SumExcessEnergy integrates Salt::excess_energy over each row of nodes.
struct SumExcessEnergy {
  PbMedium medium;
  Salt salt;
  const float* solution;
  double* sums;

  MOLVOLT_HOST_DEVICE void operator()(Index row) const {
    const Vec3<int>& shape = medium.grid.shape;
    double sum = 0;
    for (Node node{static_cast<int>(row / shape.y), static_cast<int>(row % shape.y), 0}; node.z < shape.z; ++node.z)
      if (const float volume = medium.salt_volume(node); volume > 0)
        sum += volume * salt.excess_energy(solution[medium.grid.offset(node)]);
    sums[row] = sum;
  }
};

}  // namespace molvolt
