// The rows of the table of parameters that say how a molecule is drawn and lettered, and how a figure is written.
#include "engine/pipeline/further_entry.hpp"
#include "engine/settings/conditions.hpp"
#include "engine/settings/parameter_table.hpp"
#include "engine/settings/parameter_values.hpp"
#include "engine/settings/special_values.hpp"

namespace molvolt {
namespace {

constexpr Bounds kDpiBounds{30, 4800};

// For a list of which each item is one text.
template <auto parse, class Item>
ParameterValue text_list(values::Member<std::vector<Item>> member, std::size_t most) {
  const auto to_json = [](const std::vector<Item>& items) {
    Json list = Json::array();
    for (const Item& item : items) {
      if constexpr (std::is_same_v<Item, std::string>) {
        list.push_back(item);
      } else {
        list.push_back(describe(item));
      }
    }
    return list;
  };
  const auto from_json = [most](const Json& json) {
    std::vector<Item> items;
    for (const std::string& text : values::texts_in(json)) items.push_back(parse(text));
    values::require(items.size() <= most, fmt::format("a list of {} at most", most));
    return items;
  };
  return values::converted({.kind = ParameterValue::Kind::texts}, member, to_json, from_json);
}

ParameterValue size_in_centimetres() {
  constexpr Bounds kSides{0.5, 200};
  const auto set = [=](Request& request, const Json& json) {
    values::require(json.is_array() && json.size() == 2, "a list of 2 numbers");
    FigureSettings& figure = request.shot.figure;
    figure = {.legend = figure.legend, .dpi = figure.dpi > 0 ? figure.dpi : kPrintDpi, .panels = figure.panels};
    for (int side = 0; side < 2; ++side)
      figure.size[side] = static_cast<int>(
          std::lround(values::number_in<double>(json[side], kSides) / kCentimetresPerInch * figure.dpi));
  };
  return {.kind = ParameterValue::Kind::real, .set = set, .bounds = kSides, .count = 2};
}

ParameterValue hidden_molecules() {
  const auto from_json = [](const Json& json) {
    values::require(json.is_array() && json.size() <= kMaxEntries, "a list of numbers");
    std::vector<int> numbers;
    numbers.reserve(json.size());
    for (const Json& item : json) numbers.push_back(values::number_in<int>(item, {1, kMaxEntries + 1}));
    return numbers;
  };
  return values::converted(
      {.kind = ParameterValue::Kind::record}, MOLVOLT_MEMBER(settings.picture.hidden),
      [](const std::vector<int>& numbers) { return numbers; }, from_json);
}

// Layers take the place of --show, so the isosurfaces and the slice go too, unless that names them.
void show_layers_alone(Request& request) {
  Look& look = request.settings.picture.look;
  if (look.layers.empty() || request.names_parts) return;
  look.isosurface = look.slice = false;
}

}  // namespace

std::vector<Parameter> figure_parameters() {
  using enum ParameterGroup;
  using namespace values;
  using namespace when;
  return {
      {.name = "figure",
       .group = figure,
       .value = scenes_figure(),
       .help = "Start from the size and look of the scene's figure, not its window's",
       .when = {kPicture}},
      {.name = "dpi",
       .group = figure,
       .value = number(MOLVOLT_MEMBER(shot.figure.dpi), kDpiBounds),
       .help = "Dots to the inch, for print; the lettering is then of 8 points (default with --size-cm: 300)",
       .when = {kPicture, kOwnPicture}},
      {.name = "size-cm",
       .group = figure,
       .value = size_in_centimetres(),
       .unit = "cm",
       .help = "In centimetres; the default is then white, and supersampled twice",
       .when = {kPicture},
       .excludes = {"size"},
       .placeholder = "W H"},
      {.name = "background",
       .group = figure,
       .value = choice(MOLVOLT_MEMBER(shot.figure.background), kBackgrounds),
       .help = "Of the picture",
       .when = {kPicture}},
      {.name = "supersample",
       .group = figure,
       .value = number(MOLVOLT_MEMBER(shot.figure.supersampling), {1, kMaxSupersampling}),
       .help = "Draw so many times as large, and shrink",
       .when = {kPicture, kOwnPicture}},
      {.name = "no-legend",
       .group = figure,
       .value = negated_flag(MOLVOLT_MEMBER(shot.figure.legend)),
       .help = "Leave out the colour bar, units and model",
       .when = {kPicture}},
      {.name = "panels",
       .group = figure,
       .value = choice(MOLVOLT_MEMBER(shot.figure.panels), kPanels),
       .help = "Several views in a row",
       .when = {kPicture, kOwnPicture}},
      {.name = "stored-view",
       .group = figure,
       .value = text(MOLVOLT_MEMBER(shot.stored_view)),
       .help = "Start from this view of the scene's",
       .when = {kPicture},
       .excludes = {"focus", "pocket"},
       .placeholder = "NAME"},
      {.name = "orient",
       .group = figure,
       .value = choice(MOLVOLT_MEMBER(shot.orientation), kOrientations),
       .help = "Where to look from, before any turn",
       .when = {kPicture}},
      {.name = "turn",
       .group = figure,
       .value = numbers<2>(MOLVOLT_MEMBER(shot.turn), {-360, 360}),
       .unit = "degrees",
       .help = "Turn the molecule rightwards, then downwards, in degrees",
       .when = {kPicture},
       .placeholder = "RIGHT DOWN"},
      {.name = "zoom",
       .group = figure,
       .value = number(MOLVOLT_MEMBER(shot.zoom), {0.01, 100}),
       .help = "Come so many times nearer",
       .when = {kPicture},
       .hides_default = true},
      {.name = "frames",
       .value = number(MOLVOLT_MEMBER(shot.film_frames), {1, 1e6}),
       .help = "Write so many pictures, numbered or as .mp4: of a trajectory, of dynamics or of a turn"},
      {.name = "fps",
       .value = number(MOLVOLT_MEMBER(shot.frames_per_second), {1, 240}),
       .help = "Pictures a second, in an .mp4 file",
       .when = {kMp4}},
      {.name = "play", .value = flag(MOLVOLT_MEMBER(shot.plays)), .help = "Start dynamics, or a trajectory"},
      {.name = "spin", .value = flag(MOLVOLT_MEMBER(shot.spins)), .help = "Turn the camera"},
      {.key = {"figure", "size", 1}, .value = numbers<2>(MOLVOLT_MEMBER(settings.figure.size), {16, kMaxPictureSide})},
      {.key = {"figure", "background", 1}, .value = choice(MOLVOLT_MEMBER(settings.figure.background), kBackgrounds)},
      {.key = {"figure", "supersample", 1},
       .value = number(MOLVOLT_MEMBER(settings.figure.supersampling), {1, kMaxSupersampling})},
      {.key = {"figure", "legend", 1}, .value = flag(MOLVOLT_MEMBER(settings.figure.legend))},
      {.key = {"figure", "dpi"}, .value = number(MOLVOLT_MEMBER(settings.figure.dpi), {0, kDpiBounds.most})},
      {.key = {"figure", "panels"}, .value = choice(MOLVOLT_MEMBER(settings.figure.panels), kPanels)},
  };
}

std::vector<Parameter> layer_parameters() {
  using enum ParameterGroup;
  using namespace values;
  using namespace when;
  return {
      {.name = "layer",
       .key = {"picture", "layers"},
       .group = layers,
       .value = text_list<parse_layer>(MOLVOLT_MEMBER(settings.picture.look.layers), kMostLayers),
       .help = "As \"sticks: ligand; colour=teal; opacity=0.5\"; may be repeated. The styles are surface, cartoon, "
               "sticks, balls and spheres",
       .when = {kAtomsDrawn},
       .when_given = show_layers_alone,
       .placeholder = "STYLE:SELECTION"},
      {.name = "focus",
       .key = {"picture", "focus"},
       .group = layers,
       .value = text(MOLVOLT_MEMBER(settings.picture.look.focus)),
       .help = "Centre on these atoms, and cut away what hides them",
       .when = {kPicture, kAtomsDrawn},
       .placeholder = "SELECTION"},
      {.name = "pocket",
       .group = layers,
       .value = text(MOLVOLT_MEMBER(pocket)),
       .help = "Focus on a ligand, with its hydrogen bonds and their residues labelled; the model defaults to pb",
       .when = {kPicture, kAtomsDrawn},
       .excludes = {"focus", "hydrogen-bonds"},
       .placeholder = "SELECTION"},
      {.name = "slab",
       .key = {"picture", "slab"},
       .group = layers,
       .value = number(MOLVOLT_MEMBER(settings.picture.look.slab), {-1000, 1000}),
       .help = "Cut away what is more than so many Å in front of the centre, and cap the cut",
       .when = {kPicture},
       .excludes = {"clip"}},
      {.name = "no-slab",
       .group = layers,
       .value = flag(MOLVOLT_MEMBER(wants_no_slab)),
       .help = "Cut nothing away",
       .when = {kPicture},
       .excludes = {"slab"}},
      {.name = "hydrogen-bonds",
       .key = {"picture", "hydrogen_bonds"},
       .group = layers,
       .value = text(MOLVOLT_MEMBER(settings.picture.look.hydrogen_bonds)),
       .help = "Draw those from these atoms to others, with the residues at their ends",
       .when = {kPicture, kAtomsDrawn},
       .placeholder = "SELECTION"},
      {.name = "label",
       .key = {"picture", "labels"},
       .group = layers,
       .value = text_list<parse_label>(MOLVOLT_MEMBER(settings.picture.labels), kMostLabels),
       .help = "Name these residues; \"; text=…\" and \"; offset=X Y\" may follow. May be repeated",
       .when = {kPicture, kAtomsDrawn},
       .placeholder = "SELECTION"},
      {.name = "distance",
       .key = {"picture", "distances"},
       .group = layers,
       .value = text_list<parse_distance>(MOLVOLT_MEMBER(settings.picture.distances), kMostLabels),
       .help = "Between the nearest heavy atoms of two selections; may be repeated",
       .when = {kPicture, kAtomsDrawn},
       .placeholder = "FROM;TO"},
      {.name = "add",
       .group = layers,
       .value = text_list<std::identity{}>(MOLVOLT_MEMBER(added), kMostFurtherEntries),
       .help = "Another molecule or map, as \"b.pdb; ph=5\", or \"ph=9\" for the same files; may be repeated",
       .when = {kPicture},
       .placeholder = "FILE"},
      {.name = "superposed",
       .key = {"picture", "superposed"},
       .group = layers,
       .value = flag(MOLVOLT_MEMBER(settings.picture.is_superposed)),
       .help = "Draw the molecules in one panel, not side by side",
       .when = {kPicture, kFurtherEntries}},
      {.name = "colour-map",
       .key = {"picture", "colour_map"},
       .group = layers,
       .value = choice(MOLVOLT_MEMBER(settings.picture.look.colour_map), kColourMaps),
       .help = "From negative to positive",
       .when = {kAnyColours},
       .spelling = "--colour-map,--color-map"},
      {.name = "title",
       .key = {"picture", "titles"},
       .group = layers,
       .value = text_list<std::identity{}>(MOLVOLT_MEMBER(settings.picture.titles), kMostTitles),
       .help = "In place of the file name, and \"\" for none; repeat it for each panel",
       .when = {kPicture},
       .placeholder = "TEXT"},
      {.name = "no-caption",
       .key = {"picture", "no_caption"},
       .group = layers,
       .value = negated_flag(MOLVOLT_MEMBER(settings.picture.has_caption)),
       .help = "Leave out the line that names the model",
       .when = {kPicture}},
      {.name = "no-colour-bar",
       .key = {"picture", "no_colour_bar"},
       .group = layers,
       .value = negated_flag(MOLVOLT_MEMBER(settings.picture.has_colour_bar)),
       .help = "Leave out the colour bars",
       .when = {kPicture},
       .spelling = "--no-colour-bar,--no-color-bar"},
      {.name = "orthographic",
       .key = {"picture", "orthographic"},
       .group = layers,
       .value = flag(MOLVOLT_MEMBER(settings.picture.look.orthographic)),
       .help = "Draw with no perspective",
       .when = {kPicture}},
      {.name = "no-membrane",
       .key = {"picture", "no_membrane"},
       .group = layers,
       .value = negated_flag(MOLVOLT_MEMBER(settings.picture.look.membrane)),
       .help = "Do not draw the model's membrane",
       .when = {kPicture, kPb, kMembrane}},
      {.name = "no-occlusion",
       .group = layers,
       .value = negated_flag(MOLVOLT_MEMBER(settings.picture.look.occlusion)),
       .help = "Do not darken what little light would reach",
       .when = {kPicture}},
      {.name = "no-shadows",
       .key = {"picture", "no_shadows"},
       .group = layers,
       .value = negated_flag(MOLVOLT_MEMBER(settings.picture.look.shadows)),
       .help = "Cast no shadows",
       .when = {kPicture, kOwnPicture}},
      {.name = "no-silhouettes",
       .key = {"picture", "no_silhouettes"},
       .group = layers,
       .value = negated_flag(MOLVOLT_MEMBER(settings.picture.look.silhouettes)),
       .help = "Draw no outlines",
       .when = {kPicture, kOwnPicture}},
      {.name = "no-depth-cue",
       .key = {"picture", "no_depth_cue"},
       .group = layers,
       .value = negated_flag(MOLVOLT_MEMBER(settings.picture.look.depth_cue)),
       .help = "Do not fade what is far",
       .when = {kPicture}},
      {.name = "arrangement",
       .key = {"picture", "arrangement"},
       .value = choice(MOLVOLT_MEMBER(settings.picture.arrangement), kArrangements),
       .help = "Of the window (default: explore for your own structure, and else race)",
       .hides_default = true},
      {.key = {"picture", "hidden"}, .value = hidden_molecules()},
  };
}

}  // namespace molvolt
