#pragma once

#include "compute/core/mesh.hpp"
#include "compute/core/sum_job.hpp"

namespace molvolt {

// A CoulombSite is a point, with room for the potential there.
struct alignas(16) CoulombSite {
  Vec3f position;
  float potential;
};

// Targets are scattered points that each get a potential: sites, or else the points `offset` outside some vertices.
struct Targets {
  CoulombSite* sites = nullptr;
  SurfaceVertex* vertices = nullptr;
  float offset = 0;

  MOLVOLT_HOST_DEVICE Vec3f position(Index n) const {
    return sites != nullptr ? sites[n].position : vertices[n].outside(offset);
  }
  MOLVOLT_HOST_DEVICE float& potential(Index n) const {
    return sites != nullptr ? sites[n].potential : vertices[n].potential;
  }
};

// SumAtTargets gives each target its potential by the direct sum. It has no operator(), since each back end does it in
// its own arithmetic.
struct SumAtTargets {
  const PointCharge* charges;
  Index charge_count;
  PairPotential potential;
  Targets targets;
};

}  // namespace molvolt
