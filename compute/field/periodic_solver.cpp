#include "compute/field/periodic_solver.hpp"

#include "compute/ops/device_op.hpp"

namespace molvolt {

void PeriodicSolver::solve_on_lattice(const ChargeSet& charges, const Cell& cell, const PairPotential& potential) {
  const Vec3<int> shape = lattice_shape(cell, 1.5 / kCloudWidth);
  if (!fft_ || shape != shape_) {
    fft_.reset();
    moduli_.upload(spline_moduli(shape));
    spread_.upload(std::vector<int>(count_of(shape)));
    values_.resize(count_of(shape));
    waves_.resize(count_of(spectrum_of(shape)));
    fft_ = device_.make_fft(shape_ = shape);
  }
  const Cell reciprocal = cell.reciprocal();
  const auto alpha = static_cast<float>(1 / (std::numbers::sqrt2 * kCloudWidth));
  device_.apply({SpreadCharges{charges.on_device().data(), reciprocal, shape, spread_.data()}},
                charges.size() * kSplineOrder);
  device_.apply({TakeCharges{spread_.data(), values_.data()}}, values_.size());
  fft_->forward(values_.data(), waves_.data());
  device_.apply({Convolve{{reciprocal.as<float>(), shape, moduli_.data(), alpha, potential}, waves_.data()}},
                waves_.size());
  fft_->backward(waves_.data(), values_.data());
}

std::optional<SolveReport> PeriodicSolver::solve(const ChargeSet& charges, const FieldTask& task, DeviceMap& map,
                                                 const Pacing& pacing) {
  const Cell& cell = charges.cell.value();
  const Grid& grid = task.grid;
  float* values = map.make_room(grid);
  SolveReport report{.seconds =
                         device_.timed([&] { solve_on_lattice(charges, cell, task.model_sum().value().potential); })};

  const Index planes = pacing.is_watched() ? ceil_div(points_in_piece(device_), grid.plane_points()) : grid.shape.x;
  for (Index first = 0; first < grid.shape.x; first += planes) {
    // A point of the lattice has cost about as much as one of the grid will.
    const auto done = static_cast<double>(values_.size() + grid.offset(first, 0, 0));
    if (first > 0 && !pacing.progress(done / static_cast<double>(values_.size() + grid.points()))) return std::nullopt;
    const Grid slab = grid.planes(first, std::min(planes, grid.shape.x - first));
    report.seconds += device_.timed([&] {
      device_.apply({SampleLattice{values_.data(), cell.reciprocal(), shape_, slab, values + grid.offset(first, 0, 0)}},
                    slab.points());
    });
  }
  return report;
}

}  // namespace molvolt
