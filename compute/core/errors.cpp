#include "compute/core/errors.hpp"

#include <fmt/format.h>

namespace molvolt {

InputError::InputError(const std::string& file, const std::string& what)
    : std::runtime_error(fmt::format("{}: {}", file, what)) {}

InputError::InputError(const std::string& file, Index line, const std::string& what)
    : std::runtime_error(fmt::format("{}:{}: {}", file, line, what)) {}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 40;
  return fmt::format("{:?}{}", text.substr(0, kLongest), text.size() > kLongest ? "..." : "");
}

}  // namespace molvolt
