#include "engine/commands/option_list.hpp"

#include <algorithm>

#include "compute/io/fields.hpp"

namespace molvolt {

Option& OptionList::add(const Parameter& row) {
  const ParameterValue& value = row.value;
  Option option{.heading = heading_,
                .help = row.help,
                .parameter = &row,
                .kind = value.kind,
                .count = value.count,
                .placeholder = row.placeholder,
                .needs = row.needs,
                .set = [&row](Call& call, const Json& json) { call.arguments.set(row.name, json); }};

  const auto add_names = [&](std::string_view flags) {
    for (const std::string_view flag : split(flags, ",")) option.names.emplace_back(flag.substr(2));
  };
  const auto has_alias = [&](const Option& other) { return "--" + other.names[0] == row.alias; };
  if (row.alias != nullptr && std::ranges::none_of(options_, has_alias)) add_names(row.alias);
  add_names(row.spelling != nullptr ? row.spelling : row.flag());

  if (value.choices) option.choices = value.choices();
  std::erase(option.choices, withheld_);
  // A default that is out of bounds stands for a choice that molvolt makes, which the help describes.
  const Json usual = value.get && !row.hides_default ? value.get(defaults_) : Json();
  if (usual.is_number() ? usual >= value.bounds.least : usual.is_string() && value.choices) option.usual = usual;
  return options_.emplace_back(std::move(option));
}

void OptionList::add(ParameterGroup group) {
  for (const Parameter& row : parameters())
    if (row.group == group) add(row);
}

Option& OptionList::named(std::string_view name) {
  return *std::ranges::find_if(options_, [&](const Option& option) { return option.names[0] == name; });
}

Option& OptionList::add_own(const char* name, const char* help, std::function<void(Call&, const Json&)> set) {
  return options_.emplace_back(Option{.names = {name}, .heading = heading_, .help = help, .set = std::move(set)});
}

}  // namespace molvolt
