#pragma once

#include <filesystem>

#include "compute/analysis/scanner.hpp"
#include "engine/settings/selected.hpp"

namespace molvolt {

// The scan that the settings ask for, with any variants of a file. `notes` gets what is passed over.
std::shared_ptr<const ScanJob> plan_scan(const Settings& settings, const Document& document, const Selected& selected,
                                         const std::filesystem::path& variants_file, int threads,
                                         std::vector<std::string>& notes);

// The grid of the solves of an energy. It covers the atoms' whole spheres, unless the settings ask for a part.
SharedGrid plan_energy_grid(Settings settings, const Document& document, const Selected& selected);

// What makes a rigid binding energy of these two sides doubtful, a line each.
std::vector<std::string> remarks_on_sides(const Structure& structure, const Settings& settings,
                                          const Selected& selected);

}  // namespace molvolt
