#pragma once

#include <optional>
#include <span>
#include <vector>

#include "compute/engine/device.hpp"
#include "compute/model/progress.hpp"
#include "compute/model/structure.hpp"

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
  Potential potential;
  KernelChoice kernel;
  bool operator==(const SumTask&) const = default;
};

// Turns charges into a map by the direct sum. Both stay in the device's memory; a kernel that works in the host's is
// brought its job.
class DirectSum {
 public:
  DirectSum(Device& device, std::span<const PointCharge> charges);

  // The sum functions return the seconds that the kernels took on the device's clock.
  double sum_at_once(const SumTask& task);
  // Asks `progress` after each piece of about `piece_seconds`; gives nothing if it says to stop.
  std::optional<double> sum_in_pieces(const SumTask& task, double piece_seconds, const Progress& progress);

  // When each of the first `most` blocks or threads ran, for the first batch of atoms.
  std::vector<WorkSpan> trace(const SumTask& task, Index most);
  // Sums these planes of the grid alone.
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
  double run(const KernelChoice& kernel, std::span<const SumJob> jobs);
  double run_through_host(const KernelChoice& kernel, SumJob job);

  Device& device_;
  Index charge_count_, capacity_ = 0;
  Index summed_ = 0;  // the charges after so many are zero, as those of a solvent that is left out
  DeviceMemory charges_, values_;
  Grid grid_{};
};

// The structure with one frame, and its atoms at these places from `centre`.
Structure posed(Structure structure, std::span<const PointCharge> atoms, const Vec3d& centre,
                const std::optional<Cell>& cell = std::nullopt);

}  // namespace molvolt
