#pragma once

#include <array>
#include <cstdint>

#include "compute/core/choice.hpp"
#include "compute/core/units.hpp"

namespace molvolt {

// A pair law says how the potential of one charge falls with distance. Every kernel is compiled for each of them. A
// model that the user picks (field/models.hpp) may be a sum of one of these, or may be solved in another way.
enum class PairLaw : std::uint8_t {
  vacuum,    // 1/r
  distance,  // 1/r²
  debye,     // exp(-κr)/r
};

// Stored tuning, shaders and users' kernels know the laws by these names.
inline constexpr std::array<Choice<PairLaw>, 3> kPairLaws{
    {{PairLaw::vacuum, "vacuum"}, {PairLaw::distance, "distance"}, {PairLaw::debye, "debye"}}};

constexpr const char* name_of(PairLaw law) { return kPairLaws[static_cast<int>(law)].name; }

// A PairPotential is all that a kernel knows of a model. In kcal/(mol e), the potential is the prefactor times the sum
// of pair_potential over the charges.
struct PairPotential {
  PairLaw law = PairLaw::vacuum;
  double prefactor = kCoulomb;  // k / ε
  double kappa = 0;             // the inverse screening length
  bool operator==(const PairPotential&) const = default;
};

// Debye and Hückel's κ, in 1/Å, at an ionic strength and a temperature in K.
double inverse_debye_length(double dielectric, double salt_molar, double temperature);

}  // namespace molvolt
