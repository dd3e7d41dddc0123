#include "engine/settings/special_values.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <regex>

#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "compute/io/fields.hpp"
#include "compute/io/formats.hpp"
#include "compute/parallel/device_list.hpp"
#include "compute/prepare/states.hpp"
#include "engine/settings/parameter_values.hpp"
#include "engine/settings/salt_list.hpp"

namespace molvolt::values {
namespace {

using ValueKind = ParameterValue::Kind;

constexpr Bounds kWaterPaddingBounds{0, 100};

std::vector<std::filesystem::path> paths_in(const Json& json) {
  const std::vector<std::string> texts = texts_in(json);
  return {texts.begin(), texts.end()};
}

void require_keys(const Json& json, const std::vector<const char*>& keys) {
  const auto given = std::ranges::count_if(keys, [&](const char* key) { return json.contains(key); });
  require(json.is_object() && given == std::ssize(json), fmt::format("an object with {}", fmt::join(keys, " and ")));
}

Solvation& solvation_of(Request& request) {
  return request.input.solvation ? *request.input.solvation : request.input.solvation.emplace();
}

Vec3d vector_in(const Json& json) {
  require(json.is_array() && json.size() == 3, "made of lists of 3 numbers");
  constexpr Bounds kAny{-kMaxCoordinate, kMaxCoordinate};
  return {number_in<double>(json[0], kAny), number_in<double>(json[1], kAny), number_in<double>(json[2], kAny)};
}

Transform transform_in(const Json& json) {
  require_keys(json, {"rotation", "shift"});
  Transform transform;
  if (json.contains("shift")) transform.shift = vector_in(json["shift"]);
  if (!json.contains("rotation")) return transform;

  require(json["rotation"].is_array() && json["rotation"].size() == 3, "given a rotation of 3 rows");
  auto& rows = transform.rotation;
  for (int n = 0; n < 3; ++n) rows[n] = vector_in(json["rotation"][n]);
  for (int n = 0; n < 3; ++n) {
    const Vec3d misfit = cross(rows[n], rows[(n + 1) % 3]) - rows[(n + 2) % 3];
    require(length(misfit) < 1e-4 && length(rows[n]) > 0.5, "given a rotation, which neither stretches nor mirrors");
  }
  return transform;
}

}  // namespace

ParameterValue frame_number() {
  constexpr Bounds kFrames{1, 1e15};
  return converted(
      {.kind = ValueKind::whole, .bounds = kFrames}, MOLVOLT_MEMBER(frame), [](Index frame) { return frame + 1; },
      [=](const Json& json) { return number_in<Index>(json, kFrames) - 1; });
}

ParameterValue ligand_files() {
  return {.kind = ValueKind::texts, .set = [](Request& request, const Json& json) {
            static const std::regex named_smiles(R"([A-Za-z0-9]{1,5}=.*)");
            PreparationSettings& preparation = request.input.preparation;
            preparation.ligands.clear();
            preparation.ligand_smiles.clear();
            for (const std::string& text : texts_in(json)) {
              std::error_code ignored;
              const bool is_smiles =
                  text.size() < 4096 && std::regex_match(text, named_smiles) && !std::filesystem::exists(text, ignored);
              is_smiles ? preparation.ligand_smiles.push_back(text) : void(preparation.ligands.emplace_back(text));
            }
          }};
}

// They follow any that a scene has, and of two for one residue the later holds.
ParameterValue protonations() {
  return {.kind = ValueKind::texts, .set = [](Request& request, const Json& json) {
            std::vector<Protonation>& wishes = request.input.preparation.protonations;
            for (const std::string& list : texts_in(json)) {
              for (const std::string_view word : split(list, ", ;")) {
                const Protonation wish = parse_protonation(word);
                std::erase(wishes, wish);
                wishes.push_back(wish);
              }
            }
          }};
}

// Each group is a list of its key, its charge and its mean charge.
ParameterValue states_at_ph() {
  const auto as_json = [](const std::vector<GroupAtPh>& groups) {
    Json list = Json::array();
    for (const auto& [key, charge, mean_charge] : groups) list.push_back({key, charge, mean_charge});
    return list;
  };
  const auto from_json = [](const Json& json) {
    require(json.is_array(), "a list");
    std::vector<GroupAtPh> groups;
    groups.reserve(json.size());
    for (const Json& group : json) {
      require(group.is_array() && group.size() == 3, "made of lists of a key and two charges");
      groups.push_back({text_in(group[0]), number_in<int>(group[1], {-1, 1}), number_in<double>(group[2], {-1, 1})});
    }
    return groups;
  };
  return converted({.kind = ValueKind::record}, MOLVOLT_MEMBER(input.preparation.at_ph), as_json, from_json);
}

ParameterValue solvate_flag() {
  return {.kind = ValueKind::flag, .set = [](Request& request, const Json& json) {
            if (flag_in(json)) solvation_of(request);
          }};
}

ParameterValue water_padding() {
  return {.kind = ValueKind::real,
          .set = [](Request& request,
                    const Json& json) { solvation_of(request).padding = number_in<double>(json, kWaterPaddingBounds); },
          .bounds = kWaterPaddingBounds};
}

ParameterValue water_model() {
  ParameterValue value = choice(+[](Request& request) -> auto& { return solvation_of(request).water; }, kWaterModels);
  value.get = nullptr;  // a scene has it in the record of the solvation
  return value;
}

ParameterValue dodecahedron_flag() {
  return {.kind = ValueKind::flag, .set = [](Request& request, const Json& json) {
            if (flag_in(json)) solvation_of(request).shape = BoxShape::dodecahedron;
          }};
}

ParameterValue solvation_record() {
  const auto to_json = [](const Solvation& solvation) {
    Json json{{"shape", name_in(kBoxShapes, solvation.shape)}, {"padding", solvation.padding}};
    if (solvation.water != Solvation{}.water) json["water"] = name_in(kWaterModels, solvation.water);
    return json;
  };
  const auto from_json = [](const Json& json) {
    require_keys(json, {"shape", "padding", "water"});
    Solvation solvation;
    if (json.contains("shape")) solvation.shape = choice_in(json["shape"], kBoxShapes);
    if (json.contains("padding")) solvation.padding = number_in<double>(json["padding"], kWaterPaddingBounds);
    if (json.contains("water")) solvation.water = choice_in(json["water"], kWaterModels);
    return solvation;
  };
  return converted({.kind = ValueKind::record}, MOLVOLT_MEMBER(input.solvation), to_json, from_json);
}

ParameterValue transform_record() {
  const auto as_json = [](const Transform& transform) {
    const auto& rows = transform.rotation;
    return Json{{"rotation", {to_json(rows[0]), to_json(rows[1]), to_json(rows[2])}},
                {"shift", to_json(transform.shift)}};
  };
  return converted({.kind = ValueKind::record}, MOLVOLT_MEMBER(input.transform), as_json, transform_in);
}

ParameterValue number_list(Member<std::vector<double>> member, const Bounds& bounds, std::size_t most) {
  const auto from_json = [=](const Json& json) {
    const std::string wanted =
        fmt::format("1 to {} numbers from {:g} to {:g}, with commas between them and decimal points", most,
                    bounds.least, bounds.most);
    Json list = json.is_array() ? json : json.is_number() ? Json::array({json}) : Json::array();
    const std::string text = json.is_string() ? json.get<std::string>() : "";
    for (const std::string_view word : split(text, ",; \t")) {
      const std::optional<double> number = parse_number(word);
      const bool follows_decimal_comma = word.size() > 1 && word[0] == '0' && word[1] != '.';
      require(number && !follows_decimal_comma, wanted);
      list.push_back(number.value_or(0));
    }
    require(!list.empty() && list.size() <= most, wanted);
    std::vector<double> numbers;
    numbers.reserve(list.size());
    for (const Json& item : list) {
      require(item.is_number() && item >= bounds.least && item <= bounds.most, wanted);
      numbers.push_back(item.get<double>());
    }
    return numbers;
  };
  return converted({.kind = ValueKind::text}, member, [](const std::vector<double>& held) { return held; }, from_json);
}

ParameterValue salt_ions() {
  return converted(
      {.kind = ValueKind::text}, MOLVOLT_MEMBER(settings.field.potential.pb.ions),
      [](const std::vector<SaltIon>& ions) { return describe(ions); },
      [](const Json& json) { return parse_salt(text_in(json)); });
}

ParameterValue pb_block_size() {
  ParameterValue value = number(MOLVOLT_MEMBER(compute.pb_launch.block_size), {1, 1e6});
  value.set = [set = value.set](Request& request, const Json& json) {
    set(request, json);
    require(std::ranges::count(kPbBlockSizes, request.compute.pb_launch.block_size) > 0,
            fmt::format("one of {}", fmt::join(kPbBlockSizes, ", ")));
  };
  return value;
}

ParameterValue backend() {
  static constexpr std::array<Choice<std::optional<Backend>>, 4> kBackends{{{std::nullopt, "auto"},
                                                                            {Backend::cpu, name_of(Backend::cpu)},
                                                                            {Backend::cuda, name_of(Backend::cuda)},
                                                                            {Backend::gl, name_of(Backend::gl)}}};
  ParameterValue value = choice(MOLVOLT_MEMBER(compute.backend), kBackends);
  value.get = [](const Request& request) { return name_in(kBackends, request.compute.backend); };  // nothing has a name
  return value;
}

ParameterValue device_list(Member<std::string> member) {
  ParameterValue value = text(member);
  value.set = [=](Request& request, const Json& json) {
    try {
      parse_devices(member(request) = text_in(json));
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("--devices: {}", error.what()));
    }
  };
  return value;
}

ParameterValue compared_files() {
  return {.kind = ValueKind::texts, .set = [](Request& request, const Json& json) {
            const std::vector<std::filesystem::path>& paths = request.compared_files = paths_in(json);
            if (paths.size() > 1 && std::ranges::any_of(paths, is_map))
              throw UsageError("--with takes a map or a structure, not both");
            ComparisonSettings& comparison = request.settings.comparison;
            comparison.with = std::ranges::all_of(paths, is_map) ? Compared::map : Compared::structure;
            comparison.entry.reset();
          }};
}

ParameterValue shown_parts() {
  return {.kind = ValueKind::text, .set = [](Request& request, const Json& json) {
            Look& look = request.settings.picture.look;
            look.layers.clear();
            request.names_parts = true;
            std::vector<const char*> names;
            for (const auto& row : kShown) {
              look.*row.value = false;
              names.push_back(row.name);
            }
            const std::string list = text_in(json);
            for (const std::string_view word : split(list, ", ")) {
              const auto* row = std::ranges::find(kShown, in_capitals(word),
                                                  [](const auto& shown) { return in_capitals(shown.name); });
              if (row == kShown.end())
                throw UsageError(fmt::format("--show: {} is not one of {}", excerpt(word), fmt::join(names, ", ")));
              look.*row->value = true;
            }
          }};
}

ParameterValue slice_normal() {
  ParameterValue value = numbers<3>(MOLVOLT_MEMBER(settings.picture.look.slice_normal), {-1.001, 1.001});
  value.set = [set = value.set](Request& request, const Json& json) {
    set(request, json);
    require(std::abs(glm::length(request.settings.picture.look.slice_normal) - 1) < 0.01F, "of length 1");
  };
  return value;
}

ParameterValue scenes_figure() {
  return {.kind = ValueKind::flag, .set = [](Request& request, const Json& json) {
            if (flag_in(json)) request.shot.figure = request.settings.figure;
          }};
}

ParameterValue potential(const Bounds& bounds, void (*set)(Settings&, double)) {
  return {.kind = ValueKind::real,
          .set =
              [=](Request& request, const Json& json) {
                set(request.settings,
                    number_in<double>(json, bounds) / request.settings.field.potential.units_per_kcal());
              },
          .bounds = bounds};
}

}  // namespace molvolt::values
