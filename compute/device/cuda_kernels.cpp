#include "compute/device/cuda_kernels.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compute/cuda/runtime.hpp"

namespace molvolt {
namespace {

constexpr double kWarp = 32, kSector = 32, kAtomBytes = sizeof(PointCharge);

cudaFuncAttributes attributes_of(const cuda::BlockNeeds& needs) {
  cudaFuncAttributes attributes{};
  MOLVOLT_CUDA(cudaFuncGetAttributes(&attributes, needs.kernel));
  return attributes;
}

std::optional<std::string> obstacle(const cudaDeviceProp& card, const cuda::BlockNeeds& needs, int block_size) {
  if (const cudaFuncAttributes kernel = attributes_of(needs); block_size > kernel.maxThreadsPerBlock) {
    return fmt::format("at {} registers a thread, the {} registers of a block are enough for only {} threads",
                       kernel.numRegs, card.regsPerBlock, kernel.maxThreadsPerBlock);
  }
  if (const auto most = static_cast<Index>(card.sharedMemPerBlockOptin); needs.shared_bytes > most)
    return fmt::format("the tile needs {} KiB of shared memory, and this card gives a block {} KiB",
                       needs.shared_bytes / 1024, most / 1024);
  return std::nullopt;
}

// After cuda_occupancy.h: each of four schedulers has its own registers, which a warp takes in units of 256.
Occupancy occupancy(const cudaDeviceProp& card, const cuda::BlockNeeds& needs, int block_size) {
  const cudaFuncAttributes kernel = attributes_of(needs);
  const Index warps = card.regsPerMultiprocessor / 4 / (ceil_div(Index{kernel.numRegs} * card.warpSize, 256) * 256) * 4;
  const Index shared = needs.shared_bytes + static_cast<Index>(kernel.sharedSizeBytes + card.reservedSharedMemPerBlock);
  return {.by_registers = static_cast<int>(warps * card.warpSize / block_size),
          .by_shared_memory = static_cast<int>(static_cast<Index>(card.sharedMemPerMultiprocessor) /
                                               (ceil_div(std::max<Index>(shared, 1), 128) * 128)),
          .by_block_size = std::min(card.maxBlocksPerMultiProcessor, card.maxThreadsPerMultiProcessor / block_size),
          .registers = kernel.numRegs,
          .most_threads = card.maxThreadsPerMultiProcessor};
}

}  // namespace

std::vector<KernelVariant> cuda_kernels(const cudaDeviceProp& card, cudaStream_t stream) {
  const Tunable block = block_size_of({32, 64, 128, 256, 512, 1024});
  const Tunable tile = tile_atoms_of({32, 64, 128, 256, 512, 1024, 2048, 4096});
  const Tunable points = points_per_thread_of({1, 2, 4, 8, 16, 32});
  const auto in_patches = [](const LaunchSettings& launch) {
    return kAtomBytes / launch.block_size / launch.points_per_thread;
  };
  const auto one_load_a_warp = [](const LaunchSettings&) { return kSector / kWarp; };

  std::vector<KernelVariant> table;
  // A kernel fills the card with `points_each` grid points for each of 512 threads on each multiprocessor.
  const auto add = [&](const cuda::SumKernel& kernel, double points_each, KernelVariant row) {
    row.backend = Backend::cuda;
    row.explanation = explanation_of_cuda_kernel(row.name);
    row.saturating_points = static_cast<Index>(card.multiProcessorCount * 512 * points_each);
    row.queue = [&, stream](const SumJob& job, const LaunchSettings& launch) {
      kernel.launch(job, launch, {stream, card.multiProcessorCount});
    };
    row.obstacle = [&](PairLaw law, const LaunchSettings& launch) {
      return obstacle(card, kernel.needs(law, launch), launch.block_size);
    };
    row.occupancy = [&](PairLaw law, const LaunchSettings& launch) {
      return occupancy(card, kernel.needs(law, launch), launch.block_size);
    };
    table.push_back(std::move(row));
  };
  add(cuda::kScatter, 0.125,
      {.name = "scatter",
       .tunables = {block},
       .defaults = {.block_size = 128},
       .bytes_per_evaluation = [](const LaunchSettings&) { return 2.0 * sizeof(float); }});
  add(cuda::kStrided, 0.5,
      {.name = "strided",
       .tunables = {block},
       .defaults = {.block_size = 256},
       .bytes_per_evaluation = [](const LaunchSettings&) { return kSector; }});
  add(cuda::kCoalesced, 1,
      {.name = "coalesced",
       .tunables = {block},
       .defaults = {.block_size = 256},
       .bytes_per_evaluation = [](const LaunchSettings&) { return kAtomBytes; }});
  add(cuda::kGather, 8,
      {.name = "gather",
       .tunables = {block},
       .defaults = {.block_size = 256},
       .bytes_per_evaluation = one_load_a_warp});
  add(cuda::kTiled, 8,
      {.name = "tiled",
       .tunables = {block, tile},
       .defaults = {.block_size = 256, .tile_atoms = 256},
       .bytes_per_evaluation = [](const LaunchSettings& launch) { return kAtomBytes / launch.block_size; }});
  add(cuda::kConstant, 16,
      {.name = "constant",
       .tunables = {block},
       .defaults = {.block_size = 256},
       .bytes_per_evaluation = [](const LaunchSettings&) { return kAtomBytes / kWarp / 8; }});
  add(cuda::kRegisters, 32,
      {.name = "registers",
       .tunables = {block, tile, points},
       .defaults = {.block_size = 128, .tile_atoms = 256, .points_per_thread = 32},
       .bytes_per_evaluation = in_patches});
  add(cuda::kTuned, 32,
      {.name = "tuned",
       .is_fastest = true,
       .tunables = {block, tile, points},
       .defaults = {.block_size = 128, .tile_atoms = 256, .points_per_thread = 32},
       .bytes_per_evaluation = in_patches});
  add(cuda::kFloat64, 2,
      {.name = "float64",
       .tunables = {block},
       .defaults = {.block_size = 256},
       .bytes_per_evaluation = one_load_a_warp});
  return table;
}

}  // namespace molvolt
