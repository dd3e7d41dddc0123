#pragma once

#include "compute/cuda/chain.cuh"
#include "compute/physics/neighbours.hpp"

namespace molvolt::cuda {

// A Neighbour is one periodic image of an atom that lies near a block.
struct alignas(8) Neighbour {
  unsigned slot : 32 - kImageBits;
  unsigned image : kImageBits;
  unsigned partners;  // a bit for each atom of the block that it has a pair with
};

struct ListStatus {
  int stale;       // the next evaluation must make a new list
  int tiles;       // in use
  int overflowed;  // so pairs are missing
};

// A ListView is the neighbour list as kernels see it. A slot is an atom's place in the sorted order, a block is 32
// slots, and a tile is 32 neighbours of one block.
struct ListView {
  int atom_count, tile_capacity;
  Columns columns;
  float reach;
  const Cell* cell;
  ListStatus* status;

  const float* charges;  // these are by atom; times sqrt(k)
  const int *types, *first_excluded, *excluded;
  std::uint32_t* keys;
  int* slots;
  Vec3d *listed, *homes;

  unsigned long long* unsorted;  // these are by slot
  int2* atoms_and_types;
  float4* sorted;  // wrapped position, and charge

  float4 *centres, *halves;  // of each block's box
  int* tile_blocks;
  Neighbour* neighbours;

  // The integrator calls this with each new position.
  __device__ void put(int atom, const Vec3d& position) const {
    const Vec3f at = (position - homes[atom]).as<float>();
    sorted[slots[atom]] = {at.x, at.y, at.z, charges[atom]};
    keys[atom] = columns.key(*cell, position);
    if (has_strayed(position, listed[atom])) status->stale = 1;
  }
};

// A NeighbourList owns the list's memory, and makes the list on the GPU without waiting for the host.
// physics/neighbours.hpp has the scheme.
class NeighbourList {
 public:
  NeighbourList(const System& system, const Cell* cell, cudaStream_t stream);

  const ListView& view() const { return view_; }
  // Makes the list anew if it is stale, for the positions that were last put. Whoever uses it then clears the flag.
  void queue(const Vec3d* positions, const Chain& chain) const;

 private:
  template <class T>
  T* own(Index count, cudaStream_t stream, const T* contents = nullptr);

  std::vector<Memory> memory_;
  ListView view_;
};

}  // namespace molvolt::cuda
