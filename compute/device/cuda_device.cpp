#include "compute/device/cuda_device.hpp"

#include <fmt/format.h>

#include <fstream>

#include "compute/cuda/apply.hpp"
#include "compute/cuda/fft.hpp"
#include "compute/cuda/instruments.hpp"
#include "compute/cuda/levels.hpp"
#include "compute/cuda/mesher.hpp"
#include "compute/cuda/pb_kernels.hpp"
#include "compute/cuda/runtime.hpp"
#include "compute/cuda/stepper.hpp"
#include "compute/cuda/sum.hpp"
#include "compute/device/cuda_kernels.hpp"
#include "compute/device/instruments.hpp"

namespace molvolt {
namespace {

// A CudaDevice computes on one NVIDIA GPU, and queues its work on a stream of its own.
class CudaDevice final : public Device, private Instruments {
 public:
  CudaDevice(int number, const cudaDeviceProp& properties) : number_(number), properties_(properties) {}

  void bind() override { MOLVOLT_CUDA(cudaSetDevice(number_)); }

  Backend backend() const override { return Backend::cuda; }
  std::string name() const override { return properties_.name; }

  Index free_bytes() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    MOLVOLT_CUDA(cudaMemGetInfo(&free, &total));
    return static_cast<Index>(free);
  }

  std::optional<double> measure_ceiling() override {
    return cuda::measure_ceiling(properties_.multiProcessorCount, stream_.get());
  }

  DeviceMemory allocate(Index bytes) override { return cuda::allocate(bytes); }
  void copy(void* to, const void* from, Index bytes) override { cuda::copy(to, from, bytes, stream_.get()); }
  double timed(const std::function<void()>& work) override { return timer_.time(stream_.get(), work); }

  Instruments* instruments() override { return this; }

  std::span<const KernelVariant> kernels() const override { return kernels_; }
  void probe(const ProbeJob& job) override { cuda::probe(job, stream_.get()); }
  void apply(const DeviceOp& op, Index items) override { cuda::apply(op, items, stream_.get()); }
  std::unique_ptr<LevelKernels> make_level_kernels() override { return cuda::make_level_kernels(stream_.get()); }
  std::unique_ptr<PbKernels> make_pb_kernels() override { return cuda::make_pb_kernels(stream_.get()); }
  std::unique_ptr<Mesher> make_mesher() override { return cuda::make_mesher(stream_.get()); }

  std::unique_ptr<Fft> make_fft(const Vec3<int>& shape) override { return cuda::make_fft(shape, stream_.get()); }
  std::unique_ptr<Stepper> make_stepper(const System& system) override {
    return cuda::make_stepper(system, stream_.get());
  }

 private:
  int multiprocessors() const override { return properties_.multiProcessorCount; }
  Roofs measure_roofs() override {
    return {cuda::measure_bandwidth(false, multiprocessors(), stream_.get()),
            cuda::measure_bandwidth(true, multiprocessors(), stream_.get()),
            cuda::measure_flops(multiprocessors(), stream_.get())};
  }
  void withhold(int count, const std::function<void()>& work) override { cuda::withhold(count, properties_, work); }
  DeviceMemory allocate_pinned(Index bytes) override { return cuda::allocate_pinned(bytes); }
  void copy_aside(void* to, const void* from, Index bytes) override { cuda::copy(to, from, bytes, side_stream_.get()); }
  std::optional<double> joules() override { return cuda::joules_so_far(); }

  int number_;
  cudaDeviceProp properties_;
  cuda::Stream stream_ = cuda::make_stream(), side_stream_ = cuda::make_stream();
  cuda::Timer timer_;
  std::vector<KernelVariant> kernels_ = cuda_kernels(properties_, stream_.get());
};

int cuda_of_driver() {
  int version = 0;
  MOLVOLT_CUDA(cudaDriverGetVersion(&version));
  return version;
}

CudaSearch search(int number) {
  const int driver = cuda_of_driver();
  if (driver == 0) return {.why_not = "no NVIDIA driver was found"};
  if (driver / 1000 < CUDART_VERSION / 1000)
    return {.why_not = describe_cuda_driver() + ", but molvolt needs CUDA 13, which takes driver 580 or later"};

  int count = 0;
  const cudaError_t counted = cudaGetDeviceCount(&count);
  if (counted == cudaErrorNoDevice) return {.why_not = "no NVIDIA GPU was found"};
  cuda::check(counted, "cudaGetDeviceCount");
  if (number >= count) return {.why_not = fmt::format("there is no GPU {}; the last is GPU {}", number, count - 1)};

  cudaDeviceProp card{};
  MOLVOLT_CUDA(cudaSetDevice(number));
  MOLVOLT_CUDA(cudaGetDeviceProperties(&card, number));
  cudaFuncAttributes attributes{};
  const cudaError_t loaded = cudaFuncGetAttributes(&attributes, cuda::kGather.needs(PairLaw::vacuum, {}).kernel);
  if (loaded == cudaErrorNoKernelImageForDevice || loaded == cudaErrorInvalidDeviceFunction) {
    const int capability = 10 * card.major + card.minor;
    return {.why_not =
                fmt::format("the {} has compute capability {}.{}; {}", card.name, card.major, card.minor,
                            capability < 75 ? "CUDA 13 needs 7.5 or more"
                                            : fmt::format("build with -DCMAKE_CUDA_ARCHITECTURES={}", capability))};
  }
  cuda::check(loaded, "cudaFuncGetAttributes");
  return {.device = std::make_unique<CudaDevice>(number, card)};
}

}  // namespace

std::string describe_cuda_driver() {
  const int version = cuda_of_driver();
  if (version == 0) return "";
  std::string release;
  std::ifstream("/sys/module/nvidia/version") >> release;
  return fmt::format("the NVIDIA driver{}{} supports CUDA {}.{}", release.empty() ? "" : " ", release, version / 1000,
                     version % 1000 / 10);
}

int count_cuda_devices() {
  int count = 0;
  if (cudaGetDeviceCount(&count) == cudaSuccess) return count;
  static_cast<void>(cudaGetLastError());  // open_cuda_device says why
  return 0;
}

CudaSearch open_cuda_device(int number) {
  try {
    return search(number);
  } catch (const std::runtime_error& error) {
    return {.why_not = fmt::format("CUDA could not start ({})", error.what())};
  }
}

// The caller's current GPU stays as it was, since another library in the process may count on it.
void copy_from_gpu(void* to, const void* from, Index bytes, int number) {
  int current = 0;
  MOLVOLT_CUDA(cudaGetDevice(&current));
  MOLVOLT_CUDA(cudaSetDevice(number));
  const cudaError_t copied = cudaMemcpy(to, from, bytes, cudaMemcpyDefault);
  MOLVOLT_CUDA(cudaSetDevice(current));
  cuda::check(copied, "cudaMemcpy");
}

}  // namespace molvolt
