#pragma once

#include <initializer_list>
#include <map>
#include <string_view>
#include <utility>

#include "engine/settings/parameter.hpp"

namespace molvolt {

// The arguments are the parameters that the user has given, by name, as in {{"model", "debye"}, {"salt", 0.05}}. They
// are kept apart from the values that a job ends up with, since they must be laid over a scene's, and since a default
// that depends on the molecule is only for what was not given.
class Arguments {
 public:
  Arguments() = default;
  Arguments(std::initializer_list<std::pair<std::string_view, Json>> values);

  void set(std::string_view name, Json value);    // throws UsageError for an unknown name or a wrong value
  const Json* find(std::string_view name) const;  // null if it was not given
  bool has(std::string_view name) const { return find(name) != nullptr; }
  std::vector<std::string> names_that_invalidate(Invalidates what) const;

  // Throws UsageError if one lacks another that it needs, or comes with one that it excludes.
  void apply(Request& request) const;

  // A line for each that has no effect on this job, with the reason.
  std::vector<std::string> unused(const Request& request, const Workload& work) const;

 private:
  std::map<const Parameter*, Json> values_;  // so in the table's order
};

}  // namespace molvolt
