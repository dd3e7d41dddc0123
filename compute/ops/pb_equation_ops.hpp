// The ops that write the Poisson–Boltzmann equation, -∇·ε∇u + ε κ² response(u) = 4π k ρ / kT, in finite volumes.
//
// The unknown u, in kT/e, is the whole potential in the solvent. In the molecule it is the reaction potential: the
// whole, less Coulomb's law in the inner dielectric. So no charge is spread on the grid. The charges come in where an
// edge between two nodes cuts the surface, as a jump of the unknown and of its flux (Liu, Fedkiw and Kang, 2000). Such
// an edge is two resistors in series, one of each dielectric.
//
// Every equation is divided by the solvent's dielectric and by the finest spacing, so an edge in water conducts 1.
#pragma once

#include "compute/core/sum_job.hpp"
#include "compute/ops/pb_region_ops.hpp"
#include "compute/ops/target_ops.hpp"
#include "compute/physics/formulas.hpp"
#include "compute/physics/salt.hpp"

namespace molvolt {

// A PbMedium gives the dielectric and the salt at each node. Dielectrics are relative to the solvent's.
struct PbMedium {
  PbGrid grid;
  const NodeRegion* regions;
  const std::uint8_t* access;
  Slab slab;
  float inner, lipid;
  float kappa;
  float per_spacing;  // 1 over the finest spacing
  Vec3f centre;       // of the molecule

  MOLVOLT_HOST_DEVICE bool is_inside(Index at) const { return regions[at] == kMoleculeRegion; }

  MOLVOLT_HOST_DEVICE float dielectric_at(const Node& node) const {
    const NodeRegion region = regions[grid.offset(node)];
    return region == kMoleculeRegion ? inner : region == kLipidRegion ? lipid : 1;
  }

  // A cell at the membrane's face ends there, and not halfway to the next node. This is its height over the usual one.
  // A mixture in one cell would give its water the lipid's potential, which is far higher.
  MOLVOLT_HOST_DEVICE float stretch_at_membrane(const Node& node) const {
    if (!slab.exists() || node.z == 0 || node.z + 1 == grid.shape.z) return 1;
    const PbAxis& z = grid.axes.z;
    const Index at = grid.offset(node);
    const auto end_towards = [&](int step, float usual) {
      const bool is_in_slab = slab.contains(z.at[node.z]);
      if (is_in_slab == slab.contains(z.at[node.z + step]) || regions[is_in_slab ? at : at + step] != kLipidRegion)
        return usual;
      return is_in_slab == (step > 0) ? slab.high : slab.low;
    };
    return (end_towards(1, z.faces[node.z + 1]) - end_towards(-1, z.faces[node.z])) / z.width(node.z);
  }

  // The dielectric outside the molecule, on the edge from a node to the next. Across the membrane's face, water and
  // lipid conduct in series.
  MOLVOLT_HOST_DEVICE float outer_dielectric(const Node& node, int axis) const {
    if (!slab.exists()) return 1;
    const Index at = grid.offset(node);
    const bool has_lipid = regions[at] == kLipidRegion || regions[at + grid.stride(axis)] == kLipidRegion;
    if (axis < 2) return (has_lipid ? lipid : 1) * stretch_at_membrane(node);
    if (!has_lipid) return 1;
    return 1 / (1 + (1 / lipid - 1) * slab.share_of(grid.axes.z.at[node.z], grid.axes.z.at[node.z + 1]));
  }

  // The part of a cell's volume that ions can reach.
  MOLVOLT_HOST_DEVICE float salt_volume(const Node& node) const {
    const Vec3f w = grid.widths(node);
    return static_cast<float>(access[grid.offset(node)]) * (1.0F / kFullAccess) * w.x * w.y * w.z *
           stretch_at_membrane(node);
  }
  MOLVOLT_HOST_DEVICE float salt_screening(const Node& node) const {
    return kappa * kappa * per_spacing * salt_volume(node);
  }

  // What flows out through the grid's sides for each kT/e, if the potential falls as exp(-κr)/r beyond them.
  MOLVOLT_HOST_DEVICE float leak(const Node& node) const {
    const Node last = grid.shape - Node{1, 1, 1};
    const Vec3<bool> on_side{node.x == 0 || node.x == last.x, node.y == 0 || node.y == last.y,
                             node.z == 0 || node.z == last.z};
    if (!on_side.x && !on_side.y && !on_side.z) return 0;
    const Vec3f d = grid.point(node) - centre, w = grid.widths(node);
    const float r = length(d);
    float facing = 0;
    for (int axis = 0; axis < 3; ++axis)
      if (on_side[axis]) facing += w.x * w.y * w.z / w[axis] * std::fabs(d[axis]) / r;
    return dielectric_at(node) * facing * (1 / r + kappa) * per_spacing;
  }
};

// A Cut is an edge that the surface crosses.
struct Cut {
  Node node;  // at its lower end
  std::uint8_t axis;
  bool starts_inside;
  float inner_share;  // of its length
  float inner_source, outer_source;

  MOLVOLT_HOST_DEVICE int direction() const { return 2 * axis + (starts_inside ? 1 : 0); }
};

// WriteCoefficients writes the linear equation's left side, but only lists the edges that are cut.
struct WriteCoefficients {
  PbMedium medium;
  PbLevel level;
  AppendList<Cut> cuts;

  MOLVOLT_HOST_DEVICE void operator()(const Node& node) const {
    const PbGrid& grid = medium.grid;
    const Index at = grid.offset(node);
    const Vec3f w = grid.widths(node);
    const Vec3f areas{w.y * w.z, w.x * w.z, w.x * w.y};
    const bool is_inside = medium.is_inside(at);
    level.screening[at] = packed(medium.salt_screening(node) + medium.leak(node));
    MOLVOLT_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (node[axis] + 1 == grid.shape[axis]) continue;
      if (is_inside != medium.is_inside(at + grid.stride(axis))) {
        cuts.append({node, static_cast<std::uint8_t>(axis), is_inside, 0, 0, 0});
      } else {
        const float dielectric = is_inside ? medium.inner : medium.outer_dielectric(node, axis);
        level.conductances[axis][at] =
            packed(dielectric * medium.per_spacing * areas[axis] / grid.axes[axis].step(node[axis]));
      }
    }
  }
};

// CutOps is what the three ops on cuts share. Each cut has three sites for Coulomb's law: one on the surface, and two
// whose difference gives the field at the middle of the cells' common face.
struct CutOps {
  static constexpr int kSites = 3;
  static constexpr float kDifferenceStep = 0.125F;  // of the edge, on either side

  PbMedium medium;
  Cut* cuts;
  CoulombSite* sites;

  struct Edge {
    Vec3f inner_end, outwards;
    float length;
  };

  MOLVOLT_HOST_DEVICE Edge edge_of(const Cut& cut) const {
    Edge edge{medium.grid.point(cut.node), {}, medium.grid.axes[cut.axis].step(cut.node[cut.axis])};
    edge.outwards = Vec3<bool>{cut.axis == 0, cut.axis == 1, cut.axis == 2}.as<float>();
    if (cut.starts_inside) return edge;
    return {edge.inner_end + edge.outwards * edge.length, -edge.outwards, edge.length};
  }
};

struct LocateCuts : CutOps {
  ExcludedSurface surface;

  MOLVOLT_HOST_DEVICE void operator()(Index n) const {
    const Edge edge = edge_of(cuts[n]);
    const float share = cuts[n].inner_share =
        surface.crossing(edge.inner_end, edge.outwards, edge.length) / edge.length;
    const float shares[kSites]{share, 0.5F - kDifferenceStep, 0.5F + kDifferenceStep};
    for (int site = 0; site < kSites; ++site)
      sites[kSites * n + site] = {edge.inner_end + edge.outwards * (shares[site] * edge.length), 0};
  }
};

// WeighCuts finds each cut's conductance, and the sources at its ends.
struct WeighCuts : CutOps {
  SphereCells atoms;
  const PointCharge* charges;
  float coulomb;  // k / (ε kT) in the molecule
  PbLevel level;

  MOLVOLT_HOST_DEVICE void operator()(Index n) const {
    Cut& cut = cuts[n];
    const CoulombSite* own = sites + kSites * n;
    const Edge edge = edge_of(cut);
    const Vec3f w = medium.grid.widths(cut.node);
    const float area = w.x * w.y * w.z / w[cut.axis];
    const float per_dielectric = edge.length / (area * medium.per_spacing);
    const float inner_resistance = cut.inner_share * per_dielectric / medium.inner;
    const float outer_resistance = (1 - cut.inner_share) * per_dielectric / medium.outer_dielectric(cut.node, cut.axis);
    const Coefficient conductance = packed(1 / (inner_resistance + outer_resistance));
    level.conductances[cut.axis][level.offset(cut.node)] = conductance;

    const float per_difference = area / (2 * kDifferenceStep * edge.length);
    const float field_flux = (own[1].potential - own[2].potential) * per_difference +
                             coulomb * near_correction(cut, own, per_difference, std::sqrt(area));
    const float flux = medium.inner * medium.per_spacing * field_flux;
    const float driven = unpacked(conductance) * (own[0].potential - flux * outer_resistance);
    cut.inner_source = -driven;
    cut.outer_source = driven + flux;
  }

 private:
  // The field at a face's middle is a poor guide to the flux of a charge close by. Such a charge gets the face's solid
  // angle in its place, so that Gauss's law holds on coarse grids too.
  MOLVOLT_HOST_DEVICE float near_correction(const Cut& cut, const CoulombSite* own, float per_difference,
                                            float width) const {
    const Vec3f middle = (own[1].position + own[2].position) * 0.5F;
    const float reach = 3 * width;
    float sum = 0;
    atoms.any_near(middle, reach, [&](int n) {
      const Vec3f at = atoms.spheres[n].centre;
      if (dot(at - middle, at - middle) >= reach * reach) return false;
      const float charge = charges[atoms.atoms[n]].charge;
      if (charge == 0) return false;
      const auto unit_potential = [&](const CoulombSite& site) {
        return 1 / std::sqrt(dot(site.position - at, site.position - at) + static_cast<float>(kSoftening));
      };
      sum += charge * (solid_angle(cut, at) - (unit_potential(own[1]) - unit_potential(own[2])) * per_difference);
      return false;
    });
    return sum;
  }

  // Of the cut's face, and positive from the inner side. A point on a face belongs to the cell above, as in cell_of.
  MOLVOLT_HOST_DEVICE float solid_angle(const Cut& cut, const Vec3f& from) const {
    const auto to_face = [&](int axis, int upper) {
      const float distance = medium.grid.axes[axis].faces[cut.node[axis] + upper] - from[axis];
      return distance == 0 ? -1e-6F : distance;
    };
    const float height = to_face(cut.axis, 1);
    float angle = 0;
    for (int corner = 0; corner < 4; ++corner) {
      const float a = to_face((cut.axis + 1) % 3, corner / 2), b = to_face((cut.axis + 2) % 3, corner % 2);
      const float part = std::atan(a * b / (height * std::sqrt(a * a + b * b + height * height)));
      angle += corner == 0 || corner == 3 ? part : -part;
    }
    return cut.starts_inside ? angle : -angle;
  }
};

// AddCutSources adds the sources of the cuts of one direction. No two of those share a node.
struct AddCutSources {
  const Cut* cuts;
  int direction;
  PbLevel level;

  MOLVOLT_HOST_DEVICE void operator()(Index n) const {
    const Cut cut = cuts[n];
    if (cut.direction() != direction) return;
    const Index lower = level.offset(cut.node), upper = lower + level.stride(cut.axis);
    level.sources[cut.starts_inside ? lower : upper] += cut.inner_source;
    level.sources[cut.starts_inside ? upper : lower] += cut.outer_source;
  }
};

// On a coarse grid an atom can lie in the cell of a node in the solvent. Its charge is then a source at that node.
struct AddChargesInSolventCells {
  PbMedium medium;
  const PointCharge* charges;
  float coulomb;
  float* sources;

  MOLVOLT_HOST_DEVICE void operator()(Index atom) const {
    const PointCharge charge = charges[atom];
    if (charge.charge == 0) return;
    const Index at = medium.grid.offset(medium.grid.cell_of(charge.position()));
    if (!medium.is_inside(at))
      atomic_add(sources[at], 12.5663706F * coulomb * medium.inner * medium.per_spacing * charge.charge);
  }
};

// Linearise writes the equation of one Newton step: the salt's response is replaced by its tangent at `about`, which
// first takes a damped step towards the last solution.
struct Linearise {
  PbMedium medium;
  Salt salt;
  const float *fixed_sources, *solution;
  float* about;
  PbLevel level;
  unsigned* largest_change;  // the bits of a float: how far the solution was from `about`

  MOLVOLT_HOST_DEVICE void operator()(const Node& node) const {
    const Index at = level.offset(node);
    level.sources[at] = fixed_sources[at];
    if (medium.access[at] == 0) {
      about[at] = 0;
      return;
    }
    atomic_max(*largest_change, bits_of(std::fabs(solution[at] - about[at])));
    const float u = about[at] = salt.damped_step(about[at], solution[at]);
    const float screening = medium.salt_screening(node), leak = medium.leak(node);
    level.screening[at] = packed(screening * salt.slope(u) + leak);
    level.sources[at] += (unpacked(level.screening[at]) - leak) * u - screening * salt.response(u);
  }
};

// CoarsenCoefficients writes a coarser level's equation: screenings add up, and so do conductances side by side.
struct CoarsenCoefficients : LevelPair {
  MOLVOLT_HOST_DEVICE void operator()(const Node& node) const {
    const Node last = first_child(node + Node{1, 1, 1}) - Node{1, 1, 1};
    float screening = 0;
    Vec3f sums;
    for_children(node, [&](const Node& child) {
      const Index at = fine.offset(child);
      screening += unpacked(fine.screening[at]);
      MOLVOLT_UNROLL
      for (int axis = 0; axis < 3; ++axis)
        if (child[axis] == last[axis]) sums[axis] += unpacked(fine.conductances[axis][at]);
    });
    const Index at = coarse.offset(node);
    coarse.screening[at] = packed(screening);
    MOLVOLT_UNROLL
    for (int axis = 0; axis < 3; ++axis)
      coarse.conductances[axis][at] = packed(sums[axis] * axes[axis].scales[node[axis]]);
  }
};

}  // namespace molvolt
