#pragma once

#include "compute/core/pair_potential.hpp"
#include "compute/core/units.hpp"
#include "compute/physics/dispatch.hpp"
#include "compute/physics/scalar.hpp"

// The formulas that SIMD code needs are .inc files with no guard and no namespace: it must include
// them again inside each instruction set's namespace, or the compiler cannot inline them.
namespace molvolt {

// Added to every r² of the sum, so that a grid point on an atom stays finite.
constexpr double kSoftening = 1e-8;

// Kernels that divide r² by q² take a smaller charge for zero, since the quotient could overflow.
constexpr float kLeastCharge = 1e-12F;

// A SmoothSeries gives erf(αr)/r and its slope within the cutoff, as polynomials in r² × scale - 1. They spare an
// exponential and a division.
constexpr int kSmoothTerms = 15;
template <class T, int terms = kSmoothTerms>
struct SmoothSeries {
  T cutoff2, scale;
  T energy[terms], slope[terms];
};

// A NearSeries gives what the lattices of multilevel summation carry of a pair's potential within the cutoff, as a
// polynomial in 1 - r². Lengths are in cutoffs.
constexpr int kMostNearTerms = 13;
struct NearSeries {
  PairLaw law;
  int terms;
  float cutoff;  // Å
  float kappa;
  float scale;  // to kcal/(mol e)
  float smooth[kMostNearTerms];
};

#include "compute/physics/pair_forces.inc"
#include "compute/physics/pair_potential.inc"
//
#include "compute/physics/near_potential.inc"

// pair_potential in float64, for code that is not compiled for each law. It too leaves out the prefactor.
MOLVOLT_HOST_DEVICE double pair_potential_of(const PairPotential& potential, double charge, double r2) {
  return with_law(potential.law,
                  [&](auto law) { return pair_potential<decltype(law)::value>(charge, r2, potential.kappa); });
}

}  // namespace molvolt
