// These ops keep an ion's energy at each grid point, which is infinite where it may not go.
#pragma once

#include "compute/core/sum_job.hpp"
#include "compute/ops/map_view.hpp"
#include "compute/ops/sphere_cells.hpp"
#include "compute/physics/formulas.hpp"

namespace molvolt {

// StartEnergies sets the energy at each grid point from the map, and to infinity inside the barred spheres and
// between the barred heights.
struct StartEnergies {
  MapView map;
  SphereCells barred;
  float charge;
  float* energies;
  float barred_from = 0, barred_to = 0;

  MOLVOLT_HOST_DEVICE void operator()(Index at) const {
    const Vec3f point = map.grid.point(at).as<float>();
    energies[at] =
        barred.covers(point) || (point.z > barred_from && point.z < barred_to) ? INFINITY : charge * map.values[at];
  }
};

// AddIon updates the energy at each grid point for one more ion of the same kind.
struct AddIon {
  Grid grid;
  PairPotential potential;
  PointCharge ion;
  double least_distance;
  float* energies;

  MOLVOLT_HOST_DEVICE void operator()(Index at) const {
    if (energies[at] == INFINITY) return;
    const Vec3d d = grid.point(at) - ion.position().as<double>();
    const double r2 = dot(d, d) + kSoftening;
    const double product = potential.prefactor * ion.charge * ion.charge;
    const double energy = pair_potential_of(potential, product, r2);
    energies[at] = r2 < least_distance * least_distance ? INFINITY : energies[at] + static_cast<float>(energy);
  }
};

// FindLowest finds the lowest energy in each of `lanes` interleaved runs of points. Neighbours are in different runs,
// so close rivals are all reported.
struct FindLowest {
  struct Low {
    double energy;  // a float would leave bytes unwritten, which are then copied
    Index at;
  };
  const float* energies;
  Index points, lanes;
  Low* lows;

  MOLVOLT_HOST_DEVICE void operator()(Index lane) const {
    Low low{INFINITY, 0};
    for (Index at = lane; at < points; at += lanes)
      if (energies[at] < low.energy) low = {energies[at], at};
    lows[lane] = low;
  }
};

}  // namespace molvolt
