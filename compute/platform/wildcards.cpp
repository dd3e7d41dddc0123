#include "compute/platform/wildcards.hpp"

#include <fnmatch.h>

namespace molvolt {

bool matches_wildcards(const std::string& pattern, const std::string& text, bool match_case) {
  return fnmatch(pattern.c_str(), text.c_str(), FNM_NOESCAPE | (match_case ? 0 : FNM_CASEFOLD)) == 0;
}

}  // namespace molvolt
