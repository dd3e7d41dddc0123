#include "compute/core/cell.hpp"

#include <numbers>

#include "compute/core/axes.hpp"
#include "compute/core/limits.hpp"

namespace molvolt {
namespace {

constexpr double kDegree = std::numbers::pi / 180;

double cosine(double degrees) { return std::abs(degrees - 90) < 1e-4 ? 0 : std::cos(degrees * kDegree); }

// How many times an earlier edge must be subtracted from one that leans by this ratio. An octahedron's edges lean by
// exactly a half, which rounding must not tip.
double whole_leans(double ratio) { return std::abs(ratio) < 0.501 ? 0 : std::rint(ratio); }

}  // namespace

std::optional<Cell> reduced(Cell cell) {
  constexpr double kNarrowest = 1.5;
  for (const double side : {cell.a.x, cell.b.y, cell.c.z})
    if (!(side > kNarrowest)) return std::nullopt;
  if (!(length(lengths_of(cell)) < kMaxCoordinate)) return std::nullopt;
  cell.c -= cell.b * whole_leans(cell.c.y / cell.b.y);
  cell.c -= cell.a * whole_leans(cell.c.x / cell.a.x);
  cell.b -= cell.a * whole_leans(cell.b.x / cell.a.x);
  return cell;
}

std::optional<Cell> cell_of(const Vec3d& lengths, const Vec3d& degrees) {
  const double gamma = cosine(degrees.z);
  const double sine = std::sqrt(1 - gamma * gamma);
  const double x = cosine(degrees.y);
  const double y = (cosine(degrees.x) - x * gamma) / sine;
  return reduced(
      {{lengths.x, 0, 0}, Vec3d{gamma, sine, 0} * lengths.y, Vec3d{x, y, std::sqrt(1 - x * x - y * y)} * lengths.z});
}

Vec3d lengths_of(const Cell& cell) { return {length(cell.a), length(cell.b), length(cell.c)}; }

Vec3d degrees_of(const Cell& cell) {
  return {degrees_between(cell.b, cell.c), degrees_between(cell.a, cell.c), degrees_between(cell.a, cell.b)};
}

Vec3d nearest_image(const Cell& cell, const Vec3d& point) {
  const Vec3d inside = point - cell.home_of(point);
  Vec3d nearest = inside;
  if (cell.is_rectangular() || length(inside) < cell.width() / 2) return nearest;
  for (int n = 0; n < 27; ++n) {
    const Vec3d image = inside + cell.at(Vec3<int>{n / 9 - 1, n / 3 % 3 - 1, n % 3 - 1}.as<double>());
    if (dot(image, image) < dot(nearest, nearest)) nearest = image;
  }
  return nearest;
}

}  // namespace molvolt
