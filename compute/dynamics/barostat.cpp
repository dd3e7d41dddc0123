#include "compute/dynamics/barostat.hpp"

#include <cmath>

#include "compute/physics/noise.hpp"

namespace molvolt {

bool Barostat::attempt(Stepper& stepper, const Molecules& molecules, const DynamicsSettings& settings, Index step) {
  const double energy = stepper.potential_energy();
  const Cell cell = stepper.cell().value_or(Cell{});
  if (reach == 0) reach = std::sqrt(cell.volume());  // about as much as water's volume varies
  const Bits128 bits =
      philox({{static_cast<std::uint32_t>(step), static_cast<std::uint32_t>(step >> 32), 0, 1}}, settings.seed);
  const double change = reach * (2 * uniform_of(bits.word[0]) - 1);
  const double growth = 1 + change / cell.volume();

  if (std::cbrt(growth) * cell.width() < 2 * settings.cutoff) return false;
  stepper.stretch(molecules.runs(), std::cbrt(growth));
  const double kt = kBoltzmann * settings.temperature;
  const double work = stepper.potential_energy() - energy + settings.pressure_bar * kKcalPerBarVolume * change -
                      static_cast<double>(molecules.count()) * kt * std::log(growth);
  if (uniform_of(bits.word[1]) <= std::exp(-work / kt)) {
    ++moves;
  } else {
    stepper.undo_stretch();
  }

  if (++attempts < 10) return true;
  reach = std::min(reach * (moves < 3 ? 1 / 1.2 : moves > 7 ? 1.2 : 1), 0.1 * cell.volume());
  attempts = moves = 0;
  return true;
}

}  // namespace molvolt
