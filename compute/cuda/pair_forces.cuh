#pragma once

#include "compute/cuda/bonded_forces.cuh"
#include "compute/physics/obc2.hpp"

namespace molvolt::cuda {

// A PairAtom is what the pair kernels know of an atom besides its position.
struct alignas(16) PairAtom {
  float charge;  // times sqrt(k)
  int type;
  float radius, scaled_radius;
};

// An ExclusionMask flags which of the 32 atoms of `block` an atom's nonbonded sum leaves out.
struct ExclusionMask {
  int block;
  unsigned bits;
};

// PairForces computes Lennard-Jones, Coulomb and generalised Born between all pairs of atoms.
class PairForces {
 public:
  // The integrator gives an Outlet each new position, which it rounds for the pair kernels.
  struct Outlet {
    float4* rounded;

    __device__ void put(int atom, const Vec3d& position) const {
      const Vec3f at = position.as<float>();
      rounded[atom] = {at.x, at.y, at.z, 0};
    }
  };

  PairForces(const System& system, cudaStream_t stream);

  Outlet outlet() const { return {rounded_.data()}; }
  // The bonded terms take the first blocks of one of its kernels.
  void queue(const BondedWork& bonded, const Chain& chain) const;

 private:
  Solvent solvent_;
  BornMedium<float> medium_;
  int type_count_;
  LaunchSettings launch_;
  Array<float4> rounded_;
  Array<PairAtom> atoms_;
  Array<float2> lennard_jones_;
  Array<int> first_mask_;  // of each atom, and one past the last
  Array<ExclusionMask> masks_;
};

}  // namespace molvolt::cuda
