#include "engine/settings/option_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "compute/core/errors.hpp"
#include "compute/io/fields.hpp"

namespace molvolt {

std::vector<std::string> parts_of(std::string_view text) {
  constexpr std::size_t kMostBytes = 8192;
  if (text.size() > kMostBytes)
    throw UsageError(fmt::format("{} has more than {} characters", excerpt(text), kMostBytes));
  std::vector<std::string> parts(1);
  bool is_quoted = false;
  for (const char c : text) {
    is_quoted = is_quoted != (c == '"');
    c == ';' && !is_quoted ? void(parts.emplace_back()) : parts.back().push_back(c);
  }
  if (is_quoted) throw UsageError(excerpt(text) + " has a quote that is not closed");
  for (std::string& part : parts) part = std::string(trimmed(part));
  parts.erase(std::remove(parts.begin() + 1, parts.end(), ""), parts.end());
  return parts;
}

TextOption option_in(std::string_view part) {
  const std::size_t sign = std::min(part.find('='), part.size());
  TextOption option{std::string(trimmed(part.substr(0, sign)))};
  for (char& c : option.key) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  const std::string_view value = trimmed(part.substr(std::min(sign + 1, part.size())));
  const bool is_quoted = value.size() > 1 && value.starts_with('"') && value.ends_with('"');
  for (std::size_t at = is_quoted ? 1 : 0; at < value.size() - (is_quoted ? 1 : 0); ++at) {
    option.value += value[at];
    if (is_quoted && value[at] == '"') ++at;
  }
  return option;
}

std::string quoted_value(std::string_view value) {
  std::string text = "\"";
  for (const char c : value) text.append(c == '"' ? 2 : 1, c);
  return text + '"';
}

std::vector<float> numbers_of(const TextOption& option, std::size_t count, double least, double most) {
  std::vector<float> numbers;
  const std::vector<std::string_view> words = split(option.value);
  for (const std::string_view word : words)
    if (const double number = parse_number(word).value_or(NAN); number >= least && number <= most)
      numbers.push_back(static_cast<float>(number));
  if (numbers.size() != count || words.size() != count)
    throw UsageError(fmt::format("{} is {}, and must be {} from {:g} to {:g}", option.key, excerpt(option.value),
                                 count == 1 ? "a number" : fmt::format("{} numbers", count), least, most));
  return numbers;
}

}  // namespace molvolt
