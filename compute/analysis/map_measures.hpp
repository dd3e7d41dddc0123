#pragma once

#include <cmath>

#include "compute/analysis/measures.hpp"
#include "compute/analysis/sphere_sorter.hpp"
#include "compute/ops/map_ops.hpp"

// Figures of whole maps that lie in a device's memory.
namespace molvolt {

// The skin in which two maps are compared, as PIPSA has it (Blomberg et al., Proteins 37:379, 1999).
constexpr double kSkinFrom = 3, kSkinTo = 7;  // Å from the van der Waals surface

// SimilaritySums add up two potentials over the same points.
struct SimilaritySums {
  double aa = 0, bb = 0, ab = 0;
  Index points = 0;

  void add(double a, double b) {
    aa += a * a;
    bb += b * b;
    ab += a * b;
    ++points;
  }
  double hodgkin() const { return aa + bb > 0 ? 2 * ab / (aa + bb) : NAN; }
};

// A MapSampler measures whole maps from a sample of their points.
class MapSampler {
 public:
  explicit MapSampler(Device& device) : device_(device), sorter_(device), samples_(device) {}

  Histogram histogram(const MapView& map);  // of a sample of the points, if they are many
  // The spheres reach to the skin's outside. Nothing if no point is in the skin, or a map is zero there.
  std::optional<Similarity> similarity(const MapView& first, const float* second, std::span<const AtomSphere> spheres);

 private:
  Device& device_;
  SphereSorter sorter_;
  DeviceArray<float> samples_;
};

// An Averager accumulates the mean and the standard deviation of maps on one grid. The deviation is that of those maps,
// with a divisor of n.
class Averager {
 public:
  explicit Averager(Device& device) : device_(device), moments_(device) {}

  void restart() { count_ = 0; }
  void add(const MapView& map);
  Index count() const { return count_; }
  const DeviceArray<Moments>& moments() const { return moments_; }
  void set(std::span<const Moments> moments, Index count) {
    moments_.upload(moments);
    count_ = count;
  }
  void write(Statistic statistic, DeviceArray<float>& values) const;

 private:
  Device& device_;
  DeviceArray<Moments> moments_;
  Index count_ = 0;
};

}  // namespace molvolt
