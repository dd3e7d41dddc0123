#pragma once

#include <span>
#include <string>
#include <vector>

namespace molvolt::cli {

struct FlagWords {
  std::vector<std::string> names;    // with their dashes
  std::vector<std::string> choices;  // of its value, if that is one of a list
};

struct CommandWords {
  std::string name;  // empty for the window
  std::vector<FlagWords> flags;
};

// A script that completes commands, flags, choices and files in bash, or in zsh.
std::string completion_script(std::span<const CommandWords> commands);

}  // namespace molvolt::cli
