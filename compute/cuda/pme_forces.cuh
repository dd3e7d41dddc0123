#pragma once

#include "compute/cuda/bonded_forces.cuh"
#include "compute/cuda/fft.hpp"
#include "compute/cuda/near_pairs.cuh"
#include "compute/physics/ewald.hpp"

namespace molvolt::cuda {

// PmeForces computes the forces in a periodic box. The pairs, the lattice and the bonded terms run side by side.
class PmeForces {
 public:
  using Outlet = ListView;

  PmeForces(const System& system, cudaStream_t stream);

  const Outlet& outlet() const { return list_.view(); }
  void queue(const BondedWork& bonded, const Chain& given);

  // Setting the box makes the list stale; `list_now` makes it for the positions that were last put.
  void set_cell(const Cell& cell, cudaStream_t stream);
  void list_now(const Vec3d* positions, cudaStream_t stream);
  double constant_energy(const Cell& cell) const { return ewald_.energy_of(cell); }
  bool has_overflowed(cudaStream_t stream) const;

 private:
  void queue_lattice(const ForceJob& job, const Chain& chain);

  Ewald ewald_;
  Array<Cell> cells_;  // the box, and its reciprocal
  NeighbourList list_;
  NearPairs pairs_;
  Array<float> moduli_;
  Array<int> spread_;
  Array<float> values_;
  Array<Wave<float>> waves_;
  std::unique_ptr<StreamFft> fft_;
  std::array<Stream, 2> sides_;
  Event meeting_ = make_event(cudaEventDisableTiming);
};

}  // namespace molvolt::cuda
