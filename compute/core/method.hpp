#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "compute/core/choice.hpp"

namespace molvolt {

enum class Method : std::uint8_t { automatic, direct, multilevel };

inline constexpr std::array<Choice<Method>, 3> kMethods{{
    {Method::automatic, "auto", "Whichever of the two is faster for this job."},
    {Method::direct, "direct", "Every atom at every point. The cost is atoms × points."},
    {Method::multilevel, "multilevel", "Near atoms directly, and the rest on nested lattices: atoms + points."},
}};

constexpr const char* name_of(Method method) { return kMethods[static_cast<int>(method)].name; }

constexpr double kFinestAccuracy = 1e-7, kRoughestAccuracy = 0.1;

struct MethodSettings {
  Method method = Method::direct;
  double accuracy = 2e-4;  // the relative L2 error that multilevel summation may have
  bool operator==(const MethodSettings&) const = default;
};

// How a map came about.
struct MethodUsed {
  Method method = Method::direct;
  std::optional<double> error;  // as measured on sample points, if it was
};

}  // namespace molvolt
