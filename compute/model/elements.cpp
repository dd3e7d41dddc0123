#include "compute/model/elements.hpp"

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

constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kCharmmIons{
    {{"SOD", "NA"}, {"POT", "K"}, {"CLA", "CL"}, {"CAL", "CA"}, {"CES", "CS"}, {"LIT", "LI"}, {"RUB", "RB"}}};

// Atom names that mean a two-letter element inside a larger residue. CA, CD, HG, NE and the like
// are missing on purpose: there they are carbon, hydrogen and nitrogen.
constexpr std::array<std::string_view, 8> kTwoLetterNames{"CL", "BR", "FE", "ZN", "MG", "MN", "CU", "SE"};

}  // namespace

std::uint8_t element_of_symbol(std::string_view symbol) {
  const std::string letters = letters_of(symbol);
  if (letters.empty() || letters.size() > 2) return 0;
  return static_cast<std::uint8_t>(gemmi::Element(letters).atomic_number());
}

std::uint8_t element_of_mass(double mass) {
  constexpr std::uint8_t kUranium = 92;
  for (std::uint8_t element = 1; element <= kUranium; ++element)
    if (std::abs(gemmi::Element(element).weight() - mass) < 0.06) return element;
  return 0;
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

const char* element_symbol(std::uint8_t element) { return gemmi::Element(element).name(); }
float covalent_radius(std::uint8_t element) { return gemmi::Element(element).covalent_r(); }
float van_der_waals_radius(std::uint8_t element) { return gemmi::Element(element).vdw_r(); }
bool is_metal(std::uint8_t element) { return gemmi::Element(element).is_metal(); }

}  // namespace molvolt
