#pragma once

#include <gemmi/metadata.hpp>
#include <vector>

#include "compute/core/structure.hpp"

namespace molvolt {

inline std::vector<Assembly> from_gemmi(const std::vector<gemmi::Assembly>& assemblies) {
  std::vector<Assembly> result;
  for (const gemmi::Assembly& assembly : assemblies) {
    result.push_back({.name = assembly.name});
    for (const gemmi::Assembly::Gen& generator : assembly.generators) {
      for (const gemmi::Assembly::Operator& step : generator.operators) {
        const auto& [rotation, shift] = step.transform;
        const auto row = [&](int n) { return Vec3d{rotation[n][0], rotation[n][1], rotation[n][2]}; };
        result.back().copies.push_back(
            {generator.chains, generator.subchains, {row(0), row(1), row(2)}, {shift.x, shift.y, shift.z}});
      }
    }
  }
  return result;
}

}  // namespace molvolt
