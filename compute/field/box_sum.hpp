#pragma once

#include "compute/device/device_array.hpp"
#include "compute/field/summation.hpp"

namespace molvolt {

// Turns the charges of a periodic box, with all their images, into a map by Fourier transform. Each charge is a
// Gaussian cloud, as in VMD's PMEPot (Aksimentiev and Schulten, Biophys. J. 88:3745, 2005).
class BoxSum {
 public:
  explicit BoxSum(Device& device)
      : device_(device), moduli_(device), spread_(device), values_(device), waves_(device) {}

  // In place of the direct sum's map, from its charges.
  void sum(Summation& into, const Cell& cell, const SumTask& task);

 private:
  Device& device_;
  Vec3<int> shape_;
  std::unique_ptr<Fft> fft_;
  DeviceArray<float> moduli_;
  DeviceArray<int> spread_;
  DeviceArray<float> values_;
  DeviceArray<Wave<float>> waves_;
};

constexpr double kCloudWidth = 1;  // Å; the standard deviation along each axis

}  // namespace molvolt
