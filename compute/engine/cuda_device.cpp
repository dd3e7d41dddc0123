#include "compute/engine/cuda_device.hpp"

#include <fmt/format.h>

#include <fstream>

#include "compute/cuda/mesher.hpp"
#include "compute/cuda/runtime.hpp"
#include "compute/cuda/stepper.hpp"
#include "compute/cuda/sum.hpp"

namespace molvolt {
namespace {

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(const cudaDeviceProp& properties) : properties_(properties) {
    const Tunable block_size{
        "block-size", "Block size", "Threads in a block.", &LaunchSettings::block_size, {32, 64, 128, 256, 512, 1024}};
    kernels_ = {
        {.name = "tuned",
         .explanation = "Atoms are staged in shared memory, each thread keeps a patch of points in registers, and the "
                        "arithmetic units take work off the special-function units.",
         .tunables = {block_size,
                      {"tile-atoms",
                       "Atoms per tile",
                       "Atoms that a block stages in shared memory at a time.",
                       &LaunchSettings::tile_atoms,
                       {32, 64, 128, 256, 512, 1024, 2048, 4096}},
                      {"points-per-thread",
                       "Points per thread",
                       "Grid points that a thread keeps in registers. They share each atom's load and most of its "
                       "distance.",
                       &LaunchSettings::points_per_thread,
                       {1, 2, 4, 8, 16, 32}}},
         .defaults = {.block_size = 128, .tile_atoms = 128, .points_per_thread = 32},
         .launch = [this](const SumJob& job,
                          const LaunchSettings& launch) { cuda::sum_tuned(job, launch, stream_.get()); },
         .obstacle = [this](
                         Model model,
                         const LaunchSettings& launch) { return obstacle(cuda::tuned_needs(model, launch), launch); }},
        {.name = "gather",
         .explanation = "The plain way: a thread for each grid point reads every atom from global memory.",
         .tunables = {block_size},
         .defaults = {.block_size = 256},
         .launch = [this](const SumJob& job,
                          const LaunchSettings& launch) { cuda::sum_gather(job, launch, stream_.get()); },
         .obstacle = [this](
                         Model model,
                         const LaunchSettings& launch) { return obstacle(cuda::gather_needs(model, launch), launch); }},
    };
  }

  Backend backend() const override { return Backend::cuda; }
  std::string name() const override { return properties_.name; }

  Index free_bytes() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    MOLVOLT_CUDA(cudaMemGetInfo(&free, &total));
    return static_cast<Index>(free);
  }

  // 512 threads on each multiprocessor, with 32 points each.
  Index saturating_points() const override { return Index{properties_.multiProcessorCount} * 512 * 32; }

  std::optional<double> measure_ceiling() override {
    return cuda::measure_ceiling(properties_.multiProcessorCount, stream_.get());
  }

  DeviceMemory allocate(Index bytes) override { return cuda::allocate(bytes); }
  void copy(void* to, const void* from, Index bytes) override { cuda::copy(to, from, bytes, stream_.get()); }
  double timed(const std::function<void()>& work) override { return timer_.time(stream_.get(), work); }

  std::span<const KernelVariant> kernels() const override { return kernels_; }
  void probe(const ProbeJob& job) override { cuda::probe(job, stream_.get()); }
  std::unique_ptr<Mesher> make_mesher() override { return cuda::make_mesher(stream_.get()); }

  std::unique_ptr<Stepper> make_stepper(const Topology& topology, std::span<const Cluster> clusters,
                                        Solvent solvent) override {
    return cuda::make_stepper(topology, clusters, solvent, stream_.get());
  }

 private:
  std::optional<std::string> obstacle(const cuda::BlockNeeds& needs, const LaunchSettings& launch) const {
    cudaFuncAttributes kernel{};
    MOLVOLT_CUDA(cudaFuncGetAttributes(&kernel, needs.kernel));
    if (launch.block_size > kernel.maxThreadsPerBlock) {
      return fmt::format("at {} registers a thread, the {} registers of a block are enough for only {} threads",
                         kernel.numRegs, properties_.regsPerBlock, kernel.maxThreadsPerBlock);
    }
    if (const auto most = static_cast<Index>(properties_.sharedMemPerBlockOptin); needs.shared_bytes > most) {
      return fmt::format("the tile needs {} KiB of shared memory, and this card gives a block {} KiB",
                         needs.shared_bytes / 1024, most / 1024);
    }
    return std::nullopt;
  }

  cudaDeviceProp properties_;
  cuda::Stream stream_ = cuda::make_stream();
  cuda::Timer timer_;
  std::vector<KernelVariant> kernels_;
};

std::string driver_too_old(int cuda_version) {
  std::string release;
  std::ifstream("/sys/module/nvidia/version") >> release;
  return fmt::format(
      "the NVIDIA driver{}{} supports CUDA {}.{}, but molvolt needs CUDA 13, which takes driver 580 or later",
      release.empty() ? "" : " ", release, cuda_version / 1000, cuda_version % 1000 / 10);
}

CudaSearch search() {
  int driver = 0;
  MOLVOLT_CUDA(cudaDriverGetVersion(&driver));
  if (driver == 0) return {.why_not = "no NVIDIA driver was found"};
  if (driver / 1000 < CUDART_VERSION / 1000) return {.why_not = driver_too_old(driver)};

  int count = 0;
  const cudaError_t counted = cudaGetDeviceCount(&count);
  if (counted == cudaErrorNoDevice) return {.why_not = "no NVIDIA GPU was found"};
  cuda::check(counted, "cudaGetDeviceCount");

  cudaDeviceProp card{};
  MOLVOLT_CUDA(cudaGetDeviceProperties(&card, 0));
  cudaFuncAttributes attributes{};
  const cudaError_t loaded = cudaFuncGetAttributes(&attributes, cuda::gather_needs(Model::vacuum, {}).kernel);
  if (loaded == cudaErrorNoKernelImageForDevice || loaded == cudaErrorInvalidDeviceFunction) {
    const int capability = 10 * card.major + card.minor;
    return {.why_not =
                fmt::format("the {} has compute capability {}.{}; {}", card.name, card.major, card.minor,
                            capability < 75 ? "CUDA 13 needs 7.5 or more"
                                            : fmt::format("build with -DCMAKE_CUDA_ARCHITECTURES={}", capability))};
  }
  cuda::check(loaded, "cudaFuncGetAttributes");
  return {.device = std::make_unique<CudaDevice>(card)};
}

}  // namespace

CudaSearch open_cuda_device() {
  try {
    return search();
  } catch (const std::runtime_error& error) {
    return {.why_not = fmt::format("CUDA could not start ({})", error.what())};
  }
}

}  // namespace molvolt
