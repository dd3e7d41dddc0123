#pragma once

#include <cstdint>
#include <vector>

#include "compute/core/dynamics.hpp"
#include "compute/core/topology.hpp"
#include "compute/physics/obc2.hpp"

// The loops over all pairs of atoms, in SIMD registers. Row i pairs atom i with each later atom.
namespace molvolt::cpu {

// Arrays run this far past the last atom, so that a row's last vector can be loaded whole.
constexpr int kPairPadding = 16;

// PairInputs are what the loops over all pairs read, with one array for each quantity.
template <class T>
struct PairInputs {
  const Topology* topology;
  std::vector<T> x, y, z;
  std::vector<T> charge;          // times sqrt(k)
  std::vector<std::vector<T>> a;  // Lennard-Jones, between each type and each atom
  std::vector<std::vector<T>> b;
  std::vector<T> offset_radius, scaled_radius;
  std::vector<T> born_radius;  // for PairPass::forces_in_water
  std::vector<T> by_integral;  // dE/dI, for PairPass::born_forces
  BornMedium<T> medium;
};

// PairSums are what one share of the rows adds up. Each share has its own, so threads never write to one place and the
// result does not depend on which thread took which.
template <class T>
struct alignas(64) PairSums {
  std::vector<T> fx, fy, fz;
  std::vector<T> integral;
  std::vector<T> by_radius;  // dE/dR
  std::vector<T> included;   // scratch: 1, or 0 for the atoms that the current row excludes
  Energy energy;
};

enum class PairPass : std::uint8_t { forces_in_vacuum, born_integrals, forces_in_water, born_forces };

// Adds rows first, first + stride, ... to `sums`.
void add_pair_rows(PairPass pass, const PairInputs<float>& inputs, int first, int stride, PairSums<float>& sums);
void add_pair_rows(PairPass pass, const PairInputs<double>& inputs, int first, int stride, PairSums<double>& sums);

}  // namespace molvolt::cpu
