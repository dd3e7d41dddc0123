#pragma once

#include <string>
#include <string_view>
#include <vector>

// Texts of the form "HEAD; key=value; key=value", in which layers, labels and added molecules are given. A semicolon
// between double quotes is no separator, and two quotes in a quoted value stand for one.
namespace molvolt {

std::vector<std::string> parts_of(std::string_view text);  // trimmed; the first may be empty, and no other is

struct TextOption {
  std::string key;  // in small letters
  std::string value;
};
TextOption option_in(std::string_view part);

std::string quoted_value(std::string_view value);

// Exactly so many numbers, with blanks between them. Throws a UsageError that names the key.
std::vector<float> numbers_of(const TextOption& option, std::size_t count, double least, double most);

}  // namespace molvolt
