#include "compute/chemistry/rdkit.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "compute/platform/shared_library.hpp"

namespace molvolt {
namespace {

const void* module_in(const char* file) {
  const void* table = find_function(load_own_library(file), "molvolt_module");
  if (table == nullptr)
    throw std::runtime_error(fmt::format(
        "ligands need {}, which is a part of molvolt but cannot be loaded; --ligand-charges none leaves them out",
        file));
  return table;
}

}  // namespace

const PatternModule& patterns() {
  static const auto* const table = static_cast<const PatternModule*>(module_in("libmolvolt-patterns.so"));
  return *table;
}

const GeometryModule& geometries() {
  static const auto* const table = static_cast<const GeometryModule*>(module_in("libmolvolt-geometries.so"));
  return *table;
}

}  // namespace molvolt
