#pragma once

#include "engine/settings/settings.hpp"

// These functions read from the table of parameters what a change of settings puts out of date.
namespace molvolt {

// The field's settings, with every one that leaves the map as it is put back to its default: a unit, or a salt that the
// model has not. Caches of maps compare these.
FieldSettings what_field_depends_on(const Settings& settings);

// Whether a run under way must start again for this change.
bool starts_new_run(const DynamicsSettings& before, const DynamicsSettings& after);

}  // namespace molvolt
