#include "engine/output/panels.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>
#include <regex>

#include "compute/core/errors.hpp"
#include "compute/io/fields.hpp"
#include "engine/output/captions.hpp"
#include "engine/settings/further_entries.hpp"
#include "engine/settings/layer_plans.hpp"

namespace molvolt {
namespace {

Caption caption_of_side(const Sides& sides, int side, const Document& document, const Settings& settings) {
  const RenderData& data = *sides[side];
  if (data.entry == 0) return caption_of(data, document, settings, sides[0]->measures->other.get());
  const Entry& entry = document.entries[data.entry];
  return caption_of(data, {{entry}}, settings_for(settings, entry), nullptr);
}

// A comparison's two sides are never superposed, since that is what its difference is for.
std::vector<std::vector<int>> group_sides(const Sides& sides, const PictureSettings& picture) {
  std::vector<std::vector<int>> groups;
  for (int side = 0; side < std::ssize(sides); ++side) {
    if (picture.hides(sides[side]->entry)) continue;
    const bool joins = picture.is_superposed && sides[side]->entry > 0 && !groups.empty();
    (joins ? groups[0] : groups.emplace_back()).push_back(side);
  }
  return groups;
}

std::vector<ColourKey> keys_of(const RenderData& data, const Settings& settings, const std::string& quantity) {
  const Look& look = settings.picture.look;
  const PotentialSettings& units = settings.field.potential;
  const bool slices_medium = look.slice && data.sliced != Sliced::potential;
  std::vector<ColourKey> keys;
  if (const std::optional<SurfaceScale>& own = data.surface_scale)
    keys.push_back(signed_key(own->title, colour_scale(own, look).colours, own->range));
  if ((slices_medium ? look.lines : look.shows_map()) || (look.has_surface_potential() && !data.surface_scale))
    keys.push_back(signed_key(fmt::format("{} ({})", quantity, info(units.unit).name), potential_colours(look),
                              look.colour_range * units.units_per_kcal()));
  const SliceColours medium = colours_of(data.sliced, look.colour_map);
  if (slices_medium && data.sliced == Sliced::ions)
    keys.push_back(signed_key("Net charge of the ions (mol/L)", medium, data.sliced_range));
  if (slices_medium && data.sliced == Sliced::dielectric)
    keys.push_back(
        {"Dielectric constant", {medium.zero, medium.positive}, {"0", fmt::format("{:.3g}", data.sliced_range)}});
  for (const Layer& layer : layers_of(look, *data.structure))
    if (const auto key = key_of(layer, look); key && std::ranges::count(keys, *key) == 0) keys.push_back(*key);
  return keys;
}

// Where the names would not fit, the molecules are counted in the title's order.
ColourKey key_of_molecules(const Sides& sides, const std::vector<int>& group, const std::vector<std::string>& titles) {
  constexpr std::size_t kLettersInKey = 32;
  const bool has_room = std::ranges::max(titles, {}, &std::string::size).size() * titles.size() <= kLettersInKey;
  ColourKey key{.title = "Molecule", .is_stepped = true};
  for (std::size_t n = 0; n < group.size(); ++n) {
    key.colours.push_back(numbered_colour(sides[group[n]]->entry));
    key.labels.push_back(has_room ? titles[n] : std::to_string(n + 1));
  }
  return key;
}

// Each panel becomes several, which show it from other sides.
std::vector<Panel> from_all_sides(const std::vector<Panel>& panels, const PictureSettings& picture, Panels kind) {
  if (kind == Panels::stored_views && picture.stored_views.empty()) throw UsageError("the scene has no stored views");
  const std::size_t count = kind == Panels::stored_views ? picture.stored_views.size()
                            : kind == Panels::four_sides ? 4
                            : kind == Panels::front_back ? 2
                                                         : 1;
  std::vector<Panel> row;
  for (const Panel& first : panels) {
    for (std::size_t n = 0; n < count; ++n) {
      Panel& panel = row.emplace_back(first);
      if (kind == Panels::stored_views) {
        const StoredView& view = picture.stored_views[n];
        panel.camera = view.camera;
        panel.look.focus = view.focus;
        panel.look.slab = view.slab;
        panel.title = panels.size() > 1 ? first.title + ", " + view.name : view.name;
      } else if (n > 0) {
        panel.camera.spin(2 * std::numbers::pi_v<float> * static_cast<float>(n) / static_cast<float>(count));
        panel.title = fmt::format("turned by {}°", 360 * n / count);
      }
    }
  }
  return row;
}

}  // namespace

PanelRow panels_of(const Sides& sides, const Document& document, const Settings& settings, const Camera& camera,
                   const FigureSettings& figure) {
  const PictureSettings& picture = settings.picture;
  static const std::regex ascii_angstrom(R"((membrane [0-9.]+) A)");
  PanelRow row;
  std::vector<std::vector<std::string>> lines;  // of each panel's caption
  for (const std::vector<int>& group : group_sides(sides, picture)) {
    std::vector<std::string> titles;
    std::vector<std::string>& own = lines.emplace_back();
    for (const int side : group) {
      const Caption caption = caption_of_side(sides, side, document, settings);
      titles.push_back(caption.title);
      const Look& look = picture.look;
      const bool shows_field = look.shows_map() || look.has_surface_potential() || !settings.measure.probes.empty();
      // A model is described in ASCII, for files' headers.
      const std::string model = shows_field ? std::regex_replace(caption.model, ascii_angstrom, "$1 Å") : "";
      const std::string all = model + '\n' + describe_drawing(*sides[side], settings);
      for (const std::string_view line : split(all, "\n"))
        if (figure.legend && picture.has_caption && std::ranges::count(own, line) == 0) own.emplace_back(line);
      for (const ColourKey& key : keys_of(*sides[side], settings, caption.quantity))
        if (figure.legend && picture.has_colour_bar && std::ranges::count(row.keys, key) == 0) row.keys.push_back(key);
    }
    if (group.size() > 1 && figure.legend && picture.has_colour_bar &&
        std::ranges::count(layers_of(picture.look, *sides[0]->structure), Colouring::molecule, &Layer::colouring) > 0)
      row.keys.push_back(key_of_molecules(sides, group, titles));
    row.panels.push_back({group, camera, picture.look, fmt::format("{}", fmt::join(titles, " and "))});
  }
  if (lines.empty()) return row;

  std::vector<std::string> shared = lines[0];
  for (const std::vector<std::string>& own : lines)
    std::erase_if(shared, [&](const std::string& line) { return std::ranges::count(own, line) == 0; });
  row.caption = fmt::format("{}", fmt::join(shared, ". "));
  for (std::size_t n = 0; n < lines.size(); ++n) {
    std::erase_if(lines[n], [&](const std::string& line) { return std::ranges::count(shared, line) > 0; });
    row.panels[n].caption = fmt::format("{}", fmt::join(lines[n], ". "));
  }

  row.panels = from_all_sides(row.panels, picture, figure.panels);
  const bool has_no_titles = picture.titles == std::vector<std::string>{""};
  for (std::size_t n = 0; n < row.panels.size(); ++n) {
    if (!figure.legend || has_no_titles) row.panels[n].title.clear();
    if (n < picture.titles.size()) row.panels[n].title = picture.titles[n];
    if (row.panels[n].title.find(row.panels[n].caption) != std::string::npos) row.panels[n].caption.clear();
  }
  return row;
}

}  // namespace molvolt
