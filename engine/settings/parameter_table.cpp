#include "engine/settings/parameter_table.hpp"

#include <algorithm>
#include <iterator>

#include "compute/core/errors.hpp"

namespace molvolt {

const std::vector<Parameter>& parameters() {
  static const std::vector<Parameter> table = [] {
    std::vector<Parameter> rows;
    for (const auto part :
         {input_parameters, field_parameters, pb_parameters, dynamics_parameters, figure_parameters, picture_parameters,
          layer_parameters, measure_parameters, energy_parameters, compute_parameters})
      std::ranges::move(part(), std::back_inserter(rows));
    return rows;
  }();
  return table;
}

const Parameter& parameter(std::string_view name) {
  for (const Parameter& row : parameters())
    if (row.name != nullptr && row.name == name) return row;
  throw UsageError("there is no parameter " + excerpt(name));
}

}  // namespace molvolt
