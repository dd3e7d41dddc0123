#pragma once

#include <functional>
#include <span>
#include <vector>

#include "compute/core/vec3.hpp"

namespace molvolt {

// Sharing lets the processes of a cluster each do one part of some work, and all end with the whole. It changes no
// result, so all are equal.
struct Sharing {
  int part = 0, parts = 1;
  // All call this together. Each has filled its own part of the bytes, which runs from starts[part] to the next start,
  // and gets all the others.
  std::function<void(std::span<char> bytes, std::span<const Index> starts)> complete;

  // Each process's value. All call this together, too.
  std::vector<Index> gather(Index own) const {
    std::vector<Index> values(parts, own), starts(parts + 1);
    for (Index n = 0; n <= parts; ++n) starts[n] = n * Index{sizeof own};
    if (parts > 1) complete({reinterpret_cast<char*>(values.data()), values.size() * sizeof own}, starts);
    return values;
  }

  bool operator==(const Sharing& /*other*/) const { return true; }
};

}  // namespace molvolt
