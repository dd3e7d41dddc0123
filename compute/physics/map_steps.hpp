// Arithmetic on whole maps.
#pragma once

#include "compute/physics/map_view.hpp"
#include "compute/physics/sphere_cells.hpp"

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

struct Moments {
  double mean, squares;  // the second is Σ (v - mean)²
};

// Welford (1962).
struct Accumulate {
  const float* values;
  double count;  // with these
  Moments* moments;

  MOLVOLT_HOST_DEVICE void operator()(Index at) const {
    const Moments before = count > 1 ? moments[at] : Moments{};
    const double step = values[at] - before.mean;
    const double mean = before.mean + step / count;
    moments[at] = {mean, before.squares + step * (values[at] - mean)};
  }
};

struct Summarise {
  const Moments* moments;
  double count;
  bool deviation;  // in place of the mean
  float* values;

  MOLVOLT_HOST_DEVICE void operator()(Index at) const {
    values[at] = static_cast<float>(deviation ? std::sqrt(moments[at].squares / count) : moments[at].mean);
  }
};

// For each sample. The stride is a prime, so the samples fall in no pattern with the grid's rows.
struct Scatter {
  const float* values;
  Index points;
  float* samples;
  MOLVOLT_HOST_DEVICE void operator()(Index n) const { samples[n] = values[n * 2'654'435'761 % points]; }
};

// For each point of a thinner grid: both maps' values if it lies within `thickness` under the spheres, and else NaN.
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
