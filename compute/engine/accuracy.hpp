#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compute/cpu/thread_pool.hpp"
#include "compute/model/errors.hpp"
#include "compute/model/sum_job.hpp"

namespace molvolt {

// Holds maps against float64, on 1,000 seeded points that each lie 1 Å or more from every atom, or on as many as can
// be found.
class Verifier {
 public:
  Verifier(cpu::ThreadPool& pool, std::span<const PointCharge> charges, const Grid& grid, const Potential& potential);

  // The relative L2 error. Nothing if there is no such point.
  std::optional<double> error_of(std::span<const float> values) const;

 private:
  struct Sample {
    Index at = -1;
    double exact = 0;
  };
  std::vector<Sample> samples_;
};

// Single precision stays far below this. A kernel that does not has no time worth showing.
constexpr double kWrongAbove = 1e-4;
inline bool is_wrong(const std::optional<double>& error) { return error && !(*error <= kWrongAbove); }

std::string describe_wrong(double error);

double relative_error(std::span<const Vec3d> got, std::span<const Vec3d> exact);

}  // namespace molvolt
