#pragma once

#include <cmath>
#include <span>

#include "compute/ops/map_ops.hpp"

// Statistics of one quantity over frames.
namespace molvolt {

// A RunningMean gives the mean and the standard deviation of values that come one by one.
struct RunningMean : Moments {
  double count = 0;

  RunningMean() : Moments{} {}
  void add(double value) { Moments::operator=(merged(*this, count++, {value, 0}, 1)); }
  double deviation() const { return count > 1 ? std::sqrt(squares / count) : NAN; }
};

// The standard error of the mean of two or more values. Neighbouring frames are alike, so the count is divided by the
// statistical inefficiency, which sums the autocorrelation until that first falls to zero (Chodera et al., 2007).
inline double standard_error(std::span<const double> values) {
  RunningMean all;
  for (const double value : values) all.add(value);
  double inefficiency = 1;
  for (std::size_t lag = 1; lag < values.size(); ++lag) {
    double products = 0;
    for (std::size_t n = lag; n < values.size(); ++n) products += (values[n] - all.mean) * (values[n - lag] - all.mean);
    if (products <= 0) break;
    inefficiency += 2 * products / all.squares;
  }
  return std::sqrt(all.squares / (all.count - 1) * inefficiency / all.count);
}

}  // namespace molvolt
