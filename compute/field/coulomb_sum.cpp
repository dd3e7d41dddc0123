#include "compute/field/coulomb_sum.hpp"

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

// The other charges' potential at an atom is their mean over six points close round it, since that potential has no
// curvature on average. The atom's own part of that mean is small and known, so no sum has to leave an atom out.
double CoulombSum::energy(const ChargeSet& charges, double prefactor) {
  constexpr int kAround = 6;
  constexpr float kDistance = 1.0F / 16;  // Å
  std::vector<PointCharge> atoms = charges.download();
  std::erase_if(atoms, [](const PointCharge& atom) { return atom.charge == 0; });
  std::vector<CoulombSite> sites;
  std::vector<Vec3d> positions;
  for (const PointCharge& atom : atoms) {
    positions.push_back(atom.position().as<double>());
    for (int n = 0; n < kAround; ++n)
      sites.emplace_back(atom.position()).position[n / 2] += n % 2 == 0 ? kDistance : -kDistance;
  }
  if (atoms.size() < 2) return 0;
  DeviceArray<CoulombSite> on_device(device_);
  sum(charges, 1, widened(bounding_box(positions), 1), on_device.upload(sites), std::ssize(sites));
  sites = on_device.download();

  double sum = 0;
  for (std::size_t n = 0; n < sites.size(); ++n) {
    const double charge = atoms[n / kAround].charge;
    const Vec3d d = sites[n].position.as<double>() - positions[n / kAround];
    sum += charge * (sites[n].potential - pair_potential<PairLaw::vacuum>(charge, dot(d, d) + kSoftening, 0.0));
  }
  return prefactor * sum / (2 * kAround);
}

}  // namespace molvolt
