#include "compute/field/pb_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compute/core/errors.hpp"

namespace molvolt {
namespace {

constexpr Index kMostNodesOnAxis = 1 << 14;

// How far beyond the molecule the grid goes. The boundary condition is exact for a point charge, so what it misses is
// the dipole's and the higher terms, which salt screens.
double reach_of(const PbDomain& domain) {
  const double radius = length(domain.molecule.high - domain.molecule.low) / 2;
  const double unscreened = 5 * radius + 40;
  return domain.kappa > 0 ? std::min(unscreened, domain.ion_radius + std::max(4 / domain.kappa, 16.0)) : unscreened;
}

// The nodes after the fine zone's last, going up: to the molecule's end, and then to `far`.
std::vector<double> nodes_beyond(double at, double step, double molecule_end, double coarse_spacing, double far,
                                 double least_scale) {
  constexpr double kMostGrowth = 1.2;
  std::vector<double> nodes;
  while (at < molecule_end + step && std::ssize(nodes) < kMostNodesOnAxis)
    nodes.push_back(at += step = std::max(step, std::min(step * kMostGrowth, coarse_spacing)));
  // At a distance s, the step is √(1 + (s / scale)²) times the last one over the molecule.
  const double start = at, scale = std::max(least_scale, 4 * step);
  for (int n = 1; (at < far || n < 4) && n < kMostNodesOnAxis; ++n)
    nodes.push_back(at = start + scale * std::sinh(n * step / scale));
  return nodes;
}

double solved_spacing(double of_map) { return of_map / std::ceil(of_map / kCoarsestPbSpacing - 1e-9); }

// Gives no nodes along an axis that would have too many.
PbPlan plan_block(const Grid& map, const Vec3<Index>& first, const Vec3<Index>& shape, const PbDomain& domain,
                  double coarse_spacing) {
  PbPlan plan{
      .spacing = INFINITY, .block = {shape, map.point(first.x, first.y, first.z), map.spacing}, .first_point = first};
  for (int axis = 0; axis < 3; ++axis) {
    const double h = solved_spacing(map.spacing[axis]), margin = std::min(4.0, 16 * h), reach = reach_of(domain);
    const double low = domain.molecule.low[axis], high = domain.molecule.high[axis];
    const double block_low = plan.block.origin[axis], block_high = plan.block.last_point()[axis];
    const auto place = [&](double x) { return (std::clamp(x, low - 1.1 * h, high + 1.1 * h) - map.origin[axis]) / h; };
    const double first_fine = std::floor(place(block_low - margin)), last_fine = std::ceil(place(block_high + margin));
    if (last_fine - first_fine > kMostNodesOnAxis) continue;
    const auto at = [&](double n) { return map.origin[axis] + n * h; };
    const auto beyond = [&](double from, double molecule_end, double block_end) {
      return nodes_beyond(from, h, molecule_end, coarse_spacing, std::max(molecule_end + reach, block_end),
                          domain.is_for_energy ? 2 : 3);
    };

    std::vector<double> all = beyond(-at(first_fine), -low, -block_low);
    std::ranges::reverse(all);
    for (double& node : all) node = -node;
    for (int n = 0; n <= static_cast<int>(last_fine - first_fine); ++n) all.push_back(at(first_fine + n));
    for (const double node : beyond(at(last_fine), high, block_high)) all.push_back(node);
    if (std::ssize(all) > kMostNodesOnAxis) continue;

    plan.spacing = std::min(plan.spacing, h);
    plan.coarse_spacing = std::max(plan.coarse_spacing, h);
    for (std::size_t n = 0; n < all.size(); ++n) {
      plan.nodes[axis].push_back(static_cast<float>(all[n]));
      if (n > 0 && all[n] > low && all[n - 1] < high && all[n] - all[n - 1] > 1.001 * h)
        plan.coarse_spacing = std::max(plan.coarse_spacing, all[n] - all[n - 1]);
    }
  }
  return plan;
}

bool fits(const PbPlan& plan, Index most_nodes) {
  return plan.layout().size() > 0 && plan.layout().size() <= most_nodes;
}

// Halves the block until each part fits. Returns false if a small one does not.
bool add_blocks(std::vector<PbPlan>& plans, const Grid& map, const Vec3<Index>& first, Vec3<Index> shape,
                const PbDomain& domain, double coarse_spacing, Index most_nodes) {
  constexpr Index kLeastEdge = 16;
  constexpr std::size_t kMostBlocks = 4096;
  if (PbPlan plan = plan_block(map, first, shape, domain, coarse_spacing); fits(plan, most_nodes)) {
    plans.push_back(std::move(plan));
    return plans.size() <= kMostBlocks;
  }
  const int axis = shape.x >= std::max(shape.y, shape.z) ? 0 : shape.y >= shape.z ? 1 : 2;
  if (shape[axis] < kLeastEdge) return false;
  Vec3<Index> second = first, rest = shape;
  shape[axis] /= 2;
  second[axis] += shape[axis];
  rest[axis] -= shape[axis];
  return add_blocks(plans, map, first, shape, domain, coarse_spacing, most_nodes) &&
         add_blocks(plans, map, second, rest, domain, coarse_spacing, most_nodes);
}

}  // namespace

PbLayout PbPlan::layout() const {
  return {Vec3<std::size_t>{nodes[0].size(), nodes[1].size(), nodes[2].size()}.as<int>()};
}

Box PbPlan::covered() const {
  return {{nodes[0].front(), nodes[1].front(), nodes[2].front()}, {nodes[0].back(), nodes[1].back(), nodes[2].back()}};
}

Node PbPlan::node_before(const Vec3d& point) const {
  Node node;
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<float>& along = nodes[axis];
    node[axis] =
        static_cast<int>(std::upper_bound(along.begin() + 2, along.end() - 2, point[axis]) - along.begin()) - 1;
  }
  return node;
}

std::vector<PbPlan> plan_pb(const Grid& map, const PbDomain& domain, Index most_nodes) {
  constexpr double kUsualSpacing = 0.5;
  constexpr Index kFewNodes = 1 << 25;
  const double finest = solved_spacing(std::min({map.spacing.x, map.spacing.y, map.spacing.z}));
  const auto coarse = [&](double factor) {
    return std::min(factor * std::max(finest, kUsualSpacing), kCoarsestPbSpacing);
  };

  // A small map in a large molecule should not cost what a map of all of it would.
  const Index wanted = std::min(most_nodes, std::max(kFewNodes, 4 * map.points()));
  for (const double factor : {1.0, 1.5, 2.0})
    if (PbPlan plan = plan_block(map, {}, map.shape, domain, coarse(factor)); fits(plan, wanted)) return {plan};

  const Vec3<Index> middle{map.shape.x / 2, map.shape.y / 2, map.shape.z / 2};
  for (const double factor : {2.0, 3.0, 4.0}) {
    // Blocks would be very many if the coarse zone left them little room.
    if (factor < 4 && !fits(plan_block(map, middle, {1, 1, 1}, domain, coarse(factor)), most_nodes / 2)) continue;
    if (std::vector<PbPlan> plans; add_blocks(plans, map, {}, map.shape, domain, coarse(factor), most_nodes))
      return plans;
  }
  const Vec3d size = domain.molecule.high - domain.molecule.low;
  throw OutOfMemory(
      fmt::format("the Poisson–Boltzmann grid over {:.0f} × {:.0f} × {:.0f} Å of atoms does not fit in "
                  "the free memory, even in blocks",
                  size.x, size.y, size.z));
}

}  // namespace molvolt
