#pragma once

#include <span>

#include "library/handles.hpp"

namespace molvolt::api {

// A program's argument, with its option and its value in the form that the option takes. Null means "not given".
struct GivenOption {
  const Option* option;
  Json value;
};

// Matches arguments to options by name. It takes the other ways in which people write a value, such as one text for a
// list of one, a list for a text with commas, 1e5 for a whole number, or a choice in capitals.
std::vector<GivenOption> match_options(const std::string& command, std::span<const Option> options,
                                       const Arguments& arguments);

void give_to_call(const GivenOption& given, Call& call);

// Those of opening_options, and the one that Entry::arguments adds.
std::vector<Option> options_of_open();

}  // namespace molvolt::api
