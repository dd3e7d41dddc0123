#include "compute/engine/accuracy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "compute/cpu/sum.hpp"

namespace molvolt {

Verifier::Verifier(cpu::ThreadPool& pool, std::span<const PointCharge> charges, const Grid& grid,
                   const Potential& potential)
    : samples_(1000) {
  constexpr int kTriesPerSample = 64;
  pool.run(std::ssize(samples_), [&](Index n) {
    std::mt19937_64 random(n);
    for (int tries = 0; tries < kTriesPerSample; ++tries) {
      const auto at = static_cast<Index>(random() % grid.points());
      const Vec3d point = grid.point(at);
      const auto too_near = [&](const PointCharge& atom) {
        const Vec3d d = point - atom.position().as<double>();
        return dot(d, d) < 1;
      };
      if (std::ranges::any_of(charges, too_near)) continue;
      samples_[n] = {at, cpu::potential_at(charges, potential, point)};
      return;
    }
  });
}

std::optional<double> Verifier::error_of(std::span<const float> values) const {
  double error = 0;
  double size = 0;
  for (const auto [at, exact] : samples_) {
    if (at < 0) continue;
    error += (values[at] - exact) * (values[at] - exact);
    size += exact * exact;
  }
  if (size == 0) return std::nullopt;
  return std::sqrt(error / size);
}

std::string describe_wrong(double error) {
  return fmt::format("its map is wrong: the error against float64 is {:.1e}", error);
}

double relative_error(std::span<const Vec3d> got, std::span<const Vec3d> exact) {
  double error = 0;
  double size = 0;
  for (std::size_t i = 0; i < exact.size(); ++i) {
    error += dot(got[i] - exact[i], got[i] - exact[i]);
    size += dot(exact[i], exact[i]);
  }
  return error == 0 ? 0 : std::sqrt(error / size);
}

}  // namespace molvolt
