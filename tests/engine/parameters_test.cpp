#include <set>

#include "engine/settings/arguments.hpp"
#include "engine/settings/dependence.hpp"
#include "engine/stored/checkpoint.hpp"
#include "engine/stored/scene_file.hpp"
#include "tests/support.hpp"

namespace molvolt {
namespace {

// A value that is allowed, and is not the default. Nothing for the few rows that are records.
std::optional<Json> other_value(const Parameter& row) {
  using enum ParameterValue::Kind;
  const ParameterValue& value = row.value;
  const Json usual = value.get({});
  if (value.kind == flag) return !usual.get<bool>();
  if (value.kind == texts)
    return Json{row.key.name == std::string_view("distances") ? "ion; water"
                : row.key.name == std::string_view("layers")  ? "sticks: ion; opacity=0.3"
                                                              : "ion"};
  if (row.key.name == std::string_view("focus") || row.key.name == std::string_view("hydrogen_bonds")) return "ion";
  if (value.kind == text) return row.key.name == std::string_view("ions") ? "+2:0.1,-1:0.2" : "1";
  if (row.key.name == std::string_view("probe_radius")) return 2.0;  // under 1 Å it needs version 2
  if (value.kind == choice) return value.choices().at(usual == value.choices().at(0) ? 1 : 0);
  if (value.kind == record || row.key.name == std::string_view("slice_normal")) return std::nullopt;
  const double least = value.bounds.least;
  const Json number = value.kind == real
                          ? Json(static_cast<float>(least + std::min(value.bounds.most - least, 1.0) / 4))
                          : Json(static_cast<Index>(least) + (usual == least + 1 ? 2 : 1));
  return value.count == 1 ? number : Json(std::vector(value.count, number));
}

TEST(Parameters, HaveDifferentNamesAndKeys) {
  std::set<std::string> seen;
  for (const Parameter& row : parameters()) {
    if (row.name != nullptr) EXPECT_TRUE(seen.insert(row.flag()).second) << row.name;
    if (row.key.name != nullptr)
      EXPECT_TRUE(seen.insert(std::string(row.key.section) + '/' + row.key.name).second) << row.key.name;
    EXPECT_TRUE(row.group == ParameterGroup::none || row.help != nullptr);
  }
}

TEST(Parameters, EachThatASceneStoresComesBack) {
  const KernelVariant kernel{.name = "simd"};
  const std::array path{scratch_folder() / "row.molvolt"};
  for (const Parameter& row : parameters()) {
    const std::optional<Json> value = row.key.name != nullptr ? other_value(row) : std::nullopt;
    if (!value) continue;
    Request request;
    row.value.set(request, *value);
    ASSERT_NE(row.value.get(request), row.value.get({})) << row.key.name;
    save_scene(path[0], Document{{{request.input, villin()}}}, {request.settings, {}, {.kernel = {&kernel}}}, {});
    const Scene scene = load_scene(path);
    request.input.keeps_first_rules = true;  // since they give villin's atoms too
    EXPECT_TRUE(scene.settings == request.settings && scene.input == request.input) << row.key.name;
    EXPECT_THAT(contents_of(path[0]), testing::HasSubstr("\"version\": " + std::to_string(row.key.version)))
        << row.key.name;
  }
}

// So that no row can be forgotten, this goes by what a row changes, and not by what it says of itself.
TEST(Parameters, EachThatChangesDynamicsIsInTheCheckpoint) {
  for (const Parameter& row : parameters()) {
    const std::optional<Json> value = row.key.name != nullptr ? other_value(row) : std::nullopt;
    Request request;
    if (value) row.value.set(request, *value);
    const DynamicsSettings& dynamics = request.settings.motion.dynamics;
    EXPECT_EQ(subject_of(dynamics) != subject_of({}), dynamics != DynamicsSettings{}) << row.key.name;
  }
}

TEST(Parameters, SayWhatStartsARunAgain) {
  EXPECT_TRUE(starts_new_run({}, {.gb_salt_molar = 0.1}));
  EXPECT_TRUE(starts_new_run({}, {.timestep_fs = 1}));
  EXPECT_FALSE(starts_new_run({}, {.temperature = 350, .launch = {64, 8}}));
}

TEST(Parameters, SayWhatAMapDependsOn) {
  const auto key_of = [](const PotentialSettings& potential) { return what_field_depends_on({.field = {potential}}); };
  EXPECT_TRUE(key_of({.salt_molar = 1, .temperature = 350, .unit = Unit::millivolt}) == key_of({}));
  EXPECT_FALSE(key_of({.dielectric = 2}) == key_of({}));
  EXPECT_FALSE(key_of({.model = Model::debye, .salt_molar = 1}) == key_of({.model = Model::debye}));
  EXPECT_FALSE(key_of({.model = Model::debye, .temperature = 350}) == key_of({.model = Model::debye}));
}

TEST(Arguments, AreRefusedByName) {
  EXPECT_REFUSAL(Arguments().set("slat", 1), "there is no parameter \"slat\"");
  EXPECT_REFUSAL(Arguments().set("salt", -1), "must be a number from 0 to 20 mol/L");
  EXPECT_REFUSAL(Arguments().set("salt", NAN), "must be a number");
  EXPECT_REFUSAL(Arguments().set("lines", 2.5), "must be a number");
  Request request;
  EXPECT_REFUSAL(Arguments({{"origin", {0, 0, 0}}}).apply(request), "--origin requires --shape");
  EXPECT_REFUSAL(Arguments({{"off", "all"}, {"mutate", "K1A"}}).apply(request), "--off excludes --mutate");
}

}  // namespace

}  // namespace molvolt
