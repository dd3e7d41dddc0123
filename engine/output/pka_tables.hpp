#pragma once

#include <span>

#include "compute/analysis/series.hpp"
#include "compute/io/table.hpp"
#include "compute/titration/titration.hpp"

namespace molvolt {

// MeanTitration gathers the titrations of a molecule's frames.
class MeanTitration {
 public:
  void add(const Titration& titration);

  // Its curves are the mean protonations. Its pKa values, causes and couplings are the frames' means.
  Titration mean() const;
  std::vector<double> deviations() const;  // of each site's pKa; NaN for one frame

 private:
  struct Sums {
    RunningMean pka;
    std::array<double, TitrationCurve::kPoints> with{}, without{};
  };
  Titration total_;
  std::vector<Sums> sums_;
  std::map<std::pair<int, int>, RunningMean> couplings_;
  double frames_ = 0;
};

Table site_table(const Structure& structure, const Titration& titration, double ph,
                 std::span<const double> deviations = {});
Table coupling_table(const Structure& structure, const Titration& titration);

// The net charge at each pH from 0 to 14, and if there is a structure each site's charge.
Table curve_table(const Titration& titration, const Structure* structure = nullptr);

}  // namespace molvolt
