#pragma once

#include <glm/glm.hpp>
#include <optional>
#include <string>
#include <string_view>

namespace molvolt {

constexpr std::size_t kMostLabels = 200;

// A Label names each residue of a selection; or, with a text of its own, the selection as a whole. Of two labels on the
// same atom, the later one is drawn.
struct Label {
  std::string selection;
  std::string text;
  std::optional<glm::vec2> offset;  // from the atom, rightwards and upwards, in heights of the lettering
  bool operator==(const Label&) const = default;
};

// A Distance is measured between the nearest heavy atoms of two selections.
struct Distance {
  std::string from, to;
  bool operator==(const Distance&) const = default;
};

// To and from "SELECTION; text=…; offset=X Y" and "SELECTION; SELECTION". They throw UsageError.
Label parse_label(std::string_view text);
Distance parse_distance(std::string_view text);
std::string describe(const Label& label);
std::string describe(const Distance& distance);

}  // namespace molvolt
