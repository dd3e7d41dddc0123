#include "compute/core/text.hpp"

#include <fmt/format.h>

#include <cctype>
#include <cmath>

namespace molvolt {

std::string in_capitals(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return result;
}

std::string counted(Index count, std::string_view noun) {
  return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : "s");
}

std::string describe_charge(double charge) {
  const double rounded = std::round(charge * 100) / 100;
  return rounded == 0 ? "0" : fmt::format("{:+.10g}", rounded);
}

}  // namespace molvolt
