#include "app/cli/flags.hpp"

#include <fmt/ranges.h>

#include <array>

#include "compute/core/errors.hpp"
#include "compute/io/fields.hpp"

namespace molvolt::cli {

// Left to itself, CLI11 lets NaN through a range, reads "0,5" as 5 and "010" as 8.
CLI::Validator within(const Bounds& bounds) {
  return {[least = bounds.least, most = bounds.most](std::string& text) {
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

template <class Value>
CLI::Option* Flags::add_as(const Parameter& row, const std::string& flag) {
  const auto set = [&arguments = options.arguments, &row](const Value& value) { arguments.set(row.name, value); };
  return app.add_option_function<Value>(flag, set, row.help);
}

template <class Number>
CLI::Option* Flags::add_numbers(const Parameter& row, const std::string& flag) {
  const ParameterValue& value = row.value;
  CLI::Option* option = value.count == 3   ? add_as<std::array<Number, 3>>(row, flag)
                        : value.count == 2 ? add_as<std::array<Number, 2>>(row, flag)
                                           : add_as<Number>(row, flag);
  // A default that is out of bounds stands for a choice that molvolt makes, which the help describes.
  const Json usual = value.get && !row.hides_default ? value.get(defaults_) : Json();
  if (usual.is_number() && usual >= value.bounds.least) option->default_str(fmt::format("{:g}", usual.get<double>()));
  return option->transform(within(value.bounds));
}

CLI::Option* Flags::add_choice(const Parameter& row, const std::string& flag) {
  std::vector<std::string> names = row.value.choices();
  std::erase(names, withheld_);
  const Json usual = row.hides_default ? Json() : row.value.get(defaults_);
  const std::string shown = usual.is_string() ? usual.get<std::string>() : "";
  return add_as<std::string>(row, flag)
      ->transform(CLI::IsMember(names, CLI::ignore_case))
      ->default_str(shown)
      ->option_text(fmt::format("{} [{}]", fmt::join(names, "|"), shown));
}

CLI::Option* Flags::add_value(const Parameter& row, const std::string& spelling) {
  using enum ParameterValue::Kind;
  switch (row.value.kind) {
    case flag:
      return app.add_flag_function(
          spelling, [&arguments = options.arguments, &row](std::int64_t count) { arguments.set(row.name, count > 0); },
          row.help);
    case real: return add_numbers<double>(row, spelling);
    case whole: return add_numbers<Index>(row, spelling);
    case unsigned_whole:
      return add_as<std::uint64_t>(row, spelling)
          ->default_str(to_text(row.value.get(defaults_)))
          ->transform(within(row.value.bounds));
    case choice: return add_choice(row, spelling);
    case text: {
      if (row.joined_by == nullptr) return add_as<std::string>(row, spelling);
      const auto join = [&arguments = options.arguments, &row](const std::vector<std::string>& texts) {
        arguments.set(row.name, fmt::format("{}", fmt::join(texts, row.joined_by)));
      };
      return repeatable(app.add_option_function<std::vector<std::string>>(spelling, join, row.help));
    }
    case texts: return repeatable(add_as<std::vector<std::string>>(row, spelling));
    case record: break;
  }
  throw std::logic_error(spelling + " has no form as a flag");
}

CLI::Option* Flags::add(const Parameter& row) {
  std::string spelling = row.spelling != nullptr ? row.spelling : row.flag();
  if (row.alias != nullptr && app.get_option_no_throw(row.alias) == nullptr)
    spelling = fmt::format("{},{}", row.alias, spelling);
  CLI::Option* option = add_value(row, spelling);
  if (row.placeholder != nullptr) option->type_name(row.placeholder);
  if (row.placeholder != nullptr && *row.placeholder == '[') option->expected(0, 1);
  if (row.needs != nullptr) option->needs(app.get_option(parameter(row.needs).flag()));
  for (const char* name : row.excludes)
    if (CLI::Option* other = app.get_option_no_throw(parameter(name).flag())) option->excludes(other);
  return option;
}

void Flags::add(ParameterGroup group) {
  for (const Parameter& row : parameters())
    if (row.group == group) add(row);
}

}  // namespace molvolt::cli
