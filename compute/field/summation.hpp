#pragma once

#include <memory>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "compute/core/method.hpp"
#include "compute/core/progress.hpp"
#include "compute/core/structure.hpp"
#include "compute/device/device.hpp"

namespace molvolt {

// The structure's atoms at these positions, measured from a point or from their centre.
std::vector<PointCharge> charges_from(const Vec3d& centre, const Structure& structure,
                                      std::span<const Vec3d> positions);
inline std::vector<PointCharge> centred_charges(const Structure& structure, std::span<const Vec3d> positions) {
  return charges_from(centre_of(structure, positions), structure, positions);
}
inline std::vector<PointCharge> centred_charges(const Structure& structure) {
  return centred_charges(structure, structure.positions);
}

// What to compute from a set of charges, and how.
struct SumTask {
  Grid grid;  // in the charges' frame
  PairPotential potential;
  KernelChoice kernel;  // of the direct sum
  MethodSettings method;
  bool operator==(const SumTask&) const = default;
};

// One of multilevel summation's grades (physics/splitting.hpp), the roughest first; or, past the finest, the direct
// sum.
struct SumPlan {
  static constexpr int kDirect = 4;
  int grade = kDirect;

  Method method() const { return grade == kDirect ? Method::direct : Method::multilevel; }
};

// Slabs that start at multiples of this give the same bits as the whole grid.
constexpr Index kSlabPlanes = 8;

class MultilevelSum;

// Turns charges into a map, by the direct or the multilevel sum. Both stay in the device's memory; a kernel that works
// in the host's is brought its job.
class Summation {
 public:
  Summation(Device& device, std::span<const PointCharge> charges);
  ~Summation();

  // The sum functions return the seconds that the work took on the device's clock. The first multilevel map of a task
  // is held against float64, and made again more finely until it meets the accuracy; that check is not counted.
  double sum_at_once(const SumTask& task);
  // Asks `progress` after each piece of about `piece_seconds`; gives nothing if it says to stop.
  std::optional<double> sum_in_pieces(const SumTask& task, double piece_seconds, const Progress& progress);
  // Has the method chosen and checked on the present charges, with no more work than that takes.
  const MethodUsed& settle(const SumTask& task);
  const MethodUsed& method_used() const { return used_; }  // by those three
  SumPlan plan() const { return plan_; }

  // What to try first, or after `failed` has missed the accuracy.
  SumPlan plan_for(const SumTask& task, std::optional<SumPlan> failed = std::nullopt);
  // With no check. The grid's planes go to `values`, in the device's memory.
  double sum_slab(const SumTask& task, SumPlan plan, Index first, Index count, float* values);

  // When each of the first `most` blocks or threads ran, for the first batch of atoms.
  std::vector<WorkSpan> trace(const SumTask& task, Index most);
  // Sums these planes of the grid alone, directly.
  double sum_planes(const SumTask& task, Index first, Index count);

  void spoil_values();                                        // so that a kernel cannot pass on what another wrote
  void upload_charges(std::span<const PointCharge> charges);  // as many as before
  void upload_values(const Grid& grid, std::span<const float> values);  // in place of a sum
  float* make_room(const Grid& grid);                                   // likewise, for the device to fill

  PointCharge* charges() const { return static_cast<PointCharge*>(charges_.get()); }
  Index charge_count() const { return charge_count_; }
  const float* values() const { return static_cast<const float*>(values_.get()); }
  const Grid& grid() const { return grid_; }  // of the last sum

  std::vector<PointCharge> download_charges() const;
  std::vector<float> download_values() const;

 private:
  Index batch_count() const;
  SumJob job_for(const SumTask& task, Index batch) const;
  MultilevelSum& levels();
  std::optional<double> sum_checked(const SumTask& task, const std::function<std::optional<double>()>& sum);
  std::optional<double> sum_directly(const SumTask& task, double piece_seconds, const Progress& progress);
  std::optional<double> sum_by_levels(const SumTask& task, Index piece_points, const Progress& progress);
  double run(const KernelChoice& kernel, std::span<const SumJob> jobs);
  double run_through_host(const KernelChoice& kernel, SumJob job);

  Device& device_;
  Index charge_count_, capacity_ = 0;
  Index summed_ = 0;  // the charges after so many are zero, as those of a solvent that is left out
  DeviceMemory charges_, values_;
  Grid grid_{};

  std::unique_ptr<MultilevelSum> levels_;
  std::optional<std::tuple<Grid, PairPotential, int>> taken_;  // what the levels hold these charges for
  std::optional<SumTask> settled_;                             // that the approach is known to be good for
  SumPlan plan_;
  MethodUsed used_;
};

// The structure with one frame, and its atoms at these places from `centre`.
Structure posed(Structure structure, std::span<const PointCharge> atoms, const Vec3d& centre,
                const std::optional<Cell>& cell = std::nullopt);

}  // namespace molvolt
