#include "engine/settings/labels.hpp"

#include <fmt/format.h>

#include <span>

#include "compute/core/errors.hpp"
#include "engine/settings/option_text.hpp"

namespace molvolt {

Label parse_label(std::string_view text) {
  const std::vector<std::string> parts = parts_of(text);
  if (parts[0].empty()) throw UsageError(fmt::format("the label {} needs a selection", excerpt(text)));
  Label label{parts[0]};
  for (const std::string& part : std::span(parts).subspan(1)) {
    if (const TextOption option = option_in(part); option.key == "text") {
      label.text = option.value;
    } else if (option.key == "offset") {
      const std::vector<float> offset = numbers_of(option, 2, -1000, 1000);
      label.offset = {offset[0], offset[1]};
    } else {
      throw UsageError(fmt::format("the label {}: {} is not text= or offset=", excerpt(text), excerpt(part)));
    }
  }
  return label;
}

Distance parse_distance(std::string_view text) {
  const std::vector<std::string> parts = parts_of(text);
  if (parts.size() != 2 || parts[0].empty())
    throw UsageError(fmt::format("the distance {} needs two selections, with a semicolon between them", excerpt(text)));
  return {parts[0], parts[1]};
}

std::string describe(const Label& label) {
  std::string text = label.selection;
  if (!label.text.empty()) text += "; text=" + quoted_value(label.text);
  return label.offset ? fmt::format("{}; offset={} {}", text, label.offset->x, label.offset->y) : text;
}

std::string describe(const Distance& distance) { return distance.from + "; " + distance.to; }

}  // namespace molvolt
