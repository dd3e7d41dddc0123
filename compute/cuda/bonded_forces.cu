#include <numeric>

#include "compute/cuda/bonded_forces.cuh"
#include "compute/cuda/launch.cuh"
#include "compute/physics/bonded.hpp"

namespace molvolt::cuda {
namespace {

template <class Term>
struct Terms {
  const Term* data;
  Index count;

  explicit Terms(const Array<Term>& array) : data(array.data()), count(array.size()) {}

  // Computes term t if there is one, and leaves t counting from the start of the next list.
  __device__ void take(Index& t, const Vec3d* positions, const ForceSums& sums, double* energies) const {
    if (t >= 0 && t < count) {
      const Term term = data[t];
      const TermForces<Term> result = evaluate(term, positions);
      energies[thread_index()] = result.energy;
#pragma unroll
      for (int a = 0; a < Term::kAtoms; ++a) sums.add_force(term.atom[a], result.on[a].template as<float>());
    }
    t -= count;
  }
};

__global__ void bonded(Terms<Bond> bonds, Terms<Angle> angles, Terms<Torsion> torsions, Terms<Pair14> pairs,
                       const Vec3d* positions, ForceSums sums, double* energies) {
  Index t = thread_index();
  bonds.take(t, positions, sums, energies);
  angles.take(t, positions, sums, energies);
  torsions.take(t, positions, sums, energies);
  pairs.take(t, positions, sums, energies);
}

}  // namespace

BondedForces::BondedForces(const Topology& topology, cudaStream_t stream)
    : bonds_(topology.bonds, stream),
      angles_(topology.angles, stream),
      torsions_(topology.torsions, stream),
      pairs_(topology.pairs14, stream),
      energies_(bonds_.size() + angles_.size() + torsions_.size() + pairs_.size()) {}

void BondedForces::queue(const Vec3d* positions, const ForceSums& sums, cudaStream_t stream) const {
  if (energies_.size() == 0) return;
  launch(bonded, one_thread_each(energies_.size(), 64, stream), Terms(bonds_), Terms(angles_), Terms(torsions_),
         Terms(pairs_), positions, sums, energies_.data());
}

Energy BondedForces::last_energy(cudaStream_t stream) const {
  const std::vector<double> energies = energies_.download(stream);
  auto next = energies.begin();
  const auto sum_of_next = [&](Index count) {
    next += count;
    return std::accumulate(next - count, next, 0.0);
  };
  return {.bond = sum_of_next(bonds_.size()),
          .angle = sum_of_next(angles_.size()),
          .torsion = sum_of_next(torsions_.size()),
          .nonbonded = sum_of_next(pairs_.size())};
}

}  // namespace molvolt::cuda
