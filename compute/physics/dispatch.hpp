#pragma once

#include <stdexcept>
#include <type_traits>

#include "compute/core/potential.hpp"

// Turns a value chosen at run time into a template argument.
namespace molvolt {

// Calls work(std::integral_constant) for the one of `choices` that equals `value`.
template <auto... choices, class Value, class Work>
void with_constant(Value value, Work work) {
  const bool found = ((value == choices ? (work(std::integral_constant<Value, choices>{}), true) : false) || ...);
  if (!found) throw std::logic_error("no kernel was compiled for this setting");
}

template <class Work>
void with_model(Model model, Work work) {
  with_constant<Model::vacuum, Model::distance, Model::debye>(model, work);
}

}  // namespace molvolt
