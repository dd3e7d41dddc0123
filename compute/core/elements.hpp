#pragma once

#include <cstdint>
#include <string_view>

// Elements are atomic numbers; 0 is unknown.
namespace molvolt {

constexpr std::uint8_t kHydrogen = 1, kCarbon = 6, kNitrogen = 7, kOxygen = 8;

std::uint8_t element_of_symbol(std::string_view symbol);  // in any letter case

std::uint8_t guess_element(std::string_view atom_name, std::string_view residue_name);
std::uint8_t guess_element(std::string_view atom_name, std::string_view residue_name, double mass);

const char* element_symbol(std::uint8_t element);
float covalent_radius(std::uint8_t element);
float van_der_waals_radius(std::uint8_t element);
bool is_metal(std::uint8_t element);

}  // namespace molvolt
