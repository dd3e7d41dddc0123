#pragma once

#include <stdexcept>
#include <type_traits>

#include "compute/core/host_device.hpp"
#include "compute/core/pair_potential.hpp"

// Turns a value chosen at run time into a template argument.
namespace molvolt {

// Calls work(std::integral_constant) for the one of `choices` that equals `value`.
template <auto... choices, class Value, class Work>
void with_constant(Value value, Work work) {
  const bool found = ((value == choices ? (work(std::integral_constant<Value, choices>{}), true) : false) || ...);
  if (!found) throw std::logic_error("no kernel was compiled for this setting");
}

// Returns work(std::integral_constant) for the law. This is the one place that tells the laws apart at run time, on the
// host and on the GPU, and the compiler warns if it lacks one.
#ifdef __CUDACC__
#pragma nv_exec_check_disable  // the host passes work that only it can call
#endif
template <class Work>
MOLVOLT_HOST_DEVICE auto with_law(PairLaw law, Work work) {
  switch (law) {
    case PairLaw::vacuum: return work(std::integral_constant<PairLaw, PairLaw::vacuum>{});
    case PairLaw::distance: return work(std::integral_constant<PairLaw, PairLaw::distance>{});
    case PairLaw::debye: return work(std::integral_constant<PairLaw, PairLaw::debye>{});
  }
  __builtin_unreachable();
}

}  // namespace molvolt
