#include "compute/field/pb_reader.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace molvolt {
namespace {

MapTaps taps_at(const std::vector<float>& nodes, float x, double spacing) {
  const CubicWeights cubic({nodes.data(), nullptr, static_cast<int>(nodes.size())}, x);
  const auto distance = [&](float node) { return std::abs(node - x); };
  const auto around = std::span(nodes).subspan(cubic.first, 4);
  const int nearest = cubic.first + static_cast<int>(std::ranges::min_element(around, {}, distance) - around.begin());
  if (distance(nodes[nearest]) < 0.01 * spacing) return {nearest, 1, {1}, nearest};
  return {cubic.first, 4, {cubic.weights[0], cubic.weights[1], cubic.weights[2], cubic.weights[3]}, nearest};
}

}  // namespace

PbReader::PbReader(PbDevice& on, const SurfaceBuilder& molecule, const PbSystem& system)
    : on_(on),
      molecule_(molecule),
      system_(system),
      taps_(on.device),
      inner_points_(on),
      sites_(on.device),
      points_(on.device),
      samples_(on.device),
      far_sources_(on.device),
      readings_(on.device),
      sums_(on.device) {}

MapBlock PbReader::block_of(const Grid& map, float* values) {
  const PbPlan& plan = system_.plan();
  const Grid& block = plan.block;
  std::vector<MapTaps> taps;
  for (int axis = 0; axis < 3; ++axis)
    for (Index n = 0; n < block.shape[axis]; ++n)
      taps.push_back(taps_at(plan.nodes[axis], static_cast<float>(block.point(n, n, n)[axis]), plan.spacing));
  const MapTaps* x = taps_.upload(taps);
  return {{x, x + block.shape.x, x + block.shape.x + block.shape.y},
          values + map.offset(plan.first_point.x, plan.first_point.y, plan.first_point.z),
          map.shape};
}

void PbReader::fill_map(const ChargeSet& charges, const Grid& map, float* values) {
  const MapBlock block = block_of(map, values);
  const Grid& part = system_.plan().block;
  const auto kt = static_cast<float>(system_.problem().kt);
  inner_points_.collect(std::min(part.points(), system_.medium().grid.size()) / 8, [&](const AppendList<Node>& list) {
    on_.kernels->apply(FillMap{system_.medium(), system_.multigrid().solution(), block, kt, list},
                       part.shape.as<int>());
  });
  const Index count = inner_points_.size();
  const InnerPointOps inner{system_.medium().grid, block, inner_points_.data(), sites_.resize(count)};
  on_.kernels->apply(LocateInnerPoints{inner}, count);
  system_.sum_coulomb(charges, inner.sites, count);
  on_.kernels->apply(AddCoulombToMap{inner, kt}, count);
}

void PbReader::fill_medium(Sliced quantity, const Grid& map, float* values) {
  const PbProblem& problem = system_.problem();
  on_.kernels->apply(
      FillMedium{system_.medium(), system_.multigrid().solution(), block_of(map, values), quantity, problem.salt,
                 static_cast<float>(problem.dielectric), static_cast<float>(problem.ionic_strength)},
      system_.plan().block.shape.as<int>());
}

std::vector<PbSample> PbReader::sample(std::span<const Vec3f> points, bool are_atoms) {
  if (points.empty()) return {};
  on_.kernels->apply(SampleSolution{system_.medium(), molecule_.surface(), system_.multigrid().solution(),
                                    points_.upload(points), are_atoms, samples_.resize(std::ssize(points))},
                     std::ssize(points));
  return samples_.download();
}

std::vector<Reading> PbReader::probe(std::span<const PointCharge> charges, const PairPotential& law,
                                     std::span<const Vec3f> points) {
  if (points.empty()) return {};
  on_.device.probe({charges.data(), std::ssize(charges), points_.upload(points), std::ssize(points), law,
                    readings_.resize(std::ssize(points))});
  return readings_.download();
}

std::vector<Reading> PbReader::read_far(const Box& inner, std::span<const Vec3f> points) {
  if (points.empty()) return {};
  const PbPlan& plan = system_.plan();
  ListFarSources op{system_.medium().grid, system_.multigrid().finest(), system_.multigrid().solution(),
                    plan.node_before(inner.low), plan.node_before(inner.high) + Node{1, 1, 1}};
  Index count = 0;
  for (op.axis = 0; op.axis < 3; ++op.axis) count += 4 * op.items();
  op.sources = far_sources_.resize(count);
  for (op.axis = 0; op.axis < 3; op.sources += 4 * op.items(), ++op.axis) on_.kernels->apply(op, op.items());
  const PbProblem& problem = system_.problem();
  return probe({far_sources_.data(), static_cast<std::size_t>(count)},
               {PairLaw::debye, problem.kt * plan.spacing / (4 * std::numbers::pi), problem.kappa}, points);
}

// Far out, the cells are too wide for a potential that falls exponentially, so Green's identity takes over. Its box
// lies where the salt is uniform, and for the nonlinear equation, where the potential has become weak.
std::vector<Reading> PbReader::read(const ChargeSet& charges, std::span<const Vec3d> points) {
  const PbProblem& problem = system_.problem();
  const PbPlan& plan = system_.plan();
  const double layer = problem.kappa > 0 ? problem.settings.ion_radius : 0;
  const double to_box =
      layer + 2 * plan.coarse_spacing + (problem.is_nonlinear() ? std::min(2 / problem.kappa, 20.0) : 1);
  const bool has_far_field = !problem.slab.exists();
  const Box covered = plan.covered();
  const Box near = has_far_field ? widened(molecule_.box(), (1 + plan.coarse_spacing) * to_box + 6) : covered;

  std::vector<Index> near_ones, far_ones, inner_ones;
  for (Index n = 0; n < std::ssize(points); ++n)
    (near.contains(points[n]) && covered.contains(points[n]) ? near_ones : far_ones).push_back(n);
  const auto positions_of = [&](const std::vector<Index>& some) {
    std::vector<Vec3f> positions;
    positions.reserve(some.size());
    for (const Index n : some) positions.push_back(points[n].as<float>());
    return positions;
  };

  std::vector<Reading> readings(points.size(), {NAN});
  const std::vector<PbSample> samples = sample(positions_of(near_ones), false);
  for (std::size_t n = 0; n < samples.size(); ++n) {
    readings[near_ones[n]] = {problem.kt * samples[n].value, samples[n].gradient.as<double>() * -problem.kt};
    if (samples[n].is_inside) inner_ones.push_back(near_ones[n]);
  }
  const std::vector<Reading> coulomb =
      probe(charges.on_device(), {PairLaw::vacuum, problem.kt * problem.inner_coulomb()}, positions_of(inner_ones));
  for (std::size_t n = 0; n < coulomb.size(); ++n) readings[inner_ones[n]] = readings[inner_ones[n]] + coulomb[n];
  if (!has_far_field) return readings;
  const std::vector<Reading> far = read_far(widened(molecule_.box(), to_box), positions_of(far_ones));
  for (std::size_t n = 0; n < far.size(); ++n) readings[far_ones[n]] = far[n];
  return readings;
}

std::vector<double> PbReader::reaction_at(std::span<const Vec3f> centres) {
  std::vector<double> potentials;
  potentials.reserve(centres.size());
  for (const PbSample& at_atom : sample(centres, true)) potentials.push_back(system_.problem().kt * at_atom.value);
  return potentials;
}

double PbReader::excess_energy() {
  const PbProblem& problem = system_.problem();
  if (!problem.is_nonlinear()) return 0;
  const Vec3<int>& shape = system_.medium().grid.shape;
  const Index rows = Index{shape.x} * shape.y;
  on_.kernels->apply(
      SumExcessEnergy{system_.medium(), problem.salt, system_.multigrid().solution(), sums_.resize(rows)}, rows);
  const std::vector<double> sums = sums_.download();
  return problem.kt * 2 * problem.ionic_strength * kIonsPerMolar * std::accumulate(sums.begin(), sums.end(), 0.0);
}

double PbReader::strongest_in_salt() {
  if (system_.problem().kappa == 0) return 0;
  return float_of(on_.reduce(0, [&](unsigned* strongest) {
    on_.kernels->apply(FindStrongestInSalt{system_.medium(), system_.multigrid().solution(), strongest},
                       system_.medium().grid.shape);
  }));
}

}  // namespace molvolt
