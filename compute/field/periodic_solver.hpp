#pragma once

#include "compute/device/device_array.hpp"
#include "compute/field/field_solver.hpp"

namespace molvolt {

// The periodic solver sums a pair law over the charges of a box and all their images, by Fourier transform. Each charge
// is a Gaussian cloud, as in VMD's PMEPot (Aksimentiev and Schulten, Biophys. J. 88:3745, 2005).
class PeriodicSolver : public FieldSolver {
 public:
  explicit PeriodicSolver(Device& device)
      : FieldSolver(device), moduli_(device), spread_(device), values_(device), waves_(device) {}

  std::optional<SolveReport> solve(const ChargeSet& charges, const FieldTask& task, DeviceMap& map,
                                   const Pacing& pacing) override;

 private:
  void solve_on_lattice(const ChargeSet& charges, const Cell& cell, const PairPotential& potential);

  Vec3<int> shape_;
  std::unique_ptr<Fft> fft_;
  DeviceArray<float> moduli_;
  DeviceArray<int> spread_;
  DeviceArray<float> values_;
  DeviceArray<Wave<float>> waves_;
};

constexpr double kCloudWidth = 1;  // Å; the standard deviation along each axis

}  // namespace molvolt
