#include "compute/core/preparation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "compute/core/text.hpp"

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

std::string describe(const GroupReport& group) {
  return describe(Finding{
      group.residue,
      fmt::format("{}, charge {}; bonds from {}{}, state from {}, charges from {}, terms from {}", group.smiles,
                  describe_charge(group.charge), group.bonds_from, group.guesses.empty() ? "" : " (with a guess)",
                  group.state_from, group.charges_from, group.terms_from),
      group.places});
}

bool is_for_compound(const Protonation& request) {
  return request.state == kStateOfFile || request.state == kStateAtPh7 ||
         (request.state.size() <= 2 && request.state.find_first_not_of("+-") == request.state.size() - 1 &&
          request.state.find_first_of("012345678") == request.state.size() - 1 && !request.state.empty());
}

}  // namespace molvolt
