#pragma once

namespace molvolt {

// A row of a table that the command line and the panels both read.
template <class Value>
struct Choice {
  Value value;
  const char* name;
  const char* explanation = "";
};

}  // namespace molvolt
