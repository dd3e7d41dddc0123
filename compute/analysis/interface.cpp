#include "compute/analysis/interface.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "compute/core/axes.hpp"
#include "compute/core/structure.hpp"
#include "compute/topology/cell_list.hpp"

namespace molvolt {
namespace {

constexpr int kDotsPerAtom = 160;

// GrownSpheres are a solute's spheres, each grown by the probe's radius.
class GrownSpheres {
 public:
  struct Sphere {
    Vec3f centre;
    float radius;
  };

  // Only those that reach into the box are kept.
  GrownSpheres(const Solute& solute, float probe, const Box& box)
      : solute_(solute), probe_(probe), largest_(std::ranges::max(solute.radii) + probe), cells_(largest_ + 2) {
    const Box reach = widened(box, largest_);
    for (int i = 0; i < solute.size(); ++i)
      if (const Vec3d centre = solute.atoms[i].position().as<double>(); solute.radii[i] > 0 && reach.contains(centre))
        cells_.insert(i, centre);
  }

  // The nearest come first, since they cover most.
  std::vector<Sphere> overlapping(const Sphere& sphere, int except = -1) const {
    std::vector<Sphere> found;
    cells_.around(sphere.centre.as<double>(), sphere.radius + largest_, [&](int i) {
      const Sphere other{solute_.atoms[i].position() - sphere.centre, solute_.radii[i] + probe_};
      if (i != except && length(other.centre) < sphere.radius + other.radius) found.push_back(other);
    });
    std::ranges::sort(found, {}, [](const Sphere& other) { return dot(other.centre, other.centre); });
    return found;
  }

 private:
  const Solute& solute_;
  float probe_, largest_;
  CellList cells_;
};

bool is_covered(const Vec3f& offset, std::span<const GrownSpheres::Sphere> around) {
  return std::ranges::any_of(around, [&](const GrownSpheres::Sphere& other) {
    return dot(offset - other.centre, offset - other.centre) < other.radius * other.radius;
  });
}

}  // namespace

std::vector<InterfaceDot> buried_dots(const Solute& side, const Solute& other, double probe_radius) {
  std::array<Vec3f, kDotsPerAtom> directions;
  for (int n = 0; n < kDotsPerAtom; ++n) directions[n] = spiral_direction(n, kDotsPerAtom).as<float>();
  const auto probe = static_cast<float>(probe_radius);
  const Box near_other = widened(other.box(), 2 * probe + std::ranges::max(side.radii));
  const GrownSpheres others(other, probe, widened(side.box(), probe));
  const GrownSpheres own(side, probe, widened(other.box(), probe));

  std::vector<InterfaceDot> dots;
  for (int i = 0; i < side.size(); ++i) {
    const GrownSpheres::Sphere sphere{side.atoms[i].position(), side.radii[i] + probe};
    if (side.radii[i] == 0 || !near_other.contains(sphere.centre.as<double>())) continue;
    const auto of_other = others.overlapping(sphere);
    if (of_other.empty()) continue;
    const auto of_own = own.overlapping(sphere, i);
    const float area = 4 * std::numbers::pi_v<float> * sphere.radius * sphere.radius / kDotsPerAtom;
    for (const Vec3f& direction : directions)
      if (!is_covered(direction * sphere.radius, of_own) && is_covered(direction * sphere.radius, of_other))
        dots.push_back({sphere.centre + direction * side.radii[i], area, side.sources[i]});
  }
  return dots;
}

// As McCoy, Epa and Colman (J. Mol. Biol. 268:570, 1997) do, this correlates the potentials that each side's charges
// make in the complex. Those are capped, or a few dots beside hydrogen bonds would decide. Their means are not taken
// off, so that opposite net charges count too.
double score_complementarity(std::span<InterfaceDot> dots, std::span<const double> of_part,
                             std::span<const double> of_partner, double inner_dielectric) {
  constexpr double kCap = 24;  // kcal/(mol e), in a dielectric constant of 1
  const auto capped = [&](double potential) {
    return std::isnan(potential) ? 0 : std::tanh(potential * inner_dielectric / kCap);
  };
  double products = 0, part_squares = 0, partner_squares = 0;
  for (std::size_t n = 0; n < dots.size(); ++n) {
    const double a = capped(of_part[n]), b = capped(of_partner[n]);
    dots[n].complementarity = static_cast<float>(std::copysign(std::sqrt(std::abs(a * b)), -a * b));
    products += dots[n].area * a * b;
    part_squares += dots[n].area * a * a;
    partner_squares += dots[n].area * b * b;
  }
  return part_squares * partner_squares > 0 ? -products / std::sqrt(part_squares * partner_squares) : NAN;
}

void paint_complementarity(std::span<const InterfaceDot> dots, std::span<SurfaceVertex> vertices) {
  constexpr float kReach = 1.4F;        // Å
  constexpr float kLeastWeight = 0.3F;  // what a vertex with few dots around it is diluted by
  CellList cells(2 * kReach, dots.size());
  std::vector<Vec3d> positions;
  positions.reserve(dots.size());
  for (int n = 0; n < std::ssize(dots); ++n) cells.insert(n, positions.emplace_back(dots[n].position.as<double>()));
  const Box near = widened(bounding_box(positions), kReach);
  for (SurfaceVertex& vertex : vertices) {
    float sum = 0, weights = kLeastWeight;
    if (!dots.empty() && near.contains(vertex.position.as<double>())) {
      cells.around(vertex.position.as<double>(), kReach, [&](int n) {
        const Vec3f d = dots[n].position - vertex.position;
        const float weight = std::max(0.0F, 1 - dot(d, d) / (kReach * kReach));
        sum += weight * weight * dots[n].complementarity;
        weights += weight * weight;
      });
    }
    vertex.potential = sum / weights;
  }
}

}  // namespace molvolt
