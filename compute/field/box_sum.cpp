#include "compute/field/box_sum.hpp"

#include "compute/ops/device_op.hpp"

namespace molvolt {

void BoxSum::sum(Summation& into, const Cell& cell, const SumTask& task) {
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
  device_.apply({SpreadCharges{into.charges(), reciprocal, shape, spread_.data()}}, into.charge_count() * kSplineOrder);
  device_.apply({TakeCharges{spread_.data(), values_.data()}}, values_.size());
  fft_->forward(values_.data(), waves_.data());
  device_.apply({Convolve{{reciprocal.as<float>(), shape, moduli_.data(), alpha, task.potential}, waves_.data()}},
                waves_.size());
  fft_->backward(waves_.data(), values_.data());
  device_.apply({SampleLattice{values_.data(), reciprocal, shape, task.grid, into.make_room(task.grid)}},
                task.grid.points());
}

}  // namespace molvolt
