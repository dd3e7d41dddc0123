#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>

namespace molvolt {

// A parser of ours, with an input that it takes. It may refuse others with a std::runtime_error, and in no other way.
struct Parser {
  const char* name;  // also the extension of its files
  std::function<std::string()> seed;
  std::function<void(const std::filesystem::path&)> parse;

  void parse_bytes(std::string_view bytes) const;
};

std::span<const Parser> parsers();  // they find their data from the project's root

}  // namespace molvolt
