#include "compute/core/preparation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

namespace molvolt {

std::span<const Choice<std::string_view>> states_like(std::string_view state) {
  const std::string_view member = state == "CYX" ? "CYS" : state;
  const auto* row =
      std::ranges::find_if(kStates, [&](const auto& other) { return other.value == member || other.name == member; });
  if (row == kStates.end()) return {};
  const auto same = [&](const auto& other) { return other.value == row->value; };
  return {std::ranges::find_if(kStates, same), static_cast<std::size_t>(std::ranges::count_if(kStates, same))};
}

std::string describe(const Finding& finding) {
  constexpr std::size_t kMostNamed = 4;
  const std::size_t count = finding.places.size();
  if (count == 1) return fmt::format("{} {}: {}", finding.residue, finding.places[0], finding.what);
  return fmt::format("{} × {} ({}{}): {}", count, finding.residue,
                     fmt::join(std::span(finding.places).first(std::min(count, kMostNamed)), ", "),
                     count > kMostNamed ? ", …" : "", finding.what);
}

}  // namespace molvolt
