#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compute/core/sum_job.hpp"

namespace molvolt {

enum class Backend : std::uint8_t { cpu, gl, cuda };

constexpr const char* name_of(Backend backend) {
  return backend == Backend::cpu ? "cpu" : backend == Backend::gl ? "gl" : "cuda";
}

// A Tunable is one launch setting of a kernel, with the values that it may take.
struct Tunable {
  const char* flag;  // without the dashes
  const char* label;
  const char* explanation;
  int LaunchSettings::* field;
  std::vector<int> choices;
};

Tunable block_size_of(std::vector<int> choices, const char* explanation = "Threads in a block.");
Tunable tile_atoms_of(std::vector<int> choices,
                      const char* explanation = "Atoms that a block stages in shared memory at a time.");
Tunable points_per_thread_of(
    std::vector<int> choices,
    const char* explanation =
        "Grid points that a thread keeps in registers. They share each atom's load and most of its distance.");

// An Occupancy says how many blocks of a kernel one multiprocessor could hold, if each resource were the only limit.
struct Occupancy {
  int by_registers, by_shared_memory, by_block_size;
  int registers;     // of a thread
  int most_threads;  // of a multiprocessor
};

// A KernelVariant is one rung of the ladder: the kernels of the direct sum, in order from the textbook loop to the
// tuned one. The panels, the commands, the tuner and the tests all loop over them.
struct KernelVariant {
  const char* name;
  Backend backend;
  const char* explanation;  // what it changes from the rung below
  bool is_fastest = false;  // of its back end, as a rule
  std::vector<Tunable> tunables;
  LaunchSettings defaults;
  Index saturating_points;  // a job with fewer leaves part of the device idle

  // One of these two is set. The first queues a job that lies in the GPU's memory. The second does one that lies in
  // the host's, and returns the seconds of the sum alone.
  std::function<void(const SumJob&, const LaunchSettings&)> queue;
  std::function<double(const SumJob&, const LaunchSettings&)> run;

  // These may be left empty.
  std::function<std::optional<std::string>(PairLaw, const LaunchSettings&)> obstacle;  // why it cannot be launched
  std::function<std::string()> device_name;  // if it is neither the CPU nor the CUDA device
  std::function<Occupancy(PairLaw, const LaunchSettings&)> occupancy;
  double (*bytes_per_evaluation)(const LaunchSettings&) = nullptr;  // read from global memory, for the atoms
};

// It is known even with no GPU, for the rungs of a recorded run. Empty for any other name.
const char* explanation_of_cuda_kernel(std::string_view name);

using Ladder = std::vector<const KernelVariant*>;

// A KernelChoice is a kernel together with its launch settings.
struct KernelChoice {
  const KernelVariant* variant = nullptr;
  LaunchSettings launch;
  int revision = 0;  // of a user's kernel

  std::optional<std::string> obstacle(PairLaw law) const;
  bool operator==(const KernelChoice&) const = default;
};

inline KernelChoice with_defaults(const KernelVariant& variant) { return {&variant, variant.defaults}; }

const KernelVariant* find_kernel(const Ladder& ladder, const std::string& name);

// The kernel's defaults, with each field of `wishes` that is not 0 and that the kernel has in their
// place. Throws UsageError for a value that the kernel does not offer or the device cannot launch.
KernelChoice configure(const KernelVariant& variant, const LaunchSettings& wishes, PairLaw law);

// As "block-size 128, tile-atoms 256".
std::string describe(const KernelChoice& choice);

}  // namespace molvolt
