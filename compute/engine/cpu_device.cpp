#include "compute/engine/cpu_device.hpp"

#include <fmt/format.h>

#include <cstring>

#include "compute/cpu/host.hpp"
#include "compute/cpu/mesher.hpp"
#include "compute/cpu/stepper.hpp"
#include "compute/cpu/sum.hpp"
#include "compute/model/progress.hpp"

namespace molvolt {

CpuDevice::CpuDevice(int threads) : pool_(threads) {
  kernels_ = {
      {.name = "simd",
       .explanation = "Single precision in SIMD registers, on all cores.",
       .tunables = {{"block-size",
                     "Block size",
                     "Rows of the grid that a thread takes at a time.",
                     &LaunchSettings::block_size,
                     {1, 2, 4, 8, 16, 64, 256, 1024}},
                    {"tile-atoms",
                     "Atoms per tile",
                     "Atoms that a thread keeps in its cache while it sweeps its rows.",
                     &LaunchSettings::tile_atoms,
                     {2, 8, 32, 128, 256, 512, 1024, 4096}},
                    {"points-per-thread",
                     "Points per thread",
                     "Points that each SIMD lane sums at once. They share each atom's load and its distance along z.",
                     &LaunchSettings::points_per_thread,
                     {1, 2, 4, 8}}},
       .defaults = {.block_size = 8, .tile_atoms = 256, .points_per_thread = 8},
       .launch = [this](const SumJob& job, const LaunchSettings& launch) { cpu::sum_simd(pool_, job, launch); }},
      {.name = "reference",
       .explanation = "One point at a time in float64, on all cores. Errors are measured against it.",
       .launch = [this](const SumJob& job, const LaunchSettings&) { cpu::sum_reference(pool_, job); }},
  };
}

std::string CpuDevice::resources() const {
  return fmt::format("{} thread{}, {}", pool_.threads(), pool_.threads() == 1 ? "" : "s", cpu::instruction_set());
}

std::string CpuDevice::name() const { return fmt::format("{} ({})", cpu::processor_name(), resources()); }

Index CpuDevice::free_bytes() const { return cpu::available_memory(); }

Index CpuDevice::saturating_points() const { return Index{pool_.threads()} * 8192; }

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

std::unique_ptr<Mesher> CpuDevice::make_mesher() { return cpu::make_mesher(pool_); }

std::unique_ptr<Stepper> CpuDevice::make_stepper(const Topology& topology, std::span<const Cluster> clusters,
                                                 Solvent solvent) {
  return cpu::make_stepper(pool_, topology, clusters, solvent, cpu::Precision::float32);
}

}  // namespace molvolt
