#pragma once

#include "compute/cuda/force_sums.cuh"
#include "compute/cuda/runtime.hpp"
#include "compute/model/topology.hpp"

namespace molvolt::cuda {

// Bonds, angles, torsions and 1-4 pairs, a thread each, in one launch.
class BondedForces {
 public:
  BondedForces(const Topology& topology, cudaStream_t stream);

  void queue(const Vec3d* positions, const ForceSums& sums, cudaStream_t stream) const;
  Energy last_energy(cudaStream_t stream) const;

 private:
  Array<Bond> bonds_;
  Array<Angle> angles_;
  Array<Torsion> torsions_;
  Array<Pair14> pairs_;
  Array<double> energies_;  // of each term, in the order above
};

}  // namespace molvolt::cuda
