#pragma once

#include <array>
#include <cstdint>

// Lengths are in Å, charges in e, energies in kcal/mol, masses in g/mol and times in ps, unless a
// name says otherwise.
namespace molvolt {

constexpr double kCoulomb = 332.0637133;         // kcal Å / (mol e²)
constexpr double kBoltzmann = 0.0019872043;      // kcal / (mol K)
constexpr double kIonsPerMolar = 6.02214076e-4;  // particles in one Å³ at 1 mol/L
constexpr double kRoomTemperature = 298.15;      // K
constexpr double kWaterDielectric = 78.5;
constexpr double kWaterProbeRadius = 1.4;  // Å
constexpr double kBohr = 0.529177210903;   // Å
constexpr double kKilojoulesPerKcal = 4.184;
constexpr double kFaraday = 96485.33212;                                    // C / mol
constexpr double kMillivoltsPerKcal = 1e6 * kKilojoulesPerKcal / kFaraday;  // in 1 kcal/(mol e)
constexpr double kMegavoltsPerCmPerKcal = kMillivoltsPerKcal / 10;          // in 1 kcal/(mol e Å)
constexpr double kDebyePerChargeLength = 4.80320471;                        // in 1 e Å
// A force in kcal/(mol Å) on a mass in g/mol, times this, is an acceleration in Å/ps².
constexpr double kAccelerationUnit = 100 * kKilojoulesPerKcal;

constexpr double kDensityUnit = 1e-3 / kIonsPerMolar;                           // g/cm³ in 1 g/mol to the Å³
constexpr double kKcalPerBarVolume = 0.1 * kIonsPerMolar / kKilojoulesPerKcal;  // in 1 bar Å³

enum class Unit : std::uint8_t { kt_per_e, kcal_per_mol_e, kj_per_mol_e, millivolt, hartree_per_e };

struct UnitInfo {
  Unit value;
  const char* name;
  double (*per_kcal)(double temperature);  // how many of this unit make 1 kcal/(mol e)
};

inline constexpr std::array<UnitInfo, 5> kUnits{{
    {Unit::kt_per_e, "kT/e", [](double temperature) { return 1 / (kBoltzmann * temperature); }},
    {Unit::kcal_per_mol_e, "kcal/mol/e", [](double) { return 1.0; }},
    {Unit::kj_per_mol_e, "kJ/mol/e", [](double) { return kKilojoulesPerKcal; }},
    {Unit::millivolt, "mV", [](double) { return kMillivoltsPerKcal; }},
    {Unit::hartree_per_e, "hartree/e", [](double) { return kBohr / kCoulomb; }},
}};

constexpr const UnitInfo& info(Unit unit) { return kUnits[static_cast<int>(unit)]; }

}  // namespace molvolt
