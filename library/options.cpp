#include "library/options.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "compute/core/text.hpp"

namespace molvolt::api {
namespace {

using Kind = ParameterValue::Kind;

std::string keyword_of(std::string name) {
  std::ranges::replace(name, '-', '_');
  return name;
}

std::string plain_text(const Json& value) { return value.is_string() ? value.get<std::string>() : to_text(value); }

[[noreturn]] void refuse_value(const Option& option, const Json& value, const std::string& wanted) {
  throw UsageError(
      fmt::format("{} is {}, and must be {}", keyword_of(option.names[0]), excerpt(plain_text(value)), wanted));
}

Json chosen(const Option& option, const Json& value) {
  const auto found = std::ranges::find(option.choices, in_capitals(plain_text(value)),
                                       [](const std::string& name) { return in_capitals(name); });
  if (found == option.choices.end())
    refuse_value(option, value, fmt::format("one of {}", fmt::join(option.choices, ", ")));
  return *found;
}

Json as_number(const Option& option, Json value) {
  if (value.is_array())
    for (Json& item : value) item = as_number(option, item);
  if (!value.is_number_float()) return value;
  const double number = value.get<double>();
  if (!std::isfinite(number)) refuse_value(option, fmt::format("{}", number), "finite");
  if (option.kind == Kind::real) return value;
  if (number != std::round(number) || std::abs(number) > 0x1p53) refuse_value(option, value, "a whole number");
  return static_cast<std::int64_t>(number);
}

Json as_text(const Option& option, const Json& value) {
  const std::string_view placeholder = option.placeholder != nullptr ? option.placeholder : "";
  if (placeholder.starts_with('[') && value.is_boolean()) return value == true ? Json("") : Json();
  if (value.is_number()) return to_text(value);
  if (!value.is_array() || (!option.takes_list() && placeholder != "LIST")) return value;
  std::vector<std::string> texts;
  for (const Json& item : value) texts.push_back(plain_text(item));
  return fmt::format("{}", fmt::join(texts, option.takes_list() ? option.parameter->joined_by : ","));
}

Json as_texts(const Option& option, const Json& value) {
  const bool is_one = !value.is_array() || (option.count == 2 && !value[0].is_array());
  Json list = is_one ? Json::array({value}) : value;
  for (Json& item : list) {
    if (option.count == 2 && (!item.is_array() || item.size() != 2)) refuse_value(option, item, "a pair of texts");
    if (!option.choices.empty()) item = chosen(option, item);
  }
  return list;
}

Json in_form_of(const Option& option, const Json& value) {
  if (value.is_null() || (value.is_array() && value.empty() && option.takes_list())) return nullptr;
  switch (option.kind) {
    case Kind::real:
    case Kind::whole:
    case Kind::unsigned_whole: return as_number(option, value);
    case Kind::choice:
    case Kind::text: return option.choices.empty() ? as_text(option, value) : chosen(option, value);
    case Kind::texts: return as_texts(option, value);
    default: return value;
  }
}

Json describe_option(const Option& option) {
  constexpr std::array kKinds{"flag", "real", "whole", "whole", "text", "text", "texts", "record"};
  Json json{{"keywords", Json::array()},
            {"heading", option.heading},
            {"help", option.help},
            {"kind", kKinds.at(static_cast<int>(option.kind))},
            {"count", option.count},
            {"choices", option.choices},
            {"default", option.usual},
            {"takes_list", option.takes_list()},
            {"placeholder", option.placeholder != nullptr ? option.placeholder : ""}};
  for (const std::string& name : option.names) json["keywords"].push_back(keyword_of(name));
  return json;
}

Json describe_command(const char* summary, std::span<const Option> options) {
  Json list = Json::array();
  for (const Option& option : options) list.push_back(describe_option(option));
  return {{"summary", summary}, {"options", list}};
}

}  // namespace

std::vector<GivenOption> match_options(const std::string& command, std::span<const Option> options,
                                       const Arguments& arguments) {
  std::vector<GivenOption> matched;
  for (const auto& [name, value] : arguments) {
    const auto option = std::ranges::find_if(options, [keyword = keyword_of(name)](const Option& some) {
      return std::ranges::count(some.names, keyword, keyword_of) > 0;
    });
    if (option == options.end()) throw UsageError(fmt::format("{} takes no {}", command, excerpt(name)));
    if (std::ranges::count(matched, &*option, &GivenOption::option) > 0)
      throw UsageError(keyword_of(option->names[0]) + " is given twice");
    matched.push_back({&*option, in_form_of(*option, Access::json(value))});
  }
  const auto is_on = [](const GivenOption& given) { return !given.value.is_null() && given.value != false; };
  for (const GivenOption& given : matched) {
    // The parameters check their own needs, which the entry's arguments may meet.
    const Option& option = *given.option;
    if (!is_on(given) || option.needs == nullptr || (option.parameter != nullptr && option.parameter->needs != nullptr))
      continue;
    if (std::ranges::none_of(
            matched, [&](const GivenOption& other) { return other.option->names[0] == option.needs && is_on(other); }))
      throw UsageError(fmt::format("{} requires {}", keyword_of(option.names[0]), keyword_of(option.needs)));
  }
  return matched;
}

void give_to_call(const GivenOption& given, Call& call) {
  try {
    if (!given.value.is_null()) given.option->set(call, given.value);
  } catch (const Json::type_error&) {
    refuse_value(*given.option, given.value, "text");
  }
}

std::vector<Option> options_of_open() {
  std::vector<Option> options = opening_options();
  const Parameter& states = parameter("states-at-ph");
  options.push_back({.names = {states.name}, .parameter = &states, .kind = Kind::record});
  return options;
}

Value describe_commands() {
  Json all{{"open", describe_command("Read a molecule, and prepare it if it has no charges", opening_options())}};
  for (const Command& command : commands())
    if (*command.name != '\0') all[command.name] = describe_command(command.summary, command.options());
  return value_of(std::move(all));
}

}  // namespace molvolt::api
