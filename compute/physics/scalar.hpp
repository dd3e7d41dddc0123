#pragma once

#include <cmath>

#include "compute/core/host_device.hpp"

// The arithmetic that the formulas are written in, for plain numbers. compute/cpu/pack.inc has the
// same functions for SIMD vectors.
namespace molvolt {

MOLVOLT_HOST_DEVICE double inv_sqrt(double x) { return 1 / std::sqrt(x); }
MOLVOLT_HOST_DEVICE double reciprocal(double x) { return 1 / x; }
MOLVOLT_HOST_DEVICE double exp_of(double x) { return std::exp(x); }
MOLVOLT_HOST_DEVICE double log_of(double x) { return std::log(x); }
MOLVOLT_HOST_DEVICE double abs_of(double x) { return std::fabs(x); }
MOLVOLT_HOST_DEVICE double larger(double a, double b) { return std::fmax(a, b); }

template <class Real>
MOLVOLT_HOST_DEVICE Real choose(bool condition, Real yes, Real no) {
  return condition ? yes : no;
}

#ifdef __CUDACC__
#include "compute/physics/device_scalar.inc"
#endif

}  // namespace molvolt
