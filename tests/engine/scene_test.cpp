#include "engine/stored/scene_file.hpp"
#include "tests/support.hpp"

namespace molvolt {
namespace {
namespace fs = std::filesystem;

constexpr const char* kVersionOne = "tests/data/version_1.molvolt";

// Nothing in it is at its default. tests/data/version_1.molvolt holds the same.
Settings busy_settings() {
  return {.field = {.potential = {.model = Model::debye,
                                  .dielectric = 70,
                                  .salt_molar = 0.05,
                                  .temperature = 310,
                                  .unit = kUnits.back().value},
                    .grid = {.spacing = 0.7, .padding = 5}},
          .selections = {"resid 1-4", "not resid 2", "resid 3", "name P"},
          .measure = {.surface = {1.5, 0.6, 2},
                      .patch_level = 0.9F,
                      .probes = {{{4}}, {{5, 6}}, {.point = {1.5, -2, 0.1}}},
                      .probes_feel_own_residue = true},
          .comparison = {Compared::charges_off, "A2G", "resid 5", std::nullopt, Model::vacuum, 2, 4, {6, 7}},
          .motion = {.dynamics = {.solvent = Solvent::vacuum,
                                  .thermostat = Thermostat::none,
                                  .timestep_fs = 1,
                                  .temperature = 280,
                                  .friction = 3,
                                  .seed = 18446744073709551615U},
                     .minimise_first = 7},
          .picture = {.look = {.atoms = false,
                               .isosurface = false,
                               .slice = false,
                               .cartoon = true,
                               .surface = true,
                               .lines = true,
                               .arrows = true,
                               .dipole = true,
                               .atom_style = AtomStyle::spheres,
                               .colouring = Colouring::chain,
                               .isosurface_opacity = 0.1F,
                               .surface_opacity = 0.2F,
                               .occlusion = false,
                               .slice_axis = SliceAxis::free,
                               .slice_normal = {0.6F, 0, 0.8F},
                               .slice_offset = 0.3F,
                               .slice_opacity = 0.4F,
                               .contours = false,
                               .clip = true,
                               .colour_range = 2.5F},
                      .levels = {-0.3F, 0.7F},
                      .line_count = 33,
                      .shows_histogram = true,
                      .view = View::difference},
          .figure = {{800, 600}, Background::transparent, 3, false}};
}

Scene load(const fs::path& path) { return load_scene(std::array{path}); }

TEST(Scenes, OneOfVersionOneOpensWhole) {
  Scene scene = load(kVersionOne);
  EXPECT_TRUE(scene.settings == busy_settings());
  EXPECT_EQ(scene.viewing.camera.distance, 77);
  EXPECT_EQ(scene.pose.frame, 2);
  EXPECT_EQ(scene.frames_per_second, 30);
  EXPECT_NO_THROW(open_scene(scene));
  scene.input = {};
  EXPECT_REFUSAL(open_scene(scene), "it was saved with");
}

TEST(Scenes, WhatIsSavedComesBack) {
  const CpuDevice cpu(1);
  Document document = open_document({.files = {"tests/data/rna.prmtop.gz", "tests/data/rna.dcd"}});
  SceneState state{
      busy_settings(), {2}, {.playback = {.frames_per_second = 30}, .kernel = with_defaults(cpu.fastest_kernel())}};
  Settings& settings = state.settings;
  const Viewing viewing{{{1, 2, 3}, {0.5F, 0.5F, -0.5F, 0.5F}, 77}, {640, 480}, 1.25F};
  const fs::path path = scratch_file("busy.molvolt", "");
  save_scene(path, document, state, viewing);
  const Scene scene = load(path);
  EXPECT_TRUE(scene.settings == busy_settings());
  EXPECT_EQ(scene.viewing.camera, viewing.camera);
  EXPECT_EQ(scene.pose, state.pose);
  EXPECT_EQ(scene.frames_per_second, 30);
  EXPECT_EQ(kernel_of(scene, {&cpu.fastest_kernel()}, Backend::cpu), state.controls.kernel);
  EXPECT_TRUE(fs::equivalent(scene.input.files.at(1), "tests/data/rna.dcd"));

  document.entries[0].input.preparation = {
      .replace_charges = true, .keep = kKeeps.back().value, .assembly = "2", .protonations = {{"A:57", "HIP"}}};
  state.pose.atoms = std::make_shared<const std::vector<PointCharge>>(2, PointCharge{0.1F, -2, 3e-5F, 0});
  document.entries[0].input.solvation = {BoxShape::dodecahedron, 7};
  state.pose.cell = cell_of({30, 31, 32}, {80, 90, 100});
  settings.motion.pinned = {1};
  settings.field.summed = Summed::box;
  settings.motion.dynamics = {.solvent = Solvent::pme,
                              .gb_salt_molar = 0.1,
                              .cutoff = 8,
                              .ewald_tolerance = 1e-5,
                              .pressure_bar = 2,
                              .heavy_hydrogens = true,
                              .field_mv_per_cm = {1, 2, 3}};
  save_scene(path, document, state, viewing);
  EXPECT_TRUE(load(path).settings == settings);
  EXPECT_EQ(load(path).pose.cell, state.pose.cell);
  EXPECT_EQ(load(path).input.solvation, document.input().solvation);
  EXPECT_TRUE(load(path).input.preparation == document.input().preparation);
  EXPECT_EQ(load(path).pose.atoms->at(1).position(), state.pose.atoms->at(1).position());
}

TEST(Scenes, DamageIsNamed) {
  const auto load_with = [](const std::string& from, const std::string& to) {
    load(scratch_file("bad.molvolt", replaced(contents_of(kVersionOne), from, to)));
  };
  EXPECT_REFUSAL(load_with("\"debye\"", "\"poisson\""), "/field/model must be");
  EXPECT_REFUSAL(load_with("\"line_count\": 33", "\"line_count\": -1"), "/picture/line_count must be");
  EXPECT_REFUSAL(load_with("\"version\": 1", "\"version\": 3"), "a later molvolt");
  EXPECT_REFUSAL(load_with("\"salt\"", "\"slat\""), "/field/slat is no key");
  EXPECT_REFUSAL(load_with("}", ""), "damaged");
  EXPECT_REFUSAL(load_with("rna.dcd", "gone.dcd"), "is missing");
}

}  // namespace
}  // namespace molvolt
