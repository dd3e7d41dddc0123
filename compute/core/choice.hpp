#pragma once

namespace molvolt {

// A Choice is one value of an option. It is a row of a table that the command line and the panels both read.
template <class Value>
struct Choice {
  Value value;
  const char* name;
  const char* explanation = "";
};

}  // namespace molvolt
