#include "compute/analysis/ion_placer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compute/cpu/sum.hpp"
#include "compute/ops/device_op.hpp"

namespace molvolt {

bool IonPlacer::place(const Job& job, std::span<const PointCharge> atoms, Measures& measures,
                      const Progress& progress) {
  constexpr Index kLanes = 4093;   // a prime
  constexpr Index kFinalists = 6;  // float64 decides between these
  const Grid& grid = job.map.grid;
  std::vector<AtomSphere> barred;
  for (std::size_t i = 0; i < atoms.size(); ++i)
    if (job.implicit == nullptr || !job.implicit->atoms[i].is_solvent)
      barred.push_back({{atoms[i].position(), static_cast<float>(job.spacing.from_atoms)}});
  float* energies = energies_.resize(grid.points());
  device_.apply({StartEnergies{job.map, sorter_.sort(barred), static_cast<float>(job.charge), energies,
                               static_cast<float>(job.barred_from), static_cast<float>(job.barred_to)}},
                grid.points());

  std::vector<PointCharge> charges(atoms.begin(), atoms.end());
  measures.ions.clear();
  measures.ion_energies.clear();
  for (Index placed = 0; placed < job.count; ++placed) {
    if (!progress(static_cast<double>(placed) / static_cast<double>(job.count))) return false;
    if (placed > 0)
      device_.apply({AddIon{grid, job.potential, charges.back(), job.spacing.from_ions, energies}}, grid.points());
    device_.apply({FindLowest{energies, grid.points(), kLanes, lows_.resize(kLanes)}}, kLanes);
    std::vector<FindLowest::Low> lows = lows_.download();
    std::ranges::partial_sort(lows, lows.begin() + kFinalists, {}, &FindLowest::Low::energy);
    if (std::isinf(lows[0].energy))
      throw std::runtime_error(fmt::format(
          "the grid has room for only {} of the {} ions; add padding, or let them come closer", placed, job.count));

    std::pair<double, Index> best{INFINITY, 0};
    for (const auto& [energy, at] : std::span(lows).first(kFinalists))
      if (std::isfinite(energy))
        best = std::min(
            best,
            {job.map_is_sum ? job.charge * cpu::potential_at(charges, job.potential, grid.point(at)) : energy, at});
    measures.ion_energies.push_back(best.first);
    charges.push_back(point_charge(measures.ions.emplace_back(grid.point(best.second)), job.charge));
  }
  return true;
}

}  // namespace molvolt
