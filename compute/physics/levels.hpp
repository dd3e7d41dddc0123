// The data of multilevel summation, and the geometry that its CPU and CUDA kernels share. splitting.hpp has the method.
#pragma once

#include "compute/core/sum_job.hpp"
#include "compute/physics/b_spline.hpp"
#include "compute/physics/formulas.hpp"

namespace molvolt {

constexpr int kLevelOrder = 8;  // of the B-splines

// A LatticeBox is a box of a lattice whose point n lies at n times its spacing. Values are stored with z fastest.
struct LatticeBox {
  Vec3<int> low, shape;

  MOLVOLT_HOST_DEVICE Index points() const { return Index{shape.x} * shape.y * shape.z; }
  MOLVOLT_HOST_DEVICE Index offset(int i, int j, int k) const {
    return (Index{i - low.x} * shape.y + (j - low.y)) * shape.z + (k - low.z);
  }
};

// Shares are the lattice points that a position is shared among along one axis, and their B-spline weights.
struct SplineWeights {
  int first;
  float weight[kLevelOrder];

  MOLVOLT_HOST_DEVICE static int first_for(double place, double spacing) {
    return static_cast<int>(std::floor(place * (1 / spacing))) - (kLevelOrder / 2 - 1);
  }
  MOLVOLT_HOST_DEVICE SplineWeights(double place, double spacing) : first(first_for(place, spacing)) {
    const auto below = first + kLevelOrder / 2 - 1;
    b_spline<kLevelOrder>(static_cast<float>(place * (1 / spacing) - below), weight);
  }
};

MOLVOLT_HOST_DEVICE bool is_charged(const PointCharge& atom) { return std::fabs(atom.charge) >= kLeastCharge; }

// ChargeCells are point charges sorted into cubic cells, with z fastest. Atoms with no charge are in no cell.
struct ChargeCells {
  Vec3<int> shape;
  Vec3f origin;
  float cells_per_length;
  const PointCharge* charges = nullptr;
  const int* starts = nullptr;  // each cell's first charge, and then their count

  MOLVOLT_HOST_DEVICE int count() const { return shape.x * shape.y * shape.z; }
  // The cell along an axis: -1 before the first, and the number of cells past the last.
  MOLVOLT_HOST_DEVICE int place_along(int axis, float coordinate) const {
    const float place = (coordinate - origin[axis]) * cells_per_length;
    return place < 0 ? -1 : place < static_cast<float>(shape[axis]) ? static_cast<int>(place) : shape[axis];
  }
  MOLVOLT_HOST_DEVICE int cell_of(const PointCharge& atom) const {
    if (!is_charged(atom)) return count();
    return (place_along(0, atom.x) * shape.y + place_along(1, atom.y)) * shape.z + place_along(2, atom.z);
  }

  // Calls visit(begin, end) for runs of charges that hold all those in a box.
  template <class Visit>
  MOLVOLT_HOST_DEVICE void for_runs(const Vec3f& low, const Vec3f& high, Visit visit) const {
    Vec3<int> first;
    Vec3<int> end;
    MOLVOLT_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const int from = place_along(axis, low[axis]);
      const int to = place_along(axis, high[axis]);
      first[axis] = from < 0 ? 0 : from;
      end[axis] = to < shape[axis] ? to + 1 : to;
    }
    if (first.z >= end.z) return;
    for (int i = first.x; i < end.x; ++i) {
      for (int j = first.y; j < end.y; ++j) {
        const int* column = starts + (Index{i} * shape.y + j) * shape.z;
        visit(column[first.z], column[end.z]);
      }
    }
  }
};

// A NearJob adds to a map what the charges within the cutoff give beyond the lattices' part.
struct NearJob {
  ChargeCells cells;
  NearSeries series;
  Grid grid;
  float* values;

  MOLVOLT_HOST_DEVICE Vec3<Index> tiles(const Vec3<int>& size) const {
    return {ceil_div(grid.shape.x, size.x), ceil_div(grid.shape.y, size.y), ceil_div(grid.shape.z, size.z)};
  }
};

// A NearTile is a box of grid points that is summed together. It measures lengths in cutoffs from its middle.
class NearTile {
 public:
  MOLVOLT_HOST_DEVICE NearTile(const NearJob& job, const Vec3<int>& size, Index number)
      : job_(job), scale_(1 / job.series.cutoff) {
    const Vec3<Index> tiles = job.tiles(size);
    corner = {number / tiles.z / tiles.y * size.x, number / tiles.z % tiles.y * size.y, number % tiles.z * size.z};
    const Vec3d start = job.grid.point(corner.x, corner.y, corner.z);
    MOLVOLT_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const Index left = job.grid.shape[axis] - corner[axis];
      shape[axis] = left < size[axis] ? static_cast<int>(left) : size[axis];
      const double half = 0.5 * (shape[axis] - 1) * job.grid.spacing[axis];
      middle_[axis] = static_cast<float>(start[axis] + half);
      half_[axis] = static_cast<float>(half) * scale_;
      first_[axis] = static_cast<float>(start[axis] - middle_[axis]) * scale_;
      step_[axis] = static_cast<float>(job.grid.spacing[axis]) * scale_;
    }
  }

  MOLVOLT_HOST_DEVICE float place(int axis, int n) const { return first_[axis] + static_cast<float>(n) * step_[axis]; }
  MOLVOLT_HOST_DEVICE float softening() const { return static_cast<float>(kSoftening) * scale_ * scale_; }
  MOLVOLT_HOST_DEVICE PointCharge seen(const PointCharge& atom) const {
    return {(atom.x - middle_.x) * scale_, (atom.y - middle_.y) * scale_, (atom.z - middle_.z) * scale_, atom.charge};
  }
  MOLVOLT_HOST_DEVICE bool is_reached_by(const PointCharge& seen_atom) const {
    // Twice the distance outside, with no branch.
    const auto outside = [](float at, float half) { return std::fabs(at) - half + std::fabs(std::fabs(at) - half); };
    const Vec3f d{outside(seen_atom.x, half_.x), outside(seen_atom.y, half_.y), outside(seen_atom.z, half_.z)};
    return dot(d, d) < 4;
  }

  template <class Visit>
  MOLVOLT_HOST_DEVICE void for_runs(Visit visit) const {
    const Vec3f reach = (half_ + Vec3f{1, 1, 1}) * job_.series.cutoff;
    job_.cells.for_runs(middle_ - reach, middle_ + reach, visit);
  }

  MOLVOLT_HOST_DEVICE void add(int i, int j, int k, float sum) const {
    if (i < shape.x && j < shape.y && k < shape.z)
      job_.values[job_.grid.offset(corner.x + i, corner.y + j, corner.z + k)] += job_.series.scale * sum;
  }

  Vec3<Index> corner;
  Vec3<int> shape;  // less than the size at the grid's far sides

 private:
  const NearJob& job_;
  float scale_;
  Vec3f middle_, half_, first_, step_;
};

// LevelKernels are the parts of multilevel summation that each device does in its own way. A call may return while its
// work is still queued.
class LevelKernels {
 public:
  virtual ~LevelKernels() = default;
  // Fills in the cells' pointers, which hold until the next call. The order within a cell is the charges' own.
  virtual void sort(const PointCharge* charges, Index count, ChargeCells& cells) = 0;
  // Shares the charges last sorted among the points of a box that holds them; a CPU's may be only some planes of
  // that. Their absolute values add up to `total`.
  virtual void spread(const LatticeBox& box, double spacing, double total, float* values) = 0;
  virtual void add_near(const NearJob& job) = 0;
};

}  // namespace molvolt
