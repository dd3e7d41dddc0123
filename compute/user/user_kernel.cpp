#include "compute/user/user_kernel.hpp"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "compute/core/errors.hpp"
#include "compute/cuda/runtime.hpp"
#include "compute/user/compiler.hpp"
#include "compute/user/sandbox.hpp"

namespace molvolt::user {
namespace {

// A Runner compiles the user's kernel for each pair law and launch setting, and runs it in a sandbox.
class Runner {
 public:
  explicit Runner(std::shared_ptr<const KernelFile> file) : file_(std::move(file)) {}

  double run(const SumJob& job, const LaunchSettings& launch) {
    const KernelFile::Text text = file_->text();
    if (std::exchange(revision_, text.revision) != text.revision) builds_.clear();
    Build& build = builds_[fmt::format("{} {} {} {}", name_of(job.potential.law), launch.block_size, launch.tile_atoms,
                                       launch.points_per_thread)];
    if (!build.fault.empty()) throw KernelFault(build.fault);  // a hang is not waited for twice
    try {
      if (build.cubin.empty())
        build.cubin = compile(text.path.filename().string(), text.source, job.potential.law, launch, architecture());
      if (!sandbox_) sandbox_ = std::make_unique<Sandbox>();
      return sandbox_->run(build.cubin, job, launch);
    } catch (const KernelFault& fault) {
      if (!build.cubin.empty()) sandbox_.reset();
      build.fault = fault.what();
      throw;
    }
  }

 private:
  struct Build {
    std::string cubin, fault;
  };

  static int architecture() {
    cudaDeviceProp card{};
    MOLVOLT_CUDA(cudaGetDeviceProperties(&card, 0));
    return 10 * card.major + card.minor;
  }

  std::shared_ptr<const KernelFile> file_;
  int revision_ = 0;
  std::map<std::string, Build> builds_;
  std::unique_ptr<Sandbox> sandbox_;
};

}  // namespace

void add_user_kernel(Devices& devices, const std::shared_ptr<const KernelFile>& file) {
  if (!devices.has_gpu()) return;
  devices.add_kernel(
      {.name = kKernelName,
       .backend = Backend::cuda,
       .explanation = "Your own .cu file, compiled each time it is saved.",
       .tunables = {block_size_of({32, 64, 128, 256, 512, 1024}), tile_atoms_of({32, 64, 128, 256, 512, 1024, 2048}),
                    points_per_thread_of({1, 2, 4, 8, 16, 32})},
       .defaults = {.block_size = 256, .tile_atoms = 256, .points_per_thread = 1},
       .saturating_points = devices.fastest(Backend::cuda).saturating_points,
       .run = [runner = std::make_shared<Runner>(file)](
                  const SumJob& job, const LaunchSettings& launch) { return runner->run(job, launch); },
       .obstacle =
           [file](PairLaw, const LaunchSettings&) {
             return file->text().path.empty() ? std::optional<std::string>("no .cu file is open") : std::nullopt;
           }});
}

}  // namespace molvolt::user
