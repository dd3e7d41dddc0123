#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace molvolt::ui {

// KeyLines say which lines of a kernel's source a class should see. They are found by their text, so that an edit
// elsewhere in the file does not move them.
struct KeyLines {
  const char* kernel;
  const char* file;
  const char *first, *last;          // a part of each of those two lines
  std::vector<const char*> changed;  // a part of each line that differs from the rung below
};

std::span<const KeyLines> key_lines();
const KeyLines* key_lines_of(std::string_view kernel);  // null for the user's own

struct SourceLine {
  int number;  // in its file, from 1
  std::string_view text;
  bool is_changed = false;
};

// All but blank lines, includes and namespaces.
std::vector<SourceLine> whole_source(std::string_view source, std::span<const char* const> changed = {});
// Only the key lines, with no directives for the compiler, and moved to the left margin.
std::vector<SourceLine> key_source(const KeyLines& key);

}  // namespace molvolt::ui
