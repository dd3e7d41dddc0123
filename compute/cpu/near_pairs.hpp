#pragma once

#include <span>

#include "compute/cpu/neighbour_list.hpp"
#include "compute/physics/formulas.hpp"

// The pairs within the cutoff. A block of atoms fills a SIMD register, and meets its neighbours one at a time.
namespace molvolt::cpu {

template <class T>
struct NearAtom {
  Vec3<T> position;  // wrapped
  T charge;          // times sqrt(k)
  int type;
};

// NearInputs are what the loop over near pairs reads. A slot is an atom's place in the neighbour list's order.
template <class T>
struct NearInputs {
  const Topology* topology;
  SmoothSeries<T> series;
  std::vector<NearAtom<T>> atoms;  // by slot, and padded to whole blocks
  std::vector<Vec3<T>> shifts;     // the shift of each periodic image
};

int near_block_atoms(std::size_t number_bytes);

// Each adds a block's pairs to the forces, which are by slot. It returns their energy, if asked.
double add_near_pairs(const NearInputs<float>& inputs, int block, std::span<const Neighbour> list, bool with_energy,
                      Vec3f* forces);
double add_near_pairs(const NearInputs<double>& inputs, int block, std::span<const Neighbour> list, bool with_energy,
                      Vec3d* forces);

}  // namespace molvolt::cpu
