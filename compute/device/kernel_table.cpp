#include "compute/device/kernel_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compute/core/errors.hpp"

namespace molvolt {

Tunable block_size_of(std::vector<int> choices, const char* explanation) {
  return {"block-size", "Block size", explanation, &LaunchSettings::block_size, std::move(choices)};
}

Tunable tile_atoms_of(std::vector<int> choices, const char* explanation) {
  return {"tile-atoms", "Atoms per tile", explanation, &LaunchSettings::tile_atoms, std::move(choices)};
}

Tunable points_per_thread_of(std::vector<int> choices, const char* explanation) {
  return {"points-per-thread", "Points per thread", explanation, &LaunchSettings::points_per_thread,
          std::move(choices)};
}

std::optional<std::string> KernelChoice::obstacle(PairLaw law) const {
  return variant->obstacle ? variant->obstacle(law, launch) : std::nullopt;
}

const KernelVariant* find_kernel(const Ladder& ladder, const std::string& name) {
  const auto found = std::ranges::find(ladder, name, &KernelVariant::name);
  return found == ladder.end() ? nullptr : *found;
}

KernelChoice configure(const KernelVariant& variant, const LaunchSettings& wishes, PairLaw law) {
  KernelChoice choice = with_defaults(variant);
  for (const Tunable& tunable : variant.tunables) {
    const int wish = wishes.*tunable.field;
    if (wish == 0) continue;
    if (std::ranges::count(tunable.choices, wish) == 0) {
      throw UsageError(fmt::format("--{} {}: the {} kernel takes {}", tunable.flag, wish, variant.name,
                                   fmt::join(tunable.choices, ", ")));
    }
    choice.launch.*tunable.field = wish;
  }
  if (const auto obstacle = choice.obstacle(law))
    throw UsageError(fmt::format("the {} kernel cannot run{}: {}", variant.name,
                                 wishes == LaunchSettings{} ? "" : " with " + describe(choice), *obstacle));
  return choice;
}

std::string describe(const KernelChoice& choice) {
  std::vector<std::string> parts;
  parts.reserve(choice.variant->tunables.size());
  for (const Tunable& tunable : choice.variant->tunables)
    parts.push_back(fmt::format("{} {}", tunable.flag, choice.launch.*tunable.field));
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace molvolt
