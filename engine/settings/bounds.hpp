#pragma once

#include "compute/core/limits.hpp"

// What flags and scenes may set, in the settings' own units. Those that the library has too are in limits.hpp.
namespace molvolt {

constexpr Bounds kTimestepBounds{1e-3, 100}, kTemperatureBounds{0, 1e5}, kFrictionBounds{0, 1e6};
constexpr Bounds kPressureBounds{0, 1e5}, kSeedBounds{0, 0x1p64}, kMinimiseBounds{0, 1e9};
constexpr Bounds kCutoffBounds{6, 20}, kEwaldToleranceBounds{1e-6, 1e-2}, kWaterPaddingBounds{0, 100};
constexpr Bounds kOffsetBounds{0, 10}, kProbeRadiusBounds{1, 5}, kSurfaceSpacingBounds{0.1, 2};
constexpr Bounds kIonDistanceBounds{1, 50};

}  // namespace molvolt
