#pragma once

#include <string>

#include "engine/pipeline/further_entry.hpp"
#include "engine/settings/selected.hpp"

// The molecules and maps that a picture shows beside its first.
namespace molvolt {

// Opens "FILE; FILE; flag=value", as --add gives it. With no file it is the first entry again.
Entry open_added(const Document& document, const std::string& text);

// The entries after the first that the picture has: all but a hidden one, and the one that is compared with.
std::vector<Index> further_entries_shown(const Settings& settings, const Document& document);

// The settings as they hold for one of those, alone in its own document.
Settings settings_for(const Settings& settings, const Entry& entry);

// A Placement lays a further entry on the first.
struct Placement {
  Transform motion;  // between the coordinates of their render data
  std::string remark;
};
Placement place_on_first(const Settings& settings, const Document& document, Index entry);

// Throws if one cannot be computed. It keeps the selections and placements of `before`, if it is given the settings
// that those were for, of the same document. `task` is the first entry's.
std::vector<FurtherEntry> plan_further_entries(const Settings& settings, const Document& document,
                                               const FieldTask& task, const GridBudget& budget,
                                               const Settings* old = nullptr,
                                               std::span<const FurtherEntry> before = {});

}  // namespace molvolt
