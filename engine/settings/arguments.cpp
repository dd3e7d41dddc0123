#include "engine/settings/arguments.hpp"

#include <fmt/format.h>

#include "compute/core/errors.hpp"

namespace molvolt {

Arguments::Arguments(std::initializer_list<std::pair<std::string_view, Json>> values) {
  for (const auto& [name, value] : values) set(name, value);
}

void Arguments::set(std::string_view name, Json value) {
  const Parameter& row = parameter(name);
  try {
    Request trial;
    row.value.set(trial, value);
  } catch (const WrongValue& wrong) {
    throw UsageError(fmt::format("{} is {}, and must be {}{}{}", name, excerpt(to_text(value)), wrong.what(),
                                 *row.unit == '\0' ? "" : " ", row.unit));
  }
  values_[&row] = std::move(value);
}

const Json* Arguments::find(std::string_view name) const {
  const auto found = values_.find(&parameter(name));
  return found == values_.end() ? nullptr : &found->second;
}

std::vector<std::string> Arguments::names_that_invalidate(Invalidates what) const {
  std::vector<std::string> names;
  for (const auto& [row, value] : values_)
    if (row->invalidates == what) names.emplace_back(row->name);
  return names;
}

void Arguments::apply(Request& request) const {
  const auto is_given_and_on = [&](const char* name) { return has(name) && *find(name) != false; };
  for (const auto& [row, value] : values_) {
    const bool is_on = value != false;  // a flag that a program sets to false asks for nothing
    if (is_on && row->needs != nullptr && !is_given_and_on(row->needs))
      throw UsageError(fmt::format("{} requires --{}", row->flag(), row->needs));
    for (const char* other : row->excludes)
      if (is_on && is_given_and_on(other)) throw UsageError(fmt::format("{} excludes --{}", row->flag(), other));
    row->value.set(request, value);
    if (row->when_given != nullptr) row->when_given(request);
  }
}

std::vector<std::string> Arguments::unused(const Request& request, const Workload& work) const {
  std::vector<std::string> notes;
  for (const auto& [row, value] : values_)
    if (const Condition* failed = value == false ? nullptr : row->failed_condition(request, work))
      notes.push_back(fmt::format("{} has no effect{}: {}", row->flag(),
                                  work.keeps_settings && row->key.name != nullptr ? " for now" : "",
                                  failed->otherwise));
  return notes;
}

}  // namespace molvolt
