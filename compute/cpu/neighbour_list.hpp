#pragma once

#include <span>
#include <vector>

#include "compute/cpu/static_partition.hpp"
#include "compute/physics/neighbours.hpp"

namespace molvolt::cpu {

// A Neighbour is one periodic image of an atom that lies near a block.
struct Neighbour {
  int slot;
  std::uint16_t image;
  std::uint16_t partners;  // a bit for each atom of the block that it has a pair with
};

// A NeighbourList sorts the atoms into blocks and lists each block's neighbours, as physics/neighbours.hpp describes. A
// slot is an atom's place in the sorted order. Each pair is in one block's list.
class NeighbourList {
 public:
  NeighbourList(StaticPartition& partition, const System& system, int block_atoms);

  void build(std::span<const Vec3d> positions, const Cell& cell);

  std::vector<int> atoms;    // in each slot
  std::vector<Vec3d> homes;  // for each slot, what wraps its atom into the brick
  std::vector<std::vector<Neighbour>> of_block;

 private:
  void list_block(int block, const Cell& cell, std::vector<std::uint16_t>& excluded);

  StaticPartition& partition_;
  int block_atoms_;
  float reach_;
  Columns columns_;
  Exclusions exclusions_;
  std::vector<int> slots_;  // of each atom
  std::vector<std::uint32_t> keys_;
  std::vector<int> column_starts_;
  std::vector<Vec3f> wrapped_;
};

}  // namespace molvolt::cpu
