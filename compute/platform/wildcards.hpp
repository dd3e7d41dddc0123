#pragma once

#include <string>

namespace molvolt {

// Matches as a shell does, with *, ? and [...], except that a backslash is an ordinary character.
bool matches_wildcards(const std::string& pattern, const std::string& text, bool match_case);

}  // namespace molvolt
