#pragma once

#include <deque>

#include "engine/commands/command.hpp"

namespace molvolt {

// An option list collects a command's options, in the order of its help.
class OptionList {
 public:
  explicit OptionList(Request defaults) : defaults_(std::move(defaults)) {}

  Option& add(std::string_view name) { return add(parameter(name)); }
  void add(ParameterGroup group);
  // One of the command's own. Its `set` is given a text, or a list of texts or of pairs of them, as its kind says.
  Option& add_own(const char* name, const char* help, std::function<void(Call&, const Json&)> set);

  Option& named(std::string_view name);  // one that has been added

  void heading(const char* title) { heading_ = title; }         // of the options that follow
  void withhold_choice(const char* name) { withheld_ = name; }  // from the options that follow

  std::vector<Option> all() const { return {options_.begin(), options_.end()}; }

 private:
  Option& add(const Parameter& row);

  Request defaults_;
  std::string heading_ = "OPTIONS", withheld_;
  std::deque<Option> options_;
};

}  // namespace molvolt
