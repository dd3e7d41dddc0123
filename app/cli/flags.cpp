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

namespace {

// A FlagMaker makes one option's flag, in the way that its kind of value needs.
class FlagMaker {
 public:
  FlagMaker(CLI::App& app, const Option& option, Call& call)
      : app_(app), option_(option), set_([set = option.set, &call](const Json& value) { set(call, value); }) {
    const std::string& name = option.names[0];
    spelling_ = fmt::format("{}--{}",
                            name == "output"      ? "-o,"
                            : name == "selection" ? "-s,"
                                                  : "",
                            fmt::join(option.names, ",--"));
  }

  CLI::Option* make() {
    using enum ParameterValue::Kind;
    switch (option_.kind) {
      case flag:
        return app_.add_flag_function(spelling_, [set = set_](std::int64_t count) { set(count > 0); }, option_.help);
      case real: return make_numbers<double>();
      case whole: return make_numbers<Index>();
      case unsigned_whole:
        return make_as<std::uint64_t>()->default_str(to_text(option_.usual))->transform(within(bounds()));
      case choice:
      case text:
        return option_.takes_list() ? make_joined() : option_.choices.empty() ? make_as<std::string>() : make_choice();
      case texts: return make_list();
      case record: break;
    }
    throw std::logic_error(spelling_ + " has no form as a flag");
  }

 private:
  static CLI::Option* repeatable(CLI::Option* flag) { return flag->allow_extra_args(false)->take_all(); }
  const Bounds& bounds() const { return option_.parameter->value.bounds; }

  template <class Value>
  CLI::Option* make_as() {
    return app_.add_option_function<Value>(spelling_, [set = set_](const Value& value) { set(value); }, option_.help);
  }

  template <class Number>
  CLI::Option* make_numbers() {
    CLI::Option* flag = option_.count == 3   ? make_as<std::array<Number, 3>>()
                        : option_.count == 2 ? make_as<std::array<Number, 2>>()
                                             : make_as<Number>();
    if (option_.usual.is_number()) flag->default_str(fmt::format("{:g}", option_.usual.get<double>()));
    return flag->transform(within(bounds()));
  }

  CLI::Option* make_choice() {
    const std::string shown = option_.usual.is_string() ? option_.usual.get<std::string>() : "";
    return make_as<std::string>()
        ->transform(CLI::IsMember(option_.choices, CLI::ignore_case))
        ->default_str(shown)
        ->option_text(fmt::format("{}{}", fmt::join(option_.choices, "|"), shown.empty() ? "" : " [" + shown + "]"));
  }

  CLI::Option* make_joined() {
    const auto join = [set = set_, between = option_.parameter->joined_by](const std::vector<std::string>& texts) {
      set(fmt::format("{}", fmt::join(texts, between)));
    };
    return repeatable(app_.add_option_function<std::vector<std::string>>(spelling_, join, option_.help));
  }

  CLI::Option* make_list() {
    if (option_.count == 2) return repeatable(make_as<std::vector<std::pair<std::string, std::string>>>());
    CLI::Option* flag = repeatable(make_as<std::vector<std::string>>());
    return option_.choices.empty() ? flag : flag->delimiter(',')->check(CLI::IsMember(option_.choices));
  }

  CLI::App& app_;
  const Option& option_;
  std::function<void(const Json&)> set_;
  std::string spelling_;
};

}  // namespace

void add_flag(CLI::App& app, const Option& option, Call& call) {
  CLI::Option* flag = FlagMaker(app, option, call).make()->group(option.heading);
  if (option.is_required) flag->required();
  if (option.placeholder != nullptr) flag->type_name(option.placeholder);
  if (option.placeholder != nullptr && *option.placeholder == '[') flag->expected(0, 1);
  if (option.needs != nullptr) flag->needs(app.get_option(std::string("--") + option.needs));
  if (option.parameter == nullptr) return;
  for (const char* name : option.parameter->excludes)
    if (CLI::Option* other = app.get_option_no_throw(parameter(name).flag())) flag->excludes(other);
}

}  // namespace molvolt::cli
