#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "compute/core/dynamics.hpp"
#include "compute/core/fft.hpp"
#include "compute/core/mesh.hpp"
#include "compute/core/probe.hpp"
#include "compute/core/topology.hpp"
#include "compute/device/kernel_table.hpp"

namespace molvolt {

class Instruments;
class LevelKernels;
class PbKernels;
struct DeviceOp;

using DeviceMemory = std::unique_ptr<void, std::function<void(void*)>>;

// A Device is a processor with the memory that it computes in. Solvers, analyses and dynamics are written against this,
// and so are the same for the CPU and the GPU.
class Device {
 public:
  virtual ~Device() = default;

  virtual Backend backend() const = 0;
  virtual std::string name() const = 0;
  virtual Index free_bytes() const = 0;
  virtual void bind() {}  // a thread calls this first, if the device may not be the first GPU
  // Measures how many reciprocal square roots the device takes in a second. A CPU returns nothing.
  virtual std::optional<double> measure_ceiling() = 0;

  virtual DeviceMemory allocate(Index bytes) = 0;
  // Copies between host and device memory in any direction. Returns when it is done.
  virtual void copy(void* to, const void* from, Index bytes) = 0;
  // Runs `work`, waits for what it started, and returns the seconds on the device's own clock.
  virtual double timed(const std::function<void()>& work) = 0;

  virtual Instruments* instruments() { return nullptr; }  // a GPU has them

  virtual std::span<const KernelVariant> kernels() const = 0;  // in the order of the ladder
  const KernelVariant& fastest_kernel() const { return *std::ranges::find_if(kernels(), &KernelVariant::is_fastest); }
  // These two may return while their work is still queued.
  virtual void probe(const ProbeJob& job) = 0;
  virtual void apply(const DeviceOp& op, Index items) = 0;
  virtual std::unique_ptr<LevelKernels> make_level_kernels() = 0;
  virtual std::unique_ptr<PbKernels> make_pb_kernels() = 0;
  virtual std::unique_ptr<Mesher> make_mesher() = 0;
  virtual std::unique_ptr<Fft> make_fft(const Vec3<int>& shape) = 0;
  virtual std::unique_ptr<Stepper> make_stepper(const System& system) = 0;

  int host_threads = 1;  // that may work on the host between the device's calls
};

}  // namespace molvolt
