// Every command, and the flags that are its own.
#include "app/cli/commands.hpp"

#include "app/cli/flag_groups.hpp"
#include "app/cli/flag_kinds.hpp"
#include "app/lab/catalogue.hpp"
#include "engine/settings/bounds.hpp"

namespace molvolt::cli {
namespace {

void define_window(CLI::App& app, Options& options) {
  app.add_flag("--play", options.settings.controls.playing, "Start dynamics, or a trajectory");
  ui::LabState& state = options.viewer.lab;
  const auto open_page = [&state](const std::string& page) {
    if (page != user::kKernelName && (lab::find_experiment(page) == nullptr || page.starts_with("tune")))
      throw UsageError(fmt::format("--lab {}: there is no such page; try ladder", excerpt(page)));
    state.open = true;
    state.page = page;
  };
  app.add_option_function<std::string>("--lab", open_page, "Open the lab at this page, such as ladder")
      ->type_name("PAGE");
  app.add_flag_callback("--present", [&state] { state.open = state.presenting = true; }, "Open the lab in large type");
  app.add_option("--results", options.viewer.lab_results, "Show the lab results in this .json file");
  app.add_flag("--spin", options.viewer.spin, "Turn the camera");
  add_number(app, "--quit-after", options.viewer.quit_after, 0, 1e9, "Close this many seconds after the first map");
  app.add_option("--screenshot", options.screenshot, "Write the whole window to this PNG file when it closes");
  for (const auto add :
       {add_field_options, add_dynamics_options, add_picture_options, add_kernel_options, add_workers_option})
    add(app, options);
}

void define_map(CLI::App& app, Options& options) {
  app.add_option("-o,--output", options.output, "The map to write, as .dx, .cube or .mrc")->required();
  for (const auto add : {add_map_options, add_group_options}) add(app, options);
}

void define_probe(CLI::App& app, Options& options) {
  app.add_option("--points", options.points, "A file with one \"x y z\" a line, in Å");
  repeatable(app.add_option("--at", options.probed_atoms, "A probe on each of these atoms; may be repeated"))
      ->type_name("SELECTION");
  repeatable(app.add_option("--bond", options.probed_bonds, "A probe midway between two atoms; may be repeated"))
      ->type_name("FROM TO");
  app.add_flag("--own-residue", options.settings.probes_feel_own_residue, "Count the charges of an atom's own residue");
  app.add_option("-o,--output", options.output, "Write the table to this .csv file");
  app.add_option("--shares", options.share_table, "Write each residue's share, ranked, to this .csv file");
  for (const auto add : {add_model_options, add_device_options, add_group_options}) add(app, options);
}

void define_surface(CLI::App& app, Options& options) {
  app.add_option("-o,--output", options.output, "Write the coloured mesh to this .glb or .ply file");
  app.add_option("--residues", options.residue_table, "Write the potential by residue to this .csv file");
  app.add_option("--patches", options.patch_table, "Write the patches to this .csv file");
  add_number(app, "--patch-level", options.patch_level, 0, 1e9,
             "That a patch lies beyond, in --units (default: 5 kT/e in distance)");
  for (const auto add : {add_surface_options, add_map_options}) add(app, options);
}

void define_table(CLI::App& app, Options& options) {
  app.add_option("-o,--output", options.output, "Write the table to this .csv file");
  add_map_options(app, options);
}

void define_lines(CLI::App& app, Options& options) {
  for (const auto add : {add_line_option, define_table}) add(app, options);
}

void define_average(CLI::App& app, Options& options) {
  app.add_option("-o,--output", options.output, "Write the mean to this .dx, .cube or .mrc file");
  app.add_option("--deviation", options.deviation_map, "Write the standard deviation to this one");
  for (const auto add : {add_alignment_option, add_map_options, add_group_options}) add(app, options);
}

void define_compare(CLI::App& app, Options& options) {
  app.add_option("-o,--output", options.output,
                 "Write the difference (.dx, .cube, .mrc) or the other structure (.pqr, .pdb)");
  for (const auto add : {add_comparison_options, add_map_options}) add(app, options);
}

void define_ions(CLI::App& app, Options& options) {
  ComparisonSettings& comparison = options.settings.comparison;
  app.add_option("-o,--output", options.output, "Write the structure with its ions to this .pqr or .pdb file");
  add_choice(app, "--ion", kIons, comparison.ion, "What to place (default: Na+ or Cl-)");
  add_number(app, "--count", comparison.ion_count, 1, kMaxIons, "How many (default: as many as neutralise)");
  add_number(app, "--from-atoms", comparison.ion_spacing.from_atoms, kIonDistanceBounds,
             "The least distance from an atom's centre, in Å")
      ->capture_default_str();
  add_number(app, "--from-ions", comparison.ion_spacing.from_ions, kIonDistanceBounds,
             "The least distance between two ions, in Å")
      ->capture_default_str();
  add_map_options(app, options);
}

void define_select(CLI::App& app, Options& options) {
  add_selection(app, "-s,--selection", options.selection, "As \"chain A and resid 10-40\" (default: all)");
}

void define_methods(CLI::App& app, Options& options) {
  for (const auto add : {add_picture_options, add_map_options}) add(app, options);
}

void define_prepare(CLI::App& app, Options& options) {
  app.add_option("-o,--output", options.output, "The structure to write, as .pqr or .pdb")->required();
}

void define_energy(CLI::App& app, Options& options) {
  for (const auto add : {add_solvent_option, add_device_options}) add(app, options);
}

void define_md(CLI::App& app, Options& options) {
  add_number(app, "--steps", options.steps, 0, 1e12, "Time steps to take")->capture_default_str();
  add_number(app, "--every", options.every, 1, 1e12, "Steps between frames, and between rows of the log")
      ->capture_default_str();
  app.add_option("--log", options.log, "Write energies and temperature to this CSV file");
  repeatable(app.add_option("-o,--output", options.run_outputs,
                            "A trajectory (.dcd, .xtc) or the last frame (.rst7, .pdb, .pqr); may be repeated"));
  CLI::Option* checkpoint = app.add_option("--checkpoint", options.checkpoint,
                                           "Keep the run's state in this file, so that it can be resumed");
  add_number(app, "--checkpoint-seconds", options.checkpoint_seconds, 0, 1e9,
             "Between two checkpoints; Ctrl-C writes one too")
      ->capture_default_str()
      ->needs(checkpoint);
  app.add_flag("--resume", options.resume, "Go on from the checkpoint, up to --steps in all")->needs(checkpoint);
  for (const auto add : {add_dynamics_options, add_device_options}) add(app, options);
}

void define_render(CLI::App& app, Options& options) {
  app.add_option("-o,--output", options.output, "The picture (.png), its meshes (.glb, .ply) or its scene (.molvolt)")
      ->required();
  app.add_flag_callback(
      "--figure", [&] { options.figure = options.settings.figure; },
      "Start from the size and look of the scene's figure, not its window's");
  add_choice(app, "--background", kBackgrounds, options.figure.background, "Of the picture");
  add_number(app, "--supersample", options.figure.supersampling, 1, kMaxSupersampling,
             "Draw so many times as large, and shrink")
      ->capture_default_str();
  app.add_flag_callback(
      "--no-legend", [&] { options.figure.legend = false; }, "Leave out the colour bar, units and model");
  app.add_option_function<std::array<float, 2>>(
         "--turn", [&](const std::array<float, 2>& by) { options.turn = {by[0], by[1]}; },
         "Turn the molecule rightwards, then downwards, in degrees")
      ->transform(within(-360, 360))
      ->type_name("RIGHT DOWN");
  add_number(app, "--zoom", options.zoom, 0.01, 100, "Come so many times nearer");
  app.option_defaults()->group("FILM");
  CLI::Option* frames = add_number(app, "--frames", options.film_frames, 1, 1e6,
                                   "Write so many numbered pictures: of a trajectory, of dynamics or of a turn");
  app.add_flag("--play", options.settings.controls.playing, "Film dynamics")->needs(frames);
  app.add_flag("--spin", options.viewer.spin, "Turn once round")->needs(frames);
  add_number(app, "--every", options.every, 1, 1e12, "Steps of dynamics between two pictures")->capture_default_str();
  for (const auto add : {add_field_options, add_picture_options, add_dynamics_options, add_kernel_options})
    add(app, options);
}

void add_job_options(CLI::App& app, Options& options) {
  options.settings.potential.model = Model::vacuum;
  options.settings.method.method = Method::direct;
  add_number(app, "--random-atoms", options.random_atoms, 1, kMaxAtoms, "Seeded random charges in place of a file")
      ->excludes("FILE");
  add_map_options(app, options);
}

void define_tune(CLI::App& app, Options& options) {
  app.add_flag("--exhaustive", options.exhaustive, "Try every setting");
  app.add_option("-o,--output", options.output, "Write every trial to this .json or .csv file");
  app.add_flag("--dynamics", options.tunes_step, "Tune a step of dynamics, in place of the sum");
  add_solvent_option(app, options);
  add_job_options(app, options);
}

void define_lab(CLI::App& app, Options& options) {
  app.add_option("-o,--output", options.output, "The results to write, as .json or .csv")->required();
  app.add_option("--only", options.experiments, "These experiments (default: all)")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->take_all()
      ->check(CLI::IsMember(names_in(lab::experiments())));
  for (const auto add : {add_solvent_option, add_job_options, add_workers_option}) add(app, options);
}

void define_bench(CLI::App& app, Options& options) {
  options.may_be_all = true;
  add_job_options(app, options);
  app.get_option("--kernel")->description("A kernel's name, or all (default: the fastest of each back end)");
  app.get_option("--backend")->description("auto runs all that are there");
}

constexpr std::array<Command, 19> kCommands{{
    {"", "", false, define_window, run_window},
    {"info", "Say what a file holds", true, add_map_unit_option, run_info},
    {"map", "Write the potential on a grid", true, define_map, run_map},
    {"probe", "Give the potential and field at points, atoms or bonds, in every frame", true, define_probe, run_probe},
    {"surface", "Give the molecular surface's area, patches and potential by residue", true, define_surface,
     run_surface},
    {"lines", "Trace field lines", true, define_lines, run_lines},
    {"histogram", "Count the map's values", true, define_table, run_histogram},
    {"average", "Write the mean and standard deviation of a trajectory's maps", true, define_average, run_average},
    {"compare", "Give the difference and similarity of two maps", true, define_compare, run_compare},
    {"ions", "Place counter-ions", true, define_ions, run_ions},
    {"select", "List the atoms of a selection", true, define_select, run_select},
    {"methods", "Write a methods text for a paper", true, define_methods, run_methods},
    {"prepare", "Add missing atoms, charges and radii", true, define_prepare, run_prepare},
    {"energy", "Evaluate energy and forces", true, define_energy, run_energy},
    {"md", "Run molecular dynamics", true, define_md, run_md},
    {"render", "Draw the window's picture without a display", false, define_render, run_render},
    {"bench", "Time the sum's kernels and methods", false, define_bench, run_bench},
    {"tune", "Find and remember the fastest launch settings", false, define_tune, run_tune},
    {"lab", "Run the lab's experiments, and save their results", false, define_lab, run_lab},
}};

}  // namespace

std::span<const Command> commands() { return kCommands; }

void define_command(const Command& command, CLI::App& app, Options& options) {
  app.option_defaults()->group("OPTIONS")->take_last();
  app.add_option_function<std::vector<std::filesystem::path>>(
         "FILE",
         [&options](const auto& paths) {
           if (!options.scene) options.input.files.insert(options.input.files.end(), paths.begin(), paths.end());
         },
         fmt::format("A structure, or a topology with coordinates or trajectories, and perhaps a map; or a scene{}",
                     command.needs_files ? "" : " (default: a sample)"))
      ->take_all()
      ->type_name("");
  app.add_flag("--json", options.json, "Print the result as one JSON object");
  command.define(app, options);
  if (command.run != run_info) add_input_options(app, options);
}

}  // namespace molvolt::cli
