#include "compute/io/pdb_records.hpp"

#include <fmt/ostream.h>

#include <cctype>
#include <charconv>
#include <cstring>

#include "compute/core/elements.hpp"
#include "compute/core/limits.hpp"
#include "compute/io/fields.hpp"

namespace molvolt {
namespace {

constexpr Index hybrid36_offset(int width) {
  Index decimal = 10;
  Index first_letter = 10;
  for (int n = 1; n < width; ++n) decimal *= 10, first_letter *= 36;
  return first_letter - decimal;
}

}  // namespace

std::optional<double> membrane_thickness_in(std::string_view remark) {
  constexpr std::string_view kWords = "1/2 OF BILAYER THICKNESS:";
  const std::size_t found = in_capitals(remark).find(kWords);
  if (found == std::string::npos) return std::nullopt;
  const double half = parse_number(trimmed(remark.substr(found + kWords.size()))).value_or(0);
  return half > 0 && 2 * half <= kMaxMembraneThickness ? std::optional(2 * half) : std::nullopt;
}

std::string membrane_remark(double thickness) { return fmt::format("1/2 of bilayer thickness: {:6g}", thickness / 2); }

void write_membrane_remark(std::ostream& out, const Structure& structure) {
  if (structure.membrane_thickness > 0)
    fmt::print(out, "REMARK      {}\n", membrane_remark(structure.membrane_thickness));
}

std::string from_hybrid36(std::string_view field) {
  Index value = 0;
  if (field.size() != 4 || std::isupper(static_cast<unsigned char>(field[0])) == 0 ||
      std::from_chars(field.begin(), field.end(), value, 36).ptr != field.end())
    return std::string(field);
  return std::to_string(value - hybrid36_offset(4));
}

std::string to_hybrid36(Index value, int width) {
  std::string text = std::to_string(value);
  if (std::ssize(text) <= width) return text;
  const auto [end, error] = std::to_chars(text.data(), text.data() + width, value + hybrid36_offset(width), 36);
  return error == std::errc() && value > 0 ? in_capitals({text.data(), end}) : std::string(width, '*');
}

std::string aligned_name(const std::string& name, std::uint8_t element) {
  return name.size() < 4 && (element == 0 || std::strlen(element_symbol(element)) < 2) ? ' ' + name : name;
}

}  // namespace molvolt
