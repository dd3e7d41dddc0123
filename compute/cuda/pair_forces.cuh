#pragma once

#include "compute/cuda/force_sums.cuh"
#include "compute/cuda/runtime.hpp"
#include "compute/model/topology.hpp"

namespace molvolt::cuda {

// What the pair kernels know of an atom besides its position.
struct alignas(16) PairAtom {
  float charge;  // times sqrt(k)
  int type;
  float radius, scaled_radius;
};

// Of the 32 atoms of `block`, those that an atom has no plain pair with.
struct ExclusionMask {
  int block;
  unsigned bits;
};

// Lennard-Jones, Coulomb and generalised Born between all pairs of atoms.
class PairForces {
 public:
  PairForces(const Topology& topology, Solvent solvent, cudaStream_t stream);

  void queue(const float4* positions, const ForceSums& sums, bool with_energy, cudaStream_t stream) const;
  void add_last_energy(Energy& energy, cudaStream_t stream) const;

 private:
  Solvent solvent_;
  int type_count_;
  int steps_per_warp_;
  Index work_items_;
  Array<PairAtom> atoms_;
  Array<float2> lennard_jones_;
  Array<int> first_mask_;  // of each atom, and one past the last
  Array<ExclusionMask> masks_;
  Array<double2> warp_energies_;  // nonbonded, gb
};

}  // namespace molvolt::cuda
