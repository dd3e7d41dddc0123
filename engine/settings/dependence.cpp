#include "engine/settings/dependence.hpp"

#include <algorithm>

#include "engine/settings/parameter.hpp"

namespace molvolt {

FieldSettings what_field_depends_on(const Settings& settings) {
  constexpr Workload kMapAlone{.has_atoms = true,
                               .has_box = true,
                               .has_membrane = true,
                               .computes_field = true,
                               .lays_grid = true,
                               .fills_grid = true};
  const Request given{.settings = {.field = settings.field, .comparison = settings.comparison}};
  Request kept;
  for (const Parameter& row : parameters()) {
    if (row.invalidates == Invalidates::field && row.failed_condition(given, kMapAlone) == nullptr)
      row.value.set(kept, row.value.get(given));
  }
  return kept.settings.field;
}

bool starts_new_run(const DynamicsSettings& before, const DynamicsSettings& after) {
  if (before == after) return false;
  const Request first{.settings = {.motion = {.dynamics = before}}};
  const Request second{.settings = {.motion = {.dynamics = after}}};
  return std::ranges::any_of(parameters(), [&](const Parameter& row) {
    return row.invalidates == Invalidates::run && row.value.get(first) != row.value.get(second);
  });
}

}  // namespace molvolt
