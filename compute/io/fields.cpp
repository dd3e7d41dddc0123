#include "compute/io/fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"

namespace molvolt {
namespace {

// A CharacterSet tests a character by one look-up. The standard find_first_of calls memchr for each character, which
// took a third of the time of reading a file.
class CharacterSet {
 public:
  constexpr explicit CharacterSet(std::string_view members) {
    for (const unsigned char member : members) has_[member] = true;
  }
  bool has(unsigned char character) const { return has_[character]; }

 private:
  std::array<bool, 256> has_{};
};

std::optional<double> plain_number(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  static constexpr CharacterSet kBlank(kBlanks);
  while (!text.empty() && kBlank.has(text.front())) text.remove_prefix(1);
  while (!text.empty() && kBlank.has(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  constexpr std::size_t kUsualFields = 12;
  const CharacterSet between(separators);
  std::vector<std::string_view> fields;
  fields.reserve(kUsualFields);
  for (const char* at = text.begin(); at != text.end();) {
    const char* const begin = at;
    while (at != text.end() && !between.has(*at)) ++at;
    if (at == begin) {
      ++at;
    } else {
      fields.emplace_back(begin, at);
    }
  }
  return fields;
}

std::optional<double> parse_number(std::string_view field) {
  if (const std::optional<double> value = plain_number(field)) return value;
  std::string text(field.starts_with('+') && !field.starts_with("+-") ? field.substr(1) : field);
  for (char& c : text) c = c == 'D' || c == 'd' ? 'e' : c == ',' ? '.' : c;
  return plain_number(text);
}

double number_in(const LineReader& reader, std::string_view field, std::string_view what, double limit) {
  const std::optional<double> value = parse_number(field);
  if (!value) reader.fail(fmt::format("{} is {}, which is not a finite number", what, excerpt(field)));
  if (std::abs(*value) > limit) reader.fail(fmt::format("{} is {:g}, past the limit of ±{:.10g}", what, *value, limit));
  return *value;
}

Index count_in(const LineReader& reader, std::string_view field, std::string_view what, Index least, Index most) {
  const double value = parse_number(field).value_or(NAN);
  if (value != std::floor(value) || value < static_cast<double>(least) || value > static_cast<double>(most))
    reader.fail(fmt::format("{} is {}, which is not a whole number from {} to {}", what, excerpt(field), least, most));
  return static_cast<Index>(value);
}

Vec3d vector_in(const LineReader& reader, std::span<const std::string_view> fields, std::string_view what) {
  if (fields.size() != 3)
    reader.fail(fmt::format("{} needs three numbers, x, y and z, and this has {} fields", what, fields.size()));
  return {number_in(reader, fields[0], "x", kMaxCoordinate), number_in(reader, fields[1], "y", kMaxCoordinate),
          number_in(reader, fields[2], "z", kMaxCoordinate)};
}

void require_room_for_atom(const LineReader& reader, Index atoms_so_far) {
  if (atoms_so_far >= kMaxAtoms) reader.fail(fmt::format("the file is over the limit of {} atoms", kMaxAtoms));
}

void refuse_too_many_atom_lines(const std::filesystem::path& path) {
  constexpr double kShortestAtomLine = 20;
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return;
  LineReader reader(path);
  for (Index atoms = 0; reader.next();) {
    if (reader.number() == 10'000 && reader.expected_bytes() < kShortestAtomLine * kMaxAtoms) return;
    const bool is_plain_atom = reader.line().starts_with("ATOM");  // testing this first saves a quarter of the time
    const std::string start = is_plain_atom ? std::string() : in_capitals(trimmed(reader.line()).substr(0, 4));
    if (is_plain_atom || start == "ATOM" || start == "HETA") {
      require_room_for_atom(reader, atoms++);
    } else if (atoms > 0 && (start.find("END") != std::string_view::npos || start == "MODE")) {
      return;
    }
  }
}

void FortranNumbers::append_line(const LineReader& reader, std::size_t width, std::vector<double>& numbers) {
  const bool in_columns = (reader.line().find_last_not_of(kBlanks) + 1) % width == 0;
  // What is left of "8.50000000E-01" may still be a number.
  if (reader.is_cut_off() && !in_columns && lines_ > 0 && lines_in_columns_ == lines_)
    reader.fail("the file ends in the middle of a number");
  ++lines_;
  lines_in_columns_ += in_columns ? 1 : 0;

  for (std::string_view word : split(reader.line())) {
    const bool only_digits = word.find_first_not_of("-0123456789") == std::string_view::npos;
    if (const auto number = parse_number(word); number && (word.size() <= width || !only_digits)) {
      numbers.push_back(*number);
      continue;
    }
    // Fields that touch: all but the first are full.
    const std::string_view whole = word;
    for (std::size_t size = (word.size() - 1) % width + 1; !word.empty(); word.remove_prefix(size), size = width) {
      const auto number = parse_number(word.substr(0, size));
      if (!number) reader.fail(fmt::format("{} is not a number", excerpt(whole)));
      numbers.push_back(*number);
    }
  }
}

}  // namespace molvolt
