#include "compute/user/sandbox.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "compute/core/errors.hpp"
#include "compute/cuda/runtime.hpp"
#include "compute/platform/process.hpp"
#include "compute/user/user_kernel.hpp"

namespace molvolt::user {
namespace {

#include "compute/user/job.inc"

// A Request asks the child process to run a kernel once. The child answers that it is ready, and is then sent the cubin
// and the charges.
struct Request {
  Job job;
  Index cubin_bytes, blocks;
  int block_size;
};

// A Reply is the child process's answer. One that ends a run with no problem is followed by the map's values.
struct Reply {
  double seconds = 0;
  std::array<char, 256> problem{};
};

constexpr const char* kProcessDied = "the process that ran the kernel has died";

template <class T>
void send_all(Channel channel, const T* items, Index count = 1) {
  if (!channel.send(std::as_bytes(std::span(items, count)))) throw KernelFault(kProcessDied);
}

template <class T>
void receive_all(Channel channel, T* items, Index count = 1) {
  if (!channel.receive(std::as_writable_bytes(std::span(items, count)))) throw KernelFault(kProcessDied);
}

double await_reply(Channel channel, double seconds, const char* what) {
  if (!channel.wait(seconds))
    throw KernelFault(fmt::format("{} did not finish within {:.0f} s, and was stopped", what, seconds));
  Reply reply;
  receive_all(channel, &reply);
  if (reply.problem[0] != 0) throw KernelFault(reply.problem.data());
  return reply.seconds;
}

float3 to_float3(const Vec3d& v) { return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)}; }

Index points_of(const Job& job) { return Index{job.nx} * job.ny * job.nz; }

// A Server runs kernels in the child process, and keeps the latest one loaded.
class Server {
 public:
  Reply serve(Request request, const std::string& cubin, std::span<const float4> charges, std::vector<float>& values) {
    if (cubin != cubin_) load(cubin);
    const cuda::Array<float4> atoms(charges, stream_.get());
    const cuda::Array<float> sums(points_of(request.job));
    // These bytes are NaNs, so that an unwritten point shows.
    MOLVOLT_CUDA(cudaMemsetAsync(sums.data(), 0xff, sums.bytes(), stream_.get()));
    request.job.atoms = atoms.data();
    request.job.values = sums.data();
    std::array<void*, 1> arguments{&request.job};
    const double seconds = timer_.time(stream_.get(), [&] {
      cudaError_t result = cudaLaunchKernel(kernel_, dim3(static_cast<unsigned>(request.blocks)),
                                            dim3(request.block_size), arguments.data(), 0, stream_.get());
      if (result != cudaSuccess)
        throw KernelFault(fmt::format("the kernel cannot be launched: {}", cudaGetErrorString(result)));
    });
    values = sums.download(stream_.get());
    return {seconds};
  }

 private:
  void load(const std::string& cubin) {
    cudaLibrary_t library = nullptr;
    MOLVOLT_CUDA(cudaLibraryLoadData(&library, cubin.data(), nullptr, nullptr, 0, nullptr, nullptr, 0));
    library_.reset(library);
    if (cudaLibraryGetKernel(&kernel_, library, "sum") != cudaSuccess)
      throw KernelFault("there is no extern \"C\" __global__ void sum(Job job)");
    cudaFuncAttributes attributes{};
    MOLVOLT_CUDA(cudaFuncGetAttributes(&attributes, kernel_));  // loads it now, not within its first timing
    cubin_ = cubin;
  }

  cuda::Stream stream_ = cuda::make_stream();
  cuda::Timer timer_;
  cuda::Owner<cudaLibrary_t, cudaLibraryUnload> library_;
  cudaKernel_t kernel_ = nullptr;
  std::string cubin_;
};

}  // namespace

Sandbox::Sandbox() : process_(kSandboxFlag, "the kernel") {}

double Sandbox::run(const std::string& cubin, const SumJob& job, const LaunchSettings& launch) {
  constexpr double kSlowestRate = 2e9;  // evaluations a second
  const Grid& grid = job.grid;
  const Vec3<int> shape = grid.shape.as<int>();
  const Request request{{nullptr, nullptr, static_cast<int>(job.charge_count), shape.x, shape.y, shape.z,
                         to_float3(grid.origin), to_float3(grid.spacing), static_cast<float>(job.potential.kappa)},
                        std::ssize(cubin),
                        ceil_div(grid.points(), Index{launch.block_size} * launch.points_per_thread),
                        launch.block_size};
  const Channel child = process_.channel();
  send_all(child, &request);
  await_reply(child, 60, "starting CUDA");
  send_all(child, cubin.data(), request.cubin_bytes);
  send_all(child, job.charges, job.charge_count);
  const double seconds = await_reply(
      child, 3 + std::min(30.0, static_cast<double>(job.charge_count * grid.points()) / kSlowestRate), "the kernel");
  std::vector<float> values(grid.points());
  receive_all(child, values.data(), grid.points());
  for (Index at = 0; at < grid.points(); ++at) {
    if (!std::isfinite(values[at]))
      throw KernelFault(fmt::format("the kernel left point {} of {} unwritten, or not finite", at, grid.points()));
    job.store(at, static_cast<float>(job.potential.prefactor) * values[at]);
  }
  return seconds;
}

// This is all that the child process does. It answers requests until one fails or its parent goes.
void serve_sandbox() {
  die_with_parent();
  const Channel parent = Channel::to_parent();
  std::optional<Server> server;
  try {
    for (Request request{};;) {
      receive_all(parent, &request);
      if (!server) server.emplace();
      const Reply ready;
      send_all(parent, &ready);
      std::string cubin(request.cubin_bytes, '\0');
      std::vector<float4> charges(request.job.atom_count);
      receive_all(parent, cubin.data(), request.cubin_bytes);
      receive_all(parent, charges.data(), request.job.atom_count);
      std::vector<float> values;
      const Reply reply = server->serve(request, cubin, charges, values);
      send_all(parent, &reply);
      send_all(parent, values.data(), std::ssize(values));
    }
  } catch (const std::exception& error) {
    const cudaError_t fault = cudaDeviceSynchronize();  // a kernel's fault lasts, so it shows here
    Reply reply;
    fmt::format_to_n(reply.problem.data(), reply.problem.size() - 1, "{}{}",
                     fault == cudaSuccess ? error.what() : "the kernel failed: ",
                     fault == cudaSuccess ? "" : cudaGetErrorString(fault));
    parent.send(std::as_bytes(std::span(&reply, 1)));
    exit_without_cleanup(1);
  }
}

}  // namespace molvolt::user
