#include "compute/field/multilevel_sum.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "compute/ops/device_op.hpp"

namespace molvolt {
namespace {

// A spline is exactly this sum of those of half its width: the binomial coefficients over 2⁷.
constexpr std::array<float, kLevelOrder + 1> kTwoScale{1 / 128.F,  8 / 128.F,  28 / 128.F, 56 / 128.F, 70 / 128.F,
                                                       56 / 128.F, 28 / 128.F, 8 / 128.F,  1 / 128.F};

int count_levels(LatticeBox sources, LatticeBox targets) {
  for (int count = 1;; ++count, sources = coarser(sources), targets = coarser(targets)) {
    int span = 0;
    for (int axis = 0; axis < 3; ++axis)
      span = std::max({span, sources.low[axis] + sources.shape[axis] - targets.low[axis],
                       targets.low[axis] + targets.shape[axis] - sources.low[axis]});
    if (span <= kTopLevelSpan) return count;
  }
}

ChargeCells cells_for(const ChargeBounds& bounds, float cutoff) {
  ChargeCells cells{.origin = bounds.low, .cells_per_length = 2 / cutoff};
  for (int axis = 0; axis < 3; ++axis)
    cells.shape[axis] = static_cast<int>((bounds.high[axis] - bounds.low[axis]) * cells.cells_per_length) + 1;
  return cells;
}

}  // namespace

MultilevelSum::MultilevelSum(Device& device)
    : device_(device),
      kernels_(device.make_level_kernels()),
      separable_(device),
      bounds_(device),
      charge_memory_(device),
      potential_memory_(device) {}

ChargeBounds MultilevelSum::bounds_of(const PointCharge* charges, Index count) {
  const Index each = std::max<Index>(ceil_div(count, 4096), 16);
  const Index runs = ceil_div(count, each);
  device_.apply({BoundCharges{charges, count, each, bounds_.resize(runs)}}, runs);
  ChargeBounds all;
  for (const ChargeBounds& some : bounds_.download()) all.add(some);
  return all;
}

void MultilevelSum::take(const PointCharge* charges, Index count, const Grid& grid, const PairPotential& potential,
                         int grade, const Sharing& sharing) {
  charges_.clear();
  const ChargeBounds bounds = bounds_of(charges, count);
  if (bounds.count == 0) return;
  if (!std::isfinite(bounds.total)) throw std::runtime_error("a charge is not a finite number");
  whole_ = box_of(grid);
  spacing_ = plan_levels(bounds, grid, kGrades[grade]).spacing;
  if (spacing_ == 0) throw std::runtime_error("the atoms lie too far apart for a lattice");
  if (const std::tuple subject{potential, grade, spacing_}; !splitting_ || subject != split_for_) {
    splitting_.emplace(potential, kGrades[grade], spacing_);
    split_for_ = subject;
  }
  cells_ = cells_for(bounds, splitting_->near().cutoff);
  kernels_->sort(charges, count, cells_);

  const LatticeBox finest = lattice_around(box_of(bounds), spacing_);
  level_count_ = count_levels(finest, lattice_around(whole_, spacing_));
  charges_ = stack_on(finest, charge_memory_);
  fill_together(charges_[0], sharing,
                [&](const Level& part) { kernels_->spread(part.box, spacing_, bounds.total, part.values); });
  for (int n = 1; n < level_count_; ++n) {
    if (n > 1 || sharing.parts == 1) {
      restrict_charges(charges_[n - 1], charges_[n]);
      continue;
    }
    fill_together(charges_[n], sharing, [&](const Level& part) {
      restrict_charges(charges_[0], part);
      separable_.run();
    });
  }
  separable_.run();
}

void MultilevelSum::fill_together(const Level& level, const Sharing& sharing,
                                  const std::function<void(const Level&)>& fill) {
  const Index plane = Index{level.box.shape.y} * level.box.shape.z;
  const auto first_plane = [&](int part) { return level.box.shape.x * part / sharing.parts; };
  Level own{level.box, level.values + first_plane(sharing.part) * plane};
  own.box.low.x += first_plane(sharing.part);
  own.box.shape.x = first_plane(sharing.part + 1) - first_plane(sharing.part);
  if (own.box.shape.x > 0) fill(own);
  if (sharing.parts == 1) return;
  std::vector<Index> starts(sharing.parts + 1);
  for (int part = 0; part <= sharing.parts; ++part) starts[part] = first_plane(part) * plane * Index{sizeof(float)};
  sharing.complete(std::span(reinterpret_cast<char*>(level.values), starts.back()), starts);
}

std::vector<MultilevelSum::Level> MultilevelSum::stack_on(const LatticeBox& finest, DeviceArray<float>& memory) const {
  std::vector<Level> levels{{finest}};
  while (std::ssize(levels) < level_count_) levels.push_back({coarser(levels.back().box)});
  Index points = 0;
  for (const Level& level : levels) points += level.box.points();
  float* free = memory.resize(points);
  for (Level& level : levels) level.values = std::exchange(free, free + level.box.points());
  return levels;
}

// Its sweeps are only added to separable_.
void MultilevelSum::restrict_charges(const Level& from, const Level& to) {
  const int weights = separable_.add_weights(kTwoScale);
  separable_.add({from.box, to.box, from.values, to.values, {0, 1, 2}},
                 [&](int, int, int output) { return Taps{2 * output - kLevelOrder / 2, kLevelOrder + 1, weights}; });
}

void MultilevelSum::convolve(int level, const Level& to) {
  const bool is_top = level == level_count_ - 1;
  std::vector<std::array<Taps, 2>> channels;  // across x, which carries the weight, and across the others
  for (const Splitting::Filter& filter : splitting_.value().filters(level, is_top)) {
    const int reach = static_cast<int>(filter.taps.size()) - 1;
    const auto times = [&](double factor) {
      std::vector<float> weights;
      for (int n = -reach; n <= reach; ++n) weights.push_back(static_cast<float>(factor * filter.taps[std::abs(n)]));
      return Taps{-reach, 2 * reach + 1, separable_.add_weights(weights)};
    };
    channels.push_back({times(filter.weight), times(1)});
  }
  const Level& from = charges_[level];
  separable_.add({from.box, to.box, from.values, to.values, {0, 1, 2}, static_cast<int>(channels.size()), !is_top},
                 [&](int axis, int channel, int output) {
                   Taps taps = channels[channel][axis == 0 ? 0 : 1];
                   taps.first += output;
                   return taps;
                 });
}

// Returns the finest level of the potential around the box. Its sweeps are only added to separable_; the caller runs
// them.
MultilevelSum::Level MultilevelSum::bring_down(const Box& box) {
  const std::vector<Level> levels = stack_on(lattice_around(box, spacing_), potential_memory_);
  std::array<Taps, 2> by_parity{};
  for (int odd = 0; odd < 2; ++odd) {
    std::vector<float> weights;
    for (int n = odd; n <= kLevelOrder; n += 2) weights.push_back(kTwoScale[n]);
    by_parity[odd] = {odd - kLevelOrder / 4, static_cast<int>(weights.size()), separable_.add_weights(weights)};
  }
  convolve(level_count_ - 1, levels.back());
  for (int n = level_count_ - 2; n >= 0; --n) {
    separable_.add({levels[n + 1].box, levels[n].box, levels[n + 1].values, levels[n].values, {2, 1, 0}},
                   [&](int, int, int output) {
                     Taps taps = by_parity[output & 1];
                     taps.first += output >> 1;
                     return taps;
                   });
    convolve(n, levels[n]);
  }
  return levels[0];
}

void MultilevelSum::sum(const Grid& part, float* values) {
  if (charges_.empty()) return device_.apply({Fill{values, 0}}, part.points());
  const Level finest = bring_down(box_of(part));
  separable_.add({finest.box, {{}, part.shape.as<int>()}, finest.values, values, {2, 1, 0}},
                 [&](int axis, int, int output) {
                   const SplineWeights shares(part.point(output, output, output)[axis], spacing_);
                   return Taps{shares.first, kLevelOrder, separable_.add_weights(shares.weight)};
                 });
  separable_.run();
  kernels_->add_near({cells_, splitting_.value().near(), part, values});
}

void MultilevelSum::sum_at(const Targets& targets, Index count) {
  if (charges_.empty()) return device_.apply({SumAtTargets{nullptr, 0, {}, targets}}, count);
  const Level finest = bring_down(whole_);
  separable_.run();
  device_.apply({LevelsAtTargets{cells_, splitting_.value().near(), finest.box, spacing_, finest.values, targets}},
                count);
}

}  // namespace molvolt
