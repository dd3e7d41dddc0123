#pragma once

#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include "compute/core/sharing.hpp"
#include "compute/field/level_plan.hpp"
#include "compute/field/separable_operator.hpp"

namespace molvolt {

// A MultilevelSum does multilevel summation on one device (physics/splitting.hpp has the method). Charges go up through
// the levels once; the potential then comes down for any part of the grid, at a cost that follows that part's size.
// Pointers are in the device's memory, and a call may return while its work is still queued.
class MultilevelSum {
 public:
  explicit MultilevelSum(Device& device);

  ChargeBounds bounds_of(const PointCharge* charges, Index count);

  // Takes the charges up through the levels, for any later sum within this grid. Only CPUs can share that.
  void take(const PointCharge* charges, Index count, const Grid& grid, const PairPotential& potential, int grade,
            const Sharing& sharing = {});
  void sum(const Grid& part, float* values);
  void sum_at(const Targets& targets, Index count);  // which must lie within the grid

 private:
  struct Level {
    LatticeBox box;
    float* values;
  };

  std::vector<Level> stack_on(const LatticeBox& finest, DeviceArray<float>& memory) const;
  // Has `fill` compute this process's planes of a level, and then gets those of the others.
  static void fill_together(const Level& level, const Sharing& sharing, const std::function<void(const Level&)>& fill);
  void restrict_charges(const Level& from, const Level& to);
  Level bring_down(const Box& box);
  void convolve(int level, const Level& to);

  Device& device_;
  std::unique_ptr<LevelKernels> kernels_;
  SeparableOperator separable_;
  DeviceArray<ChargeBounds> bounds_;
  DeviceArray<float> charge_memory_, potential_memory_;

  std::optional<Splitting> splitting_;
  std::tuple<PairPotential, int, double> split_for_;
  double spacing_ = 0;
  int level_count_ = 0;
  Box whole_;
  ChargeCells cells_{};
  std::vector<Level> charges_;  // empty if all are zero
};

}  // namespace molvolt
