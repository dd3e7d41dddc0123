#pragma once

#include "compute/core/host_device.hpp"

namespace molvolt {

// The weights of `order` neighbouring lattice points, for a place w of the way between the middle two (for an even
// order), and their slopes times `slope_scale`. They come from Cox and de Boor's recursion.
template <int order, class T>
MOLVOLT_HOST_DEVICE void b_spline(T w, T* weight, T* slope = nullptr, T slope_scale = 1) {
  weight[0] = 1 - w;
  weight[1] = w;
  MOLVOLT_UNROLL
  for (int n = 3; n <= order; ++n) {
    weight[n - 1] = 0;
    const T scale = T(1) / static_cast<T>(n - 1);
    MOLVOLT_UNROLL
    for (int k = n - 1; k >= 0; --k) {
      const T before = k > 0 ? weight[k - 1] : 0;
      if (n == order && slope != nullptr) slope[k] = (before - weight[k]) * slope_scale;
      weight[k] = scale * ((w + static_cast<T>(n - 1 - k)) * before + (static_cast<T>(k + 1) - w) * weight[k]);
    }
  }
}

// Returns values[k], in a way that leaves the array in a GPU's registers.
template <int size>
MOLVOLT_HOST_DEVICE float pick(const float (&values)[size], int k) {
  float value = values[0];
  MOLVOLT_UNROLL
  for (int n = 1; n < size; ++n) value = n == k ? values[n] : value;
  return value;
}

}  // namespace molvolt
