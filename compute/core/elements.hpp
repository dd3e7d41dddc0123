#pragma once

#include <cstdint>
#include <string_view>

// Elements are atomic numbers; 0 is unknown.
namespace molvolt {

constexpr std::uint8_t kHydrogen = 1, kBoron = 5, kCarbon = 6, kNitrogen = 7, kOxygen = 8, kFluorine = 9,
                       kPhosphorus = 15, kSulfur = 16;

std::uint8_t element_of_symbol(std::string_view symbol);  // in any letter case
std::uint8_t element_of_mass(double mass);                // the one with this atomic weight, or 0

std::uint8_t guess_element(std::string_view atom_name, std::string_view residue_name);
std::uint8_t guess_element(std::string_view atom_name, std::string_view residue_name, double mass);

const char* element_symbol(std::uint8_t element);
float covalent_radius(std::uint8_t element);
float van_der_waals_radius(std::uint8_t element);
double atomic_mass(std::uint8_t element);
bool is_metal(std::uint8_t element);
bool is_halogen(std::uint8_t element);

// Carbon for boron and silicon, phosphorus for arsenic, sulfur for selenium and tellurium; any other element itself.
std::uint8_t lighter_analogue(std::uint8_t element);

}  // namespace molvolt
