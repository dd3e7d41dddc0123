#include "compute/field/coulomb_sum.hpp"

#include <algorithm>
#include <vector>

#include "compute/ops/device_op.hpp"

namespace molvolt {

void CoulombSum::sum(const ChargeSet& charges, double prefactor, const Box& box, CoulombSite* sites, Index count) {
  constexpr Index kMostSummedDirectly = 25'000;
  constexpr int kGrade = 2;
  constexpr double kSiteSpacing = 1.5;  // Å; the lattice is planned as for a grid with about as many points as sites
  if (count == 0) return;
  const PairPotential potential{PairLaw::vacuum, prefactor};
  if (charges.charged_count() <= kMostSummedDirectly)
    return device_.apply({SumAtTargets{charges.on_device().data(), charges.charged_count(), potential, {sites}}},
                         count);

  const Grid around{((box.high - box.low) * (1 / kSiteSpacing)).as<Index>() + Vec3<Index>{2, 2, 2},
                    box.low,
                    {kSiteSpacing, kSiteSpacing, kSiteSpacing}};
  MultilevelSum& levels = levels_ ? *levels_ : levels_.emplace(device_);
  levels.take(charges.on_device().data(), charges.charged_count(), around, potential, kGrade);
  levels.sum_at({sites}, count);
}

std::vector<double> CoulombSum::potentials_at(const ChargeSet& charges, double prefactor,
                                              std::span<const Vec3f> points) {
  if (points.empty()) return {};
  std::vector<CoulombSite> sites;
  sites.reserve(points.size());
  Box box{points[0].as<double>(), points[0].as<double>()};
  for (const Vec3f& point : points) {
    sites.push_back({point, 0});
    box = enclosing(box, {point.as<double>(), point.as<double>()});
  }
  sum(charges, prefactor, widened(box, 1), sites_.upload(sites), std::ssize(sites));
  std::vector<double> potentials(points.size());
  std::ranges::transform(sites_.download(), potentials.begin(), &CoulombSite::potential);
  return potentials;
}

// The other charges' potential at an atom is their mean over six points close round it, since that potential has no
// curvature on average. The atom's own part of that mean is small and known, so no sum has to leave an atom out.
std::vector<double> CoulombSum::energies(const ChargeSet& charges, double prefactor) {
  constexpr int kAround = 6;
  constexpr float kDistance = 1.0F / 16;  // Å
  const std::vector<PointCharge> atoms = charges.download();
  std::vector<std::size_t> charged;
  std::vector<Vec3f> points;
  for (std::size_t i = 0; i < atoms.size(); ++i) {
    if (atoms[i].charge == 0) continue;
    charged.push_back(i);
    for (int n = 0; n < kAround; ++n)
      points.emplace_back(atoms[i].position())[n / 2] += n % 2 == 0 ? kDistance : -kDistance;
  }
  std::vector<double> energies(atoms.size());
  if (charged.size() < 2) return energies;
  const std::vector<double> potentials = potentials_at(charges, 1, points);
  for (std::size_t n = 0; n < points.size(); ++n) {
    const PointCharge& atom = atoms[charged[n / kAround]];
    const double charge = atom.charge;
    const Vec3d d = points[n].as<double>() - atom.position().as<double>();
    const double own = pair_potential<PairLaw::vacuum>(charge, dot(d, d) + kSoftening, 0.0);
    energies[charged[n / kAround]] += prefactor * charge * (potentials[n] - own) / (2 * kAround);
  }
  return energies;
}

}  // namespace molvolt
