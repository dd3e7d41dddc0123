// libFuzzer's entry, for the parser that MOLVOLT_FUZZ names. tools/fuzz runs it.
#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iostream>

#include "tests/fuzz/parsers.hpp"

namespace {

const molvolt::Parser* fuzzed = nullptr;

}  // namespace

// The last argument is the corpus's folder. With no parser named, it lists them.
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  const char* name = std::getenv("MOLVOLT_FUZZ");
  for (const molvolt::Parser& parser : molvolt::parsers()) {
    if (name == nullptr) std::cout << parser.name << '\n';
    if (name != nullptr && std::string_view(name) == parser.name) fuzzed = &parser;
  }
  if (fuzzed == nullptr) std::exit(name == nullptr ? 0 : 2);
  std::ofstream(std::filesystem::path((*argv)[*argc - 1]) / "seed", std::ios::binary) << fuzzed->seed();
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  try {
    fuzzed->parse_bytes({bytes, size});
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer
  }
  return 0;
}
