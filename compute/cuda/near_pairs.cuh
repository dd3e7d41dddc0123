#pragma once

#include "compute/cuda/neighbour_list.cuh"
#include "compute/physics/ewald.hpp"

namespace molvolt::cuda {

// NearPairs computes the forces between the pairs of a neighbour list that lie within the cutoff. It sums them by slot:
// neighbours come in runs of slots, so a warp's additions then fall side by side.
class NearPairs {
 public:
  NearPairs(const System& system, const Ewald& ewald, const ListView& list, cudaStream_t stream);

  ForceSums by_slot() const {
    return {sums_.data(), list_.run_count() * kWarpSize};
  }  // whoever takes them leaves zeros
  void queue(Energy* energy, const Chain& chain) const;

 private:
  template <int terms>
  void queue_with(const SmoothSeries<float, terms>& series, Energy* energy, const Chain& chain) const;

  ListView list_;
  int type_count_;
  LaunchSettings launch_;
  SmoothSeries<float> series_;
  std::optional<SmoothSeries<float, Ewald::kFewTerms>> short_series_;  // if it is good enough
  Array<float2> lennard_jones_;
  Array<FixedPoint> sums_;
};

}  // namespace molvolt::cuda
