#include "compute/topology/clusters.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compute/core/errors.hpp"
#include "compute/core/units.hpp"

namespace molvolt {

namespace {

// Gives zeros unless the cluster is like a rigid water: three atoms, all joined, of which two have the same mass and
// bond length.
Cluster::Triangle triangle_of(const Cluster& cluster) {
  const auto& [first, second, base, unused] = cluster.constraint;
  if (cluster.atom_count != 3 || cluster.constraint_count != 3 || first.length != second.length ||
      cluster.inverse_mass[1] != cluster.inverse_mass[2] || !(base.length < 2 * first.length))
    return {};
  const double height = std::sqrt(first.length * first.length - base.length * base.length / 4);
  const double share = 1 / (2 + cluster.inverse_mass[1] / cluster.inverse_mass[0]);
  return {2 * share * height, (1 - 2 * share) * height, base.length / 2, share};
}

}  // namespace

// Hopkins, Le Grand, Walker and Roitberg, J. Chem. Theory Comput. 11:1864 (2015). Rigid water keeps its masses.
std::vector<double> with_heavy_hydrogens(const Topology& topology, const std::string& source) {
  constexpr double kHeavyHydrogen = 3.024;
  std::vector<double> masses = topology.masses;
  for (const Cluster& cluster : find_clusters(topology, masses, source)) {
    if (cluster.constraint_count >= cluster.atom_count) continue;
    const std::span atoms(cluster.atom, cluster.atom_count);
    const int heavy = std::ranges::max(atoms, {}, [&](int atom) { return masses[atom]; });
    double needed = 0;
    for (const int atom : atoms) needed += std::max(kHeavyHydrogen - masses[atom], 0.0);
    if (masses[heavy] - needed < kHeavyHydrogen) continue;
    for (const int atom : atoms) masses[atom] = std::max(masses[atom], kHeavyHydrogen);
    masses[heavy] -= needed;
  }
  return masses;
}

std::vector<Cluster> find_clusters(const Topology& topology, std::span<const double> masses,
                                   const std::string& source) {
  std::vector<std::vector<const Bond*>> bonds_of(topology.atom_count());
  for (const Bond& bond : topology.bonds)
    if (bond.to_hydrogen)
      for (const int atom : bond.atom) bonds_of[atom].push_back(&bond);

  std::vector<Cluster> clusters;
  std::vector<int> place(topology.atom_count(), -1);
  for (int seed = 0; seed < topology.atom_count(); ++seed) {
    if (place[seed] >= 0 || masses[seed] == 0) continue;  // an extra point is placed, and not moved
    Cluster cluster{};
    const auto add_atom = [&](int atom) {
      place[atom] = cluster.atom_count++;
      cluster.atom[place[atom]] = atom;
      cluster.inverse_mass[place[atom]] = kAccelerationUnit / masses[atom];
      cluster.charge[place[atom]] = static_cast<float>(topology.charges[atom]);
    };
    add_atom(seed);
    for (int a = 0; a < cluster.atom_count; ++a) {
      for (const Bond* bond : bonds_of[cluster.atom[a]]) {
        const int other = bond->atom[0] + bond->atom[1] - cluster.atom[a];
        if (place[other] >= 0 && place[other] < a) continue;  // already taken from its other end
        if (cluster.constraint_count == Cluster::kMaxConstraints) {
          throw InputError(source, fmt::format("atom {} is in a group joined by more than {} bonds to hydrogen, which "
                                               "molvolt cannot constrain",
                                               other + 1, Cluster::kMaxConstraints));
        }
        if (place[other] < 0) add_atom(other);
        cluster.constraint[cluster.constraint_count++] = {a, place[other], bond->length};
      }
    }
    cluster.triangle = triangle_of(cluster);
    clusters.push_back(cluster);
  }
  std::ranges::stable_sort(clusters, std::greater{}, &Cluster::kind);
  return clusters;
}

}  // namespace molvolt
