#include "compute/core/elements.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <gemmi/elem.hpp>
#include <string>
#include <utility>

namespace molvolt {
namespace {

// The first run of letters, in capitals: "1HB2" gives "HB" and "Na+" gives "NA".
std::string letters_of(std::string_view name) {
  std::string letters;
  for (const unsigned char c : name) {
    if (std::isalpha(c) != 0) {
      letters += static_cast<char>(std::toupper(c));
    } else if (!letters.empty()) {
      break;
    }
  }
  return letters;
}

using Spelling = std::pair<std::string_view, std::string_view>;
constexpr std::array<Spelling, 8> kCharmmIons{{{"SOD", "NA"},
                                               {"POT", "K"},
                                               {"CLA", "CL"},
                                               {"CAL", "CA"},
                                               {"CES", "CS"},
                                               {"LIT", "LI"},
                                               {"RUB", "RB"},
                                               {"BAR", "BA"}}};

// Atom names that mean a two-letter element inside a larger residue. CA, CD, HG, NE and the like
// are missing on purpose: there they are carbon, hydrogen and nitrogen.
constexpr std::array<std::string_view, 8> kTwoLetterNames{"CL", "BR", "FE", "ZN", "MG", "MN", "CU", "SE"};

}  // namespace

std::uint8_t element_of_symbol(std::string_view symbol) {
  const std::string letters = letters_of(symbol);
  if (letters.empty() || letters.size() > 2) return 0;
  return static_cast<std::uint8_t>(gemmi::Element(letters).atomic_number());
}

std::uint8_t guess_element(std::string_view atom_name, std::string_view residue_name) {
  const std::string name = letters_of(atom_name);
  if (name == letters_of(residue_name)) {  // a lone ion is named after its residue
    for (const auto& [ion, symbol] : kCharmmIons)
      if (name == ion) return element_of_symbol(symbol);
    if (const std::uint8_t element = element_of_symbol(name); element != 0) return element;
  }
  const bool two_letters = std::ranges::find(kTwoLetterNames, name) != kTwoLetterNames.end();
  return element_of_symbol(two_letters ? name : name.substr(0, 1));
}

std::uint8_t element_of_mass(double mass) {
  constexpr std::uint8_t kUranium = 92;
  for (std::uint8_t element = 1; element <= kUranium; ++element)
    if (std::abs(gemmi::Element(element).weight() - mass) < 0.06) return element;
  return 0;
}

// Repartitioned masses name the wrong light elements, so for those a mass only decides between the elements that a name
// could mean.
std::uint8_t guess_element(std::string_view atom_name, std::string_view residue_name, double mass) {
  constexpr std::uint8_t kSodium = 11;
  if (mass == 0) return 0;
  const std::uint8_t by_mass = element_of_mass(mass);
  const bool agrees = by_mass != 0 && by_mass == element_of_symbol(atom_name.substr(0, 2));
  const std::uint8_t by_name = guess_element(atom_name, residue_name);
  const bool lone_ion = by_mass >= kSodium &&
                        (by_name == 0 || std::ranges::count(kCharmmIons, letters_of(atom_name), &Spelling::first) > 0);
  return agrees || lone_ion ? by_mass : by_name;
}

const char* element_symbol(std::uint8_t element) { return gemmi::Element(element).name(); }
float covalent_radius(std::uint8_t element) { return gemmi::Element(element).covalent_r(); }
float van_der_waals_radius(std::uint8_t element) { return gemmi::Element(element).vdw_r(); }
double atomic_mass(std::uint8_t element) { return gemmi::Element(element).weight(); }
bool is_halogen(std::uint8_t element) {
  return element == kFluorine || element == 17 || element == 35 || element == 53;
}

std::uint8_t lighter_analogue(std::uint8_t element) {
  return element == kBoron || element == 14 ? kCarbon
         : element == 33                    ? kPhosphorus
         : element == 34 || element == 52   ? kSulfur
                                            : element;
}

bool is_metal(std::uint8_t element) { return gemmi::Element(element).is_metal(); }

}  // namespace molvolt
