#include "compute/device/kernel_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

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

const char* explanation_of_cuda_kernel(std::string_view name) {
  static const std::map<std::string_view, const char*> explanations{
      {"scatter", "A thread for each atom adds to the grid, so every addition is atomic and waits its turn."},
      {"strided", "A warp owns a point, so nothing is atomic; but its threads read atoms that lie far apart."},
      {"coalesced", "The same, but neighbouring threads read neighbouring atoms, so their loads merge."},
      {"gather", "A thread owns a point, and a whole warp reads the same atom with one load."},
      {"tiled", "A block stages atoms in shared memory, so global memory is read once for all its threads."},
      {"constant", "VMD's method: atoms come from constant memory, and each serves eight points of a thread."},
      {"registers", "A thread keeps a patch of points in registers, so that little is left to do but the roots."},
      {"tuned", "Both pipes at once: the arithmetic units take work off the special-function units."},
      {"float64", "A step aside: the gather kernel in double precision, to show what that costs."},
  };
  const auto found = explanations.find(name);
  return found == explanations.end() ? "" : found->second;
}

}  // namespace molvolt
