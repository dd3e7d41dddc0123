#include "engine/settings/salt_list.hpp"

#include <fmt/format.h>

#include <cmath>
#include <optional>
#include <regex>
#include <string>

#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"
#include "compute/core/salt_balance.hpp"
#include "compute/io/fields.hpp"

namespace molvolt {
namespace {

constexpr int kHighestValence = 4;
constexpr std::size_t kLongestList = 1000;

// An ion's name ends in its charge: Na+, Mg2+, Mg++, Mg+2 or SO4^2-. In NH4+ or SO42- a digit could be either part of
// the formula or the charge, so digits before the sign are taken only after one element's symbol, or after a caret.
std::optional<int> charge_in(const std::string& name) {
  static const std::regex sign_first(R"([A-Z0-9]*\^?([+-])(\d))"), repeated(R"((?:[A-Z0-9]*[A-Z^])?(\+{1,4}|-{1,4}))"),
      sign_last(R"((?:MG|CA|ZN|MN|FE|CU|CO|NI|SR|BA|CD|AL|LA|[A-Z0-9]+\^)?(\d)([+-]))");
  std::smatch parts;
  const auto sign = [&](int part) { return parts.str(part)[0] == '-' ? -1 : 1; };
  if (std::regex_match(name, parts, sign_first)) return sign(1) * std::stoi(parts.str(2));
  if (std::regex_match(name, parts, repeated)) return sign(1) * static_cast<int>(parts.length(1));
  if (std::regex_match(name, parts, sign_last)) return sign(2) * std::stoi(parts.str(1));
  return std::nullopt;
}

SaltIon parse_ion(std::string_view item) {
  const std::vector<std::string_view> parts = split(item, ":= \t");
  const std::optional<double> molar = parts.size() == 2 ? parse_number(parts[1]) : std::nullopt;
  if (!molar)
    throw UsageError(
        fmt::format("--ions: {} is not an ion with its mol/L, as Na+:0.15 or +2:0.01; commas go between "
                    "ions, so write a decimal point",
                    excerpt(trimmed(item))));
  const std::optional<int> charge = charge_in(in_capitals(parts[0]));
  if (!charge || *charge == 0 || std::abs(*charge) > kHighestValence)
    throw UsageError(fmt::format(
        "--ions: {} gives no clear charge from -{} to +{}; write it after a caret, as SO4^2-, or alone, as -2",
        excerpt(parts[0]), kHighestValence, kHighestValence));
  if (*molar < kSaltBounds.least || *molar > kSaltBounds.most)
    throw UsageError(fmt::format("--ions: {} is not from {:g} to {:g} mol/L", excerpt(parts[1]), kSaltBounds.least,
                                 kSaltBounds.most));
  return {*charge, *molar};
}

}  // namespace

std::vector<SaltIon> parse_salt(std::string_view text) {
  if (text.size() > kLongestList) throw UsageError("--ions: the list is too long");
  std::vector<SaltIon> ions;
  for (const std::string_view item : split(text, ",;"))
    if (!trimmed(item).empty()) ions.push_back(parse_ion(item));
  if (std::ssize(ions) > kMostSaltIons) throw UsageError(fmt::format("--ions takes {} kinds at most", kMostSaltIons));
  if (const double net = excess_charge(ions); net != 0)
    throw UsageError(fmt::format("--ions: these have a net charge of {:+.4g} mol/L, and a salt must be neutral", net));
  return ions;
}

}  // namespace molvolt
