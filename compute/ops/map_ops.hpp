// Arithmetic on whole maps.
#pragma once

#include "compute/ops/map_view.hpp"
#include "compute/ops/sphere_cells.hpp"

namespace molvolt {

struct Fill {
  float* values;
  float value;
  MOLVOLT_HOST_DEVICE void operator()(Index at) const { values[at] = value; }
};

struct Subtract {
  const float *from, *less;
  float* difference;
  MOLVOLT_HOST_DEVICE void operator()(Index at) const { difference[at] = from[at] - less[at]; }
};

struct Scale {
  const float* from;
  float* to;
  double factor;
  MOLVOLT_HOST_DEVICE void operator()(Index at) const { to[at] = static_cast<float>(from[at] * factor); }
};

// Roughen gives each point of a coarser grid the mean of a cube of the map's points. They are clamped first, or one
// beside an atom would outweigh the rest.
struct Roughen {
  MapView map;
  Index stride;
  float least, most;
  float* values;

  MOLVOLT_HOST_DEVICE Grid grid() const {
    const Grid& fine = map.grid;
    return {{fine.shape.x / stride, fine.shape.y / stride, fine.shape.z / stride},
            fine.origin + fine.spacing * (static_cast<double>(stride - 1) / 2),
            fine.spacing * static_cast<double>(stride)};
  }

  MOLVOLT_HOST_DEVICE void operator()(Index n) const {
    const Vec3<Index> thin = grid().shape;
    const float* corner = map.values + stride * map.grid.offset(n / thin.z / thin.y, n / thin.z % thin.y, n % thin.z);
    float sum = 0;
    for (Index row = 0; row < stride * stride; ++row) {
      const float* line = corner + map.grid.offset(row / stride, row % stride, 0);
      for (Index k = 0; k < stride; ++k) sum += line[k] < least ? least : line[k] > most ? most : line[k];
    }
    values[n] = sum / static_cast<float>(stride * stride * stride);
  }
};

struct Moments {
  double mean, squares;  // squares is Σ (v - mean)²
};

// The moments of two sets of values together: Chan, Golub and LeVeque (1979).
MOLVOLT_HOST_DEVICE Moments merged(const Moments& a, double count_a, const Moments& b, double count_b) {
  const double step = b.mean - a.mean;
  const double share = count_b / (count_a + count_b);
  return {a.mean + step * share, a.squares + b.squares + step * step * count_a * share};
}

// Accumulate adds one more map to the moments at each grid point.
struct Accumulate {
  const float* values;
  double count;  // of the maps, including this one
  Moments* moments;

  MOLVOLT_HOST_DEVICE void operator()(Index at) const {
    moments[at] = merged(count > 1 ? moments[at] : Moments{}, count - 1, {values[at], 0}, 1);
  }
};

// Summarise turns the moments at each grid point into a mean or a standard deviation.
struct Summarise {
  const Moments* moments;
  double count;
  bool deviation;  // in place of the mean
  float* values;

  MOLVOLT_HOST_DEVICE void operator()(Index at) const {
    values[at] = static_cast<float>(deviation ? std::sqrt(moments[at].squares / count) : moments[at].mean);
  }
};

// Scatter reads a map at scattered points, one for each sample. The stride is a prime, so the samples fall in no
// pattern with the grid's rows.
struct Scatter {
  const float* values;
  Index points;
  float* samples;
  MOLVOLT_HOST_DEVICE void operator()(Index n) const { samples[n] = values[n * 2'654'435'761 % points]; }
};

// SampleSkin reads two maps at each point of a coarser grid. The first value of a pair is NaN unless the point lies
// within `thickness` under the spheres' surface.
struct SampleSkin {
  const float *first, *second;
  Grid grid;
  Index stride;
  SphereCells cells;
  float thickness;
  float* pairs;

  MOLVOLT_HOST_DEVICE Vec3<Index> shape() const {
    return {ceil_div(grid.shape.x, stride), ceil_div(grid.shape.y, stride), ceil_div(grid.shape.z, stride)};
  }

  MOLVOLT_HOST_DEVICE void operator()(Index n) const {
    const Vec3<Index> thin = shape();
    const Index at = stride * grid.offset(n / thin.z / thin.y, n / thin.z % thin.y, n % thin.z);
    const SphereCells::Depth found = cells.deepest(grid.point(at).as<float>(), 0, thickness);
    pairs[2 * n] = found.sphere >= 0 && found.depth < thickness ? first[at] : NAN;
    pairs[2 * n + 1] = second[at];
  }
};

}  // namespace molvolt
