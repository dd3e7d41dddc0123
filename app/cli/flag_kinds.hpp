#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"
#include "compute/io/fields.hpp"

// How a flag's number, choice or selection is read.
namespace molvolt::cli {

// Left to itself, CLI11 lets NaN through a range, reads "0,5" as 5 and "010" as 8. So this checks the
// number and writes it again in a form with only one reading.
inline CLI::Validator within(double least, double most) {
  return {[=](std::string& text) {
            if (text.find(',') != std::string::npos)
              return fmt::format("{} has a comma; write a decimal point, and nothing between thousands", excerpt(text));
            const auto value = parse_number(text);
            if (!value || *value < least || *value > most)
              return fmt::format("{} is not a number from {:.10g} to {:.10g}", excerpt(text), least, most);
            const bool only_digits =
                text.find_first_not_of("0123456789") == std::string::npos;  // a seed may be too long for a double
            text = only_digits ? text.substr(std::min(text.find_first_not_of('0'), text.size() - 1))
                               : fmt::format("{}", *value);
            return std::string();
          },
          ""};
}

template <class Number>
CLI::Option* add_number(CLI::App& app, const char* flag, Number& value, double least, double most, const char* help) {
  return app.add_option(flag, value, help)->transform(within(least, most));
}

template <class Number>
CLI::Option* add_number(CLI::App& app, const char* flag, Number& value, const Bounds& bounds, const char* help) {
  return add_number(app, flag, value, bounds.least, bounds.most, help);
}

template <class Table>
std::vector<std::string> names_in(const Table& table) {
  std::vector<std::string> names;
  names.reserve(table.size());
  for (const auto& row : table) names.emplace_back(row.name);
  return names;
}

// For a table whose rows have a value and a name.
template <class Table, class Value>
CLI::Option* add_choice(CLI::App& app, const char* flag, const Table& table, Value& value, const char* help) {
  const std::vector<std::string> names = names_in(table);
  std::string current;
  for (const auto& row : table)
    if (row.value == value) current = row.name;
  const auto set = [&table, &value](const std::string& name) {
    for (const auto& row : table)
      if (name == row.name) value = row.value;
  };
  return app.add_option_function<std::string>(flag, set, help)
      ->transform(CLI::IsMember(names, CLI::ignore_case))
      ->default_str(current)
      ->option_text(fmt::format("{} [{}]", fmt::join(names, "|"), current));
}

inline void add_selection(CLI::App& app, const char* flag, std::string& text, const char* help) {
  app.add_option(flag, text, help)->type_name("SELECTION");
}

inline CLI::Option* repeatable(CLI::Option* option) { return option->allow_extra_args(false)->take_all(); }

}  // namespace molvolt::cli
