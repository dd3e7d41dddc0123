#pragma once

#include "compute/cuda/chain.cuh"
#include "compute/physics/term_lists.hpp"

// Terms with a fixed list of atoms, a thread each.
namespace molvolt::cuda {

static_assert(TermLists::kAlignment == kWarpSize);

// BondedWork evaluates one slot of the term lists on each thread, and adds its forces to the job's sums.
struct BondedWork {
  TermLists terms;
  ForceJob job;

  MOLVOLT_HOST_DEVICE int slots() const { return job.energy != nullptr ? terms.all_slots : terms.flexible_slots; }

  __device__ Vec3d position(int atom) const { return load_fresh(job.positions[atom]); }
  __device__ void push(int atom, const Vec3d& force) const { job.sums.add_force(atom, force.as<float>()); }

  __device__ __forceinline__ void operator()(Index slot) const {
    if (slot >= slots()) return;
    const TermLists::Share share = terms.evaluate_slot(static_cast<int>(slot), *this);
    if (job.energy != nullptr) add_energy(share.place_in(*job.energy), share.energy);
  }
};

// BondedForces owns a system's term lists in the GPU's memory.
class BondedForces {
 public:
  BondedForces(const System& system, cudaStream_t stream)
      : terms_(list_terms(system, [&](const void* bytes, Index size) {
          copy(kept_.emplace_back(allocate(size)).get(), bytes, size, stream);
          return kept_.back().get();
        })) {}

  BondedWork work(const ForceJob& job) const { return {terms_, job}; }

 private:
  std::vector<Memory> kept_;
  TermLists terms_;
};

}  // namespace molvolt::cuda
