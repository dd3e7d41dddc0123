#pragma once

#include <CLI/CLI.hpp>
#include <string>
#include <string_view>

#include "app/cli/options.hpp"

namespace molvolt::cli {

// This checks a number's bounds, and writes it again in a form that CLI11 can read in only one way.
CLI::Validator within(const Bounds& bounds);

// The flags of one command are made here from rows of the table of parameters. They fill the options' arguments.
class Flags {
 public:
  Flags(CLI::App& command, Options& filled, Request defaults)
      : app(command), options(filled), defaults_(std::move(defaults)) {}

  CLI::Option* add(std::string_view name) { return add(parameter(name)); }
  void add(ParameterGroup group);
  void heading(const char* title) { app.option_defaults()->group(title); }  // of the flags that follow

  void withhold_choice(const char* name) { withheld_ = name; }  // from the flags that follow

  CLI::App& app;
  Options& options;

 private:
  CLI::Option* add(const Parameter& row);
  CLI::Option* add_value(const Parameter& row, const std::string& spelling);
  CLI::Option* add_choice(const Parameter& row, const std::string& flag);
  template <class Value>
  CLI::Option* add_as(const Parameter& row, const std::string& flag);
  template <class Number>
  CLI::Option* add_numbers(const Parameter& row, const std::string& flag);

  Request defaults_;
  std::string withheld_;
};

inline CLI::Option* repeatable(CLI::Option* option) { return option->allow_extra_args(false)->take_all(); }

}  // namespace molvolt::cli
