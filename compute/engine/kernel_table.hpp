#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compute/model/sum_job.hpp"

namespace molvolt {

struct Tunable {
  const char* flag;  // without the dashes
  const char* label;
  const char* explanation;
  int LaunchSettings::* field;
  std::vector<int> choices;
};

// One row of a device's table of kernels. The panel, the commands and the tests all loop over it.
struct KernelVariant {
  const char* name;
  const char* explanation;
  std::vector<Tunable> tunables;
  LaunchSettings defaults;
  // Starts the job on the device; it may finish later.
  std::function<void(const SumJob&, const LaunchSettings&)> launch;
  // Why the device cannot launch these settings, if it cannot. May be left empty.
  std::function<std::optional<std::string>(Model, const LaunchSettings&)> obstacle;
};

struct KernelChoice {
  const KernelVariant* variant = nullptr;
  LaunchSettings launch;

  std::optional<std::string> obstacle(Model model) const;
  bool operator==(const KernelChoice&) const = default;
};

inline KernelChoice with_defaults(const KernelVariant& variant) { return {&variant, variant.defaults}; }

const KernelVariant* find_kernel(std::span<const KernelVariant> table, const std::string& name);

// The kernel's defaults, with each field of `wishes` that is not 0 and that the kernel has in their
// place. Throws UsageError for a value that the kernel does not offer or the device cannot launch.
KernelChoice configure(const KernelVariant& variant, const LaunchSettings& wishes, Model model);

// As "block-size 128, tile-atoms 256".
std::string describe(const KernelChoice& choice);

}  // namespace molvolt
