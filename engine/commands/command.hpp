#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/commands/call.hpp"

namespace molvolt {

// An option is one flag of a command, and so one argument in C++ and one keyword in Python. Most are rows of the table
// of parameters. The others are the command's own, such as the names of its outputs.
struct Option {
  std::vector<std::string> names;  // without the dashes; the first is the usual one
  std::string heading;             // in the help
  std::string help;
  const Parameter* parameter = nullptr;  // null if it is the command's own

  ParameterValue::Kind kind = ParameterValue::Kind::text;
  int count = 1;                     // of the numbers, or of the texts, that make one value
  std::vector<std::string> choices;  // of a text, if it is one of a list
  Json usual;                        // the default; null if there is none to show
  const char* placeholder = nullptr;
  const char* needs = nullptr;  // another option of the command
  bool is_required = false;     // on the command line, where a result has nowhere else to go

  std::function<void(Call&, const Json&)> set;

  bool takes_list() const { return kind == ParameterValue::Kind::texts || (parameter && parameter->joined_by); }
};

class OptionList;

// This is a row of the table of commands, which the command line, the library and Python are all made from.
struct Command {
  enum class Input : std::uint8_t {
    none,
    files,            // which it reads itself, with no entry
    entry,            // of the files
    entry_or_sample,  // with no files it takes a sample
  };

  const char* name;  // empty for the window
  const char* summary;
  Input input;
  void (*define)(OptionList&);
  void (*check_outputs)(const Call&) = nullptr;  // refuses names that could not be written, before any work is done
  Request (*defaults)() = nullptr;               // in place of the usual ones

  std::vector<Option> options() const;
};

std::span<const Command> commands();
const Command& command(std::string_view name);  // throws UsageError if there is none

// The options of opening a molecule for later commands: how it is read and prepared, and where it is titrated.
std::vector<Option> opening_options();

}  // namespace molvolt
