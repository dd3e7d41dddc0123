#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "compute/core/units.hpp"

namespace molvolt {

enum class Model : std::uint8_t { vacuum, distance, debye };

struct ModelInfo {
  Model value;
  const char* name;
  const char* explanation;
  double dielectric;
};

inline constexpr std::array<ModelInfo, 3> kModels{{
    {Model::vacuum, "vacuum", "k q / (ε r) with ε = 1: the textbook sum.", 1},
    {Model::distance, "distance", "k q / (4 r²): a dielectric that grows with distance, ε = 4r.", 4},
    {Model::debye, "debye", "k q exp(-κr) / (78.5 r): salt water, after Debye and Hückel.", kWaterDielectric},
}};

constexpr const ModelInfo& info(Model model) { return kModels[static_cast<int>(model)]; }

// What the user sets.
struct PotentialSettings {
  Model model = Model::distance;
  std::optional<double> dielectric;  // in place of the model's own
  double salt_molar = 0.15;
  double temperature = kRoomTemperature;  // K; for κ and for kT/e
  Unit unit = Unit::kt_per_e;

  double epsilon() const { return dielectric.value_or(info(model).dielectric); }
  double units_per_kcal() const { return info(unit).per_kcal(temperature); }
  bool operator==(const PotentialSettings&) const = default;
};

// What a kernel needs: the potential, in kcal/(mol e), is prefactor × Σ pair_potential.
struct PairPotential {
  Model model = Model::vacuum;
  double prefactor = kCoulomb;  // k / ε
  double kappa = 0;             // inverse screening length
  bool operator==(const PairPotential&) const = default;
};

PairPotential resolve(const PotentialSettings& settings);

// As "debye (dielectric 78.5, salt 0.15 mol/L)". Plain ASCII, for file headers too.
std::string describe(const PotentialSettings& settings);

}  // namespace molvolt
