#include "engine/settings/layer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"
#include "compute/io/fields.hpp"
#include "engine/settings/option_text.hpp"

namespace molvolt {
namespace {

// Letter case, hyphens and American spelling make no difference.
std::string plain_name(std::string_view name) {
  std::string plain = in_capitals(name);
  std::erase_if(plain, [](char c) { return c == '-' || c == '_'; });
  return plain == "GRAY" ? "GREY" : plain == "STICK" || plain == "BALL" || plain == "SPHERE" ? plain + 'S' : plain;
}

template <class Table>
auto find_named(const Table& table, std::string_view name) -> std::optional<decltype(table[0].value)> {
  for (const auto& row : table)
    if (plain_name(row.name) == plain_name(name)) return row.value;
  return std::nullopt;
}

template <class Table>
std::string names_in(const Table& table) {
  std::vector<const char*> names;
  names.reserve(table.size());
  for (const auto& row : table) names.push_back(row.name);
  return fmt::format("{}", fmt::join(names, ", "));
}

template <class Table>
auto require_named(const Table& table, std::string_view name) {
  if (const auto value = find_named(table, name)) return *value;
  throw UsageError(fmt::format("{} is not one of {}", excerpt(name), names_in(table)));
}

std::uint32_t parse_colour(const std::string& text, const std::string& other_choices) {
  if (const auto named = find_named(kNamedColours, text)) return *named;
  std::uint32_t code = 0;
  if (text.size() == 7 && text[0] == '#' && std::from_chars(&text[1], &text[7], code, 16).ptr == &text[7]) return code;
  throw UsageError(
      fmt::format("{} is not one of {}{}, or #RRGGBB", excerpt(text), other_choices, names_in(kNamedColours)));
}

std::string name_colour(std::uint32_t code) {
  const auto* named = std::ranges::find(kNamedColours, code, &Choice<std::uint32_t>::value);
  return named != kNamedColours.end() ? named->name : fmt::format("#{:06x}", code);
}

void set_colouring(Layer& layer, const std::string& value) {
  if (plain_name(value) == "POTENTIAL") {
    if (layer.style != LayerStyle::surface) throw UsageError("only a surface can be coloured by the potential");
    layer.colouring = Colouring::potential;
  } else if (const auto colouring = find_named(kColourings, value)) {
    layer.colouring = *colouring;
  } else {
    layer.colour = parse_colour(value, "potential, " + names_in(kColourings) + ", ");
    layer.colouring = Colouring::plain;
  }
}

void set_layer_options(Layer& layer, std::span<const std::string> parts) {
  std::optional<std::uint32_t> carbon;
  for (const std::string& part : parts) {
    const TextOption option = option_in(part);
    if (option.key == "colour" || option.key == "color") {
      set_colouring(layer, option.value);
    } else if (option.key == "carbon") {
      carbon = parse_colour(option.value, "");
    } else if (option.key == "opacity") {
      layer.opacity = numbers_of(option, 1, 0, 1)[0];
    } else if (option.key == "hydrogens") {
      if (!layer.draws_atoms()) throw UsageError("hydrogens is for sticks, balls and spheres");
      layer.hydrogens = require_named(kHydrogens, option.value);
    } else if (option.key == "range") {
      const std::vector<float> ends = numbers_of(option, 2, -1e6, 1e6);
      if (ends[0] >= ends[1]) throw UsageError("a range needs its lower end first");
      layer.b_factors = {ends[0], ends[1]};
    } else if (option.key == "molecule") {
      layer.molecule = static_cast<int>(numbers_of(option, 1, 1, kMaxEntries)[0]);
    } else if (option.key == "hidden" && option.value.empty()) {
      layer.is_hidden = true;
    } else {
      throw UsageError(excerpt(part) +
                       " is not one of colour=, carbon=, opacity=, hydrogens=, range=, molecule=, hidden");
    }
  }
  if (carbon && layer.colouring != Colouring::element) throw UsageError("carbon is for colour=element");
  if (layer.b_factors && layer.colouring != Colouring::b_factor) throw UsageError("range is for colour=bfactor");
  if (layer.colouring != Colouring::plain) layer.colour = carbon;
}

}  // namespace

Layer parse_layer(std::string_view text) {
  const std::vector<std::string> parts = parts_of(text);
  const std::string_view head = parts[0];
  const std::size_t colon = std::min(head.find(':'), head.size());
  try {
    Layer layer = usual_layer(require_named(kLayerStyles, trimmed(head.substr(0, colon))),
                              std::string(trimmed(head.substr(std::min(colon + 1, head.size())))));
    set_layer_options(layer, std::span(parts).subspan(1));
    return layer;
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("the layer {}: {}", excerpt(text), error.what()));
  }
}

std::string name_colouring(const Layer& layer) {
  return layer.colouring == Colouring::plain       ? name_colour(layer.colour.value_or(0))
         : layer.colouring == Colouring::potential ? "potential"
                                                   : kColourings[static_cast<int>(layer.colouring)].name;
}

std::string describe(const Layer& layer) {
  std::string text = fmt::format("{}: {}", kLayerStyles[static_cast<int>(layer.style)].name, layer.selection);
  if (layer.colouring != usual_layer(layer.style, "").colouring) text += "; colour=" + name_colouring(layer);
  if (layer.colour && layer.colouring == Colouring::element) text += "; carbon=" + name_colour(*layer.colour);
  if (layer.opacity < 1) text += fmt::format("; opacity={}", layer.opacity);
  if (layer.hydrogens != Hydrogens::polar && layer.draws_atoms())
    text += fmt::format("; hydrogens={}", kHydrogens[static_cast<int>(layer.hydrogens)].name);
  if (layer.b_factors && layer.colouring == Colouring::b_factor)
    text += fmt::format("; range={} {}", layer.b_factors->x, layer.b_factors->y);
  if (layer.molecule > 0) text += fmt::format("; molecule={}", layer.molecule);
  return layer.is_hidden ? text + "; hidden" : text;
}

}  // namespace molvolt
