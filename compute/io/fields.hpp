#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compute/io/line_reader.hpp"

// Cutting lines into fields, and fields into numbers.
namespace molvolt {

constexpr std::string_view kBlanks = " \t\f\v\x1a";

std::string_view trimmed(std::string_view text);
std::string in_capitals(std::string_view text);
std::vector<std::string_view> split(std::string_view text, std::string_view separators = kBlanks);

// A finite number and nothing else. Takes a plus sign, Fortran's D exponent and a decimal comma.
std::optional<double> parse_number(std::string_view field);

// Reads a file's numbers, which are right-aligned in fields of a fixed width, where they may touch, or
// else stand apart in any way.
class FortranNumbers {
 public:
  void append_line(const LineReader& reader, std::size_t width, std::vector<double>& numbers);

 private:
  Index lines_ = 0, lines_in_columns_ = 0;
};

}  // namespace molvolt
