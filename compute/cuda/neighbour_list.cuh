#pragma once

#include "compute/cuda/chain.cuh"
#include "compute/physics/neighbours.hpp"

namespace molvolt::cuda {

// Each block of this many atoms has a list. A small block wastes fewer pairs beyond the cutoff, and its atoms' sums fit
// in a thread's registers.
constexpr int kBlockAtoms = 8;

// A Neighbour is one periodic image of an atom that lies near a block.
struct alignas(8) Neighbour {
  unsigned slot : 32 - kImageBits;
  unsigned image : kImageBits;
  unsigned partners : kBlockAtoms;  // a bit for each atom of the block that it has a pair with
  unsigned type : 32 - kBlockAtoms;
};

struct ListStatus {
  int stale;                // the next evaluation must make a new list
  int overflowed;           // so pairs are missing
  unsigned long long used;  // of the neighbours' places
};

struct alignas(8) BlockSpan {
  int first, count;  // of a block's neighbours
};

// A BoundingBox is a box about some atoms.
struct alignas(16) BoundingBox {
  Vec3f centre, half;
};

// A ListView is the neighbour list as kernels see it. A slot is an atom's place in the sorted order. The search for a
// block's neighbours narrows from groups of 32 runs, to runs of 32 slots, to atoms.
struct ListView {
  int atom_count, column_capacity, neighbour_capacity;
  Columns columns;
  float reach;
  const Cell* cell;
  ListStatus* status;

  const int* type_repels;

  const float* charges;  // these are by atom; times sqrt(k)
  const int *types, *first_excluded, *excluded;
  int* slots;
  Vec3d *listed, *homes;

  int* column_counts;            // zeros between two sorts
  unsigned long long* unsorted;  // by column: a key, and then an atom

  int2* atoms_and_types;  // these are by slot
  float4* sorted;         // wrapped position, and charge

  BoundingBox *runs, *groups;
  float4* shifts;  // of each image
  BlockSpan* spans;
  int* repelling;  // of each block: how many atoms have a Lennard-Jones term; they come first
  Neighbour* neighbours;

  MOLVOLT_HOST_DEVICE int run_count() const { return (atom_count + kWarpSize - 1) / kWarpSize; }
  MOLVOLT_HOST_DEVICE int group_count() const { return (run_count() + kWarpSize - 1) / kWarpSize; }
  MOLVOLT_HOST_DEVICE int block_count() const { return run_count() * (kWarpSize / kBlockAtoms); }

  // The integrator calls this with each new position.
  __device__ void put(int atom, const Vec3d& position) const {
    const Vec3f at = (position - homes[atom]).as<float>();
    sorted[slots[atom]] = {at.x, at.y, at.z, charges[atom]};
    if (has_strayed(position, listed[atom])) status->stale = 1;
  }
};

__device__ __forceinline__ Vec3f xyz(const float4& v) { return {v.x, v.y, v.z}; }

// A NeighbourList owns the list's memory, and makes the list on the GPU without waiting for the host.
// physics/neighbours.hpp has the scheme.
class NeighbourList {
 public:
  NeighbourList(const System& system, const Cell* cell, cudaStream_t stream);

  const ListView& view() const { return view_; }
  // Makes the list anew if it is stale. Whoever uses it then clears the flag.
  void queue(const Vec3d* positions, const Chain& chain) const;

 private:
  template <class T>
  T* own(Index count, cudaStream_t stream, const T* contents = nullptr);

  std::vector<Memory> memory_;
  ListView view_;
};

}  // namespace molvolt::cuda
