#include "compute/device/cpu_device.hpp"

#include <fmt/format.h>

#include <cstring>

#include "compute/core/progress.hpp"
#include "compute/cpu/apply.hpp"
#include "compute/cpu/fft.hpp"
#include "compute/cpu/levels.hpp"
#include "compute/cpu/mesher.hpp"
#include "compute/cpu/pb_kernels.hpp"
#include "compute/cpu/stepper.hpp"
#include "compute/cpu/sum.hpp"
#include "compute/platform/host.hpp"

namespace molvolt {

CpuDevice::CpuDevice(int threads) : pool_(threads) {
  const auto add = [&](Index saturating_points, std::function<void(const SumJob&, const LaunchSettings&)> sum,
                       KernelVariant row) {
    row.backend = Backend::cpu;
    row.saturating_points = saturating_points;
    row.run = [this, sum = std::move(sum)](const SumJob& job, const LaunchSettings& launch) {
      return timed([&] { sum(job, launch); });
    };
    kernels_.push_back(std::move(row));
  };
  const auto add_simd = [&](cpu::Partition partition, KernelVariant row) {
    row.tunables = {
        block_size_of({1, 2, 4, 8, 16, 64, 256, 1024}, "Rows of the grid in a task."),
        tile_atoms_of({2, 8, 32, 128, 256, 512, 1024, 4096},
                      "Atoms that a thread keeps in its cache while it sweeps its rows."),
        points_per_thread_of(
            {1, 2, 4, 8, 16},
            "Points that each SIMD lane sums at once. They share each atom's load and its distance along z.")};
    row.defaults = {
        .block_size = 16, .tile_atoms = 128, .points_per_thread = cpu::instruction_set() == "AVX-512" ? 16 : 8};
    add(
        Index{8192} * (partition == cpu::Partition::none ? 1 : pool_.threads()),
        [this, partition](const SumJob& job, const LaunchSettings& launch) {
          cpu::sum_simd(pool_, partition, job, launch);
        },
        std::move(row));
  };
  add(256, [](const SumJob& job, const LaunchSettings&) { cpu::sum_scalar(job); },
      {.name = "scalar", .explanation = "The textbook loop: one core, one point and one atom at a time."});
  add_simd(cpu::Partition::none,
           {.name = "one-core",
            .explanation = "Still one core, but each instruction works on a SIMD register full of points."});
  add_simd(cpu::Partition::block,
           {.name = "block", .explanation = "All cores: each thread gets one run of neighbouring rows."});
  add_simd(cpu::Partition::cyclic,
           {.name = "cyclic",
            .explanation = "The rows are dealt out like cards, so every thread gets some of each region."});
  add_simd(cpu::Partition::dynamic,
           {.name = "simd",
            .explanation =
                "A dynamic partition: whichever thread is free takes the next rows, so a slow one holds nobody up.",
            .is_fastest = true});
  add(Index{8192} * pool_.threads(),
      [this](const SumJob& job, const LaunchSettings&) { cpu::sum_reference(pool_, job); },
      {.name = "reference",
       .explanation = "A step aside: one point at a time in float64, on all cores. Errors are measured against it."});
}

std::string CpuDevice::resources() const {
  return fmt::format("{} thread{}, {}", pool_.threads(), pool_.threads() == 1 ? "" : "s", cpu::instruction_set());
}

std::string CpuDevice::name() const { return fmt::format("{} ({})", processor_name(), resources()); }

Index CpuDevice::free_bytes() const { return available_memory(); }

DeviceMemory CpuDevice::allocate(Index bytes) {
  return {::operator new(bytes), [](void* memory) { ::operator delete(memory); }};
}

void CpuDevice::copy(void* to, const void* from, Index bytes) {
  if (bytes > 0) std::memcpy(to, from, bytes);
}

double CpuDevice::timed(const std::function<void()>& work) {
  const Stopwatch watch;
  work();
  return watch.seconds();
}

void CpuDevice::probe(const ProbeJob& job) { cpu::probe(pool_, job); }

void CpuDevice::apply(const DeviceOp& op, Index items) { cpu::apply(pool_, op, items); }

std::unique_ptr<LevelKernels> CpuDevice::make_level_kernels() { return cpu::make_level_kernels(pool_); }

std::unique_ptr<PbKernels> CpuDevice::make_pb_kernels() { return cpu::make_pb_kernels(pool_); }

std::unique_ptr<Mesher> CpuDevice::make_mesher() { return cpu::make_mesher(pool_); }

std::unique_ptr<Fft> CpuDevice::make_fft(const Vec3<int>& shape) { return cpu::make_fft(pool_, shape); }

std::unique_ptr<Stepper> CpuDevice::make_stepper(const System& system) {
  return cpu::make_stepper(pool_, system, cpu::Precision::float32);
}

}  // namespace molvolt
