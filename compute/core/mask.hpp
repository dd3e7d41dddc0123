#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "compute/core/vec3.hpp"

namespace molvolt {

// A Mask selects atoms, with a flag for each. Null selects all of them.
using Mask = std::shared_ptr<const std::vector<bool>>;

inline bool holds(const Mask& mask, Index atom) { return !mask || (*mask)[atom]; }

inline Mask mask_of(std::vector<bool> flags) { return std::make_shared<const std::vector<bool>>(std::move(flags)); }

inline Mask either(const Mask& first, const Mask& second) {
  if (!first || !second) return nullptr;
  std::vector<bool> flags = *first;
  for (std::size_t i = 0; i < flags.size(); ++i) flags[i] = flags[i] || (*second)[i];
  return mask_of(std::move(flags));
}

}  // namespace molvolt
