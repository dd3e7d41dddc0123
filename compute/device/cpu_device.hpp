#pragma once

#include <vector>

#include "compute/cpu/thread_pool.hpp"
#include "compute/device/device.hpp"

namespace molvolt {

// A CpuDevice computes on a pool of threads, in the host's memory.
class CpuDevice : public Device {
 public:
  explicit CpuDevice(int threads);  // 0 for all cores

  cpu::ThreadPool& pool() { return pool_; }
  std::string resources() const;  // as "16 threads, AVX-512"

  Backend backend() const override { return Backend::cpu; }
  std::string name() const override;
  Index free_bytes() const override;

  std::optional<double> measure_ceiling() override { return std::nullopt; }
  DeviceMemory allocate(Index bytes) override;
  void copy(void* to, const void* from, Index bytes) override;
  double timed(const std::function<void()>& work) override;
  std::span<const KernelVariant> kernels() const override { return kernels_; }
  void probe(const ProbeJob& job) override;
  void apply(const DeviceOp& op, Index items) override;
  std::unique_ptr<LevelKernels> make_level_kernels() override;
  std::unique_ptr<PbKernels> make_pb_kernels() override;
  std::unique_ptr<Mesher> make_mesher() override;
  std::unique_ptr<Stepper> make_stepper(const System& system) override;
  std::unique_ptr<Fft> make_fft(const Vec3<int>& shape) override;

 private:
  cpu::ThreadPool pool_;
  std::vector<KernelVariant> kernels_;
};

}  // namespace molvolt
