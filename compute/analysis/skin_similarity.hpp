#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "compute/core/mask.hpp"
#include "compute/core/structure.hpp"
#include "compute/core/transform.hpp"
#include "compute/cpu/thread_pool.hpp"

// Compares the potentials of many molecules, as PIPSA does: each pair over the points where both have their skin.
namespace molvolt {

// A Skin is the points of a lattice that lie just outside one molecule. All molecules share the lattice.
struct Skin {
  std::vector<std::uint64_t> keys;  // each names a point of the lattice
  std::vector<Vec3d> places;        // in the molecule's own coordinates
  std::vector<float> potentials;
};

// `motion` takes the molecule to the lattice's coordinates. The potentials are left to the caller.
Skin skin_of(const Structure& structure, const Mask& present, const Transform& motion);

using SquareMatrix = std::vector<std::vector<double>>;

// Hodgkin's index of each pair, from -1 to 1; NaN where the skins do not meet.
SquareMatrix hodgkin_indices(std::span<const Skin> skins, cpu::ThreadPool& pool);

// The tree of average linkage (UPGMA) over the distances √(2 − 2 × index), in Newick's format. NaN counts as 0.
std::string newick_tree(SquareMatrix indices, std::span<const std::string> names);

}  // namespace molvolt
