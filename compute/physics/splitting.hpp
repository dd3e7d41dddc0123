// Multilevel summation (Hardy, Stone and Schulten, Parallel Computing 35:164, 2009), with B-splines (Hardy et al.,
// J. Chem. Phys. 144:114112, 2016), and with the potential split into Gaussians.
//
// Each pair law is an integral of ρ(u) exp(-u²r²) over u, which the trapezoidal rule in ln u turns into a series of
// Gaussians, three to each doubling of the width. The narrow ones are summed over near pairs. Each lattice, twice as
// coarse as the last, carries the next three, and the coarsest all that are left. A Gaussian is a product of one factor
// for each axis, so a convolution is three short sweeps.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "compute/physics/dispatch.hpp"
#include "compute/physics/levels.hpp"

namespace molvolt {

// A Grade is one setting of the method's accuracy. kGrades lists them from the roughest to the finest.
struct Grade {
  double error;      // the relative error that it stays under on proteins and nucleic acids, for every pair law
  double sharpness;  // u of a lattice's narrowest Gaussian, times its spacing
  double reach;      // the cutoff, in spacings of the finest lattice
  int terms;         // of the near series
};

inline constexpr std::array<Grade, 4> kGrades{{
    {2e-3, 0.57, 3.6, 6},
    {1e-4, 0.47, 5.4, 10},
    {2e-5, 0.41, 6.7, kMostNearTerms},
    {4e-6, 0.34, 8.6, kMostNearTerms},
}};

template <class Work>
void with_near_series(const NearSeries& series, Work work) {
  with_law(series.law, [&](auto law) {
    with_constant<kGrades[0].terms, kGrades[1].terms, kMostNearTerms>(series.terms,
                                                                      [&](auto terms) { work(law, terms); });
  });
}

// The coarsest lattice holds all charges and points within so many of its points along each axis.
constexpr int kTopLevelSpan = 24;

// A Splitting divides a pair potential into its near series and the filters of each level.
class Splitting {
 public:
  // A Filter is a Gaussian as it acts between the splines' coefficients along one axis.
  struct Filter {
    double weight;             // kcal/(mol e²), of the product over three axes
    std::vector<double> taps;  // from the middle outwards
  };

  Splitting(const PairPotential& potential, const Grade& grade, double spacing);

  const NearSeries& near() const { return near_; }
  std::vector<Filter> filters(int level, bool is_top) const;

 private:
  double sharpness_of(int gaussian) const;  // u, in 1/Å
  double weight_of(int gaussian) const;
  void fit_near_series();

  PairPotential potential_;
  Grade grade_;
  double spacing_;
  NearSeries near_{};
  std::vector<std::vector<double>> taps_;  // of each Gaussian that a level can have
};

}  // namespace molvolt
