#include "compute/topology/clusters.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compute/model/errors.hpp"
#include "compute/model/units.hpp"

namespace molvolt {

std::vector<Cluster> find_clusters(const Topology& topology, const std::string& source) {
  std::vector<std::vector<const Bond*>> bonds_of(topology.atom_count());
  for (const Bond& bond : topology.bonds)
    if (bond.to_hydrogen)
      for (const int atom : bond.atom) bonds_of[atom].push_back(&bond);

  std::vector<Cluster> clusters;
  std::vector<int> place(topology.atom_count(), -1);
  for (int seed = 0; seed < topology.atom_count(); ++seed) {
    if (place[seed] >= 0) continue;
    Cluster cluster{};
    const auto add_atom = [&](int atom) {
      place[atom] = cluster.atom_count++;
      cluster.atom[place[atom]] = atom;
      cluster.inverse_mass[place[atom]] = kAccelerationUnit / topology.masses[atom];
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
    clusters.push_back(cluster);
  }
  std::ranges::stable_sort(clusters, std::greater{}, &Cluster::constraint_count);
  return clusters;
}

}  // namespace molvolt
