// Every command, and the flags that it takes. The table of parameters has those that are settings.
#include "app/cli/commands.hpp"

#include <fmt/format.h>

#include "app/cli/display.hpp"
#include "app/cli/flags.hpp"
#include "compute/bench/catalogue.hpp"
#include "compute/core/errors.hpp"

namespace molvolt::cli {
namespace {

using Group = ParameterGroup;

CLI::Option* add_output(Flags& flags, const char* help) {
  return flags.app.add_option("-o,--output", flags.options.output, help);
}

void add_field(Flags& flags) {
  flags.heading("FIELD");
  flags.add(Group::model);
  flags.add(Group::field);
  flags.heading("POISSON–BOLTZMANN");
  flags.add(Group::pb);
  flags.add(Group::pb_launch);
}

void add_device(Flags& flags) {
  flags.heading("DEVICE");
  flags.withhold_choice(name_of(Backend::gl));  // OpenGL can only sum on a grid
  flags.add(Group::device);
}

void add_kernel(Flags& flags) {
  flags.heading("DEVICE");
  flags.add(Group::device);
  flags.add(Group::kernel);
}

void add_map(Flags& flags) {
  add_field(flags);
  add_kernel(flags);
}

void add_solvent(Flags& flags) {
  flags.heading("DYNAMICS");
  flags.add(Group::solvent);
}

void add_dynamics(Flags& flags) {
  add_solvent(flags);
  flags.add(Group::dynamics);
}

void add_surface(Flags& flags) {
  flags.heading("SURFACE");
  flags.add(Group::surface);
}

void add_comparison(Flags& flags) {
  flags.heading("COMPARISON");
  flags.add(Group::comparison);
}

void add_picture(Flags& flags) {
  flags.heading("PICTURE");
  flags.add(Group::picture);
  flags.heading("LAYERS, LABELS AND LIGHT");
  flags.add(Group::layers);
  add_surface(flags);
  add_comparison(flags);
  flags.add("view");
  flags.heading("BINDING");
  flags.add(Group::complex);
  flags.add("complementarity");
}

void add_benchmark(Flags& flags) {
  flags.add("random-atoms")->excludes("FILE");
  add_map(flags);
}

void define_window(Flags& flags) {
  CLI::App& app = flags.app;
  Options& options = flags.options;
  flags.add("play");
  const auto open_page = [&options](const std::string& page) {
    if (page != user::kKernelName && (lab::find_experiment(page) == nullptr || page.starts_with("tune")))
      throw UsageError(fmt::format("--lab {}: there is no such page; try ladder", excerpt(page)));
    options.lab_page = page;
  };
  app.add_option_function<std::string>("--lab", open_page, "Open the lab at this page, such as ladder")
      ->type_name("PAGE");
  app.add_flag("--present", options.presents, "Open the lab in large type");
  app.add_option("--results", options.lab_results, "Show the lab results in this .json file");
  flags.add("spin");
  flags.add("arrangement");
  app.add_option("--quit-after", options.quit_after, "Close this many seconds after the first map")
      ->transform(within({0, 1e9}));
  app.add_option("--screenshot", options.screenshot, "Write the whole window to this PNG file when it closes");
  for (const auto add : {add_field, add_dynamics, add_picture, add_kernel}) add(flags);
  flags.add("lab-devices");
}

void define_info(Flags& flags) { flags.add("map-units"); }

void define_map(Flags& flags) {
  add_output(flags, "The map to write, as .dx, .cube or .mrc")->required();
  add_map(flags);
  flags.add(Group::workers);
}

void define_probe(Flags& flags) {
  CLI::App& app = flags.app;
  Options& options = flags.options;
  app.add_option("--points", options.points, "A file with one \"x y z\" a line, in Å");
  repeatable(app.add_option("--at", options.probe_sites.atoms, "A probe on each of these atoms; may be repeated"))
      ->type_name("SELECTION");
  repeatable(app.add_option("--bond", options.probe_sites.bonds, "A probe midway between two atoms; may be repeated"))
      ->type_name("FROM TO");
  flags.add("own-residue");
  flags.add("exclude-bonded");
  add_output(flags, "Write the table to this .csv file");
  app.add_option("--shares", options.share_table, "Write each residue's share, ranked, to this .csv file");
  add_field(flags);
  add_device(flags);
  flags.add(Group::workers);
}

void define_surface(Flags& flags) {
  add_output(flags, "Write the coloured mesh to this .glb or .ply file");
  flags.app.add_option("--residues", flags.options.residue_table, "Write the potential by residue to this .csv file");
  flags.app.add_option("--patches", flags.options.patch_table, "Write the patches to this .csv file");
  flags.add("patch-level");
  flags.add("over");
  add_surface(flags);
  add_map(flags);
}

void define_table(Flags& flags) {
  add_output(flags, "Write the table to this .csv file");
  add_map(flags);
}

void define_lines(Flags& flags) {
  flags.add("lines");
  define_table(flags);
}

void define_average(Flags& flags) {
  add_output(flags, "Write the mean to this .dx, .cube or .mrc file");
  flags.app.add_option("--deviation", flags.options.deviation_map, "Write the standard deviation to this one");
  flags.add("align");
  add_map(flags);
  flags.add(Group::workers);
}

void define_compare(Flags& flags) {
  add_output(flags, "Write the difference (.dx, .cube, .mrc) or the other structure (.pqr, .pdb)");
  add_comparison(flags);
  add_map(flags);
}

void define_ions(Flags& flags) {
  add_output(flags, "Write the structure with its ions to this .pqr or .pdb file");
  flags.add(Group::ions);
  add_map(flags);
}

void define_solvation(Flags& flags) {
  add_output(flags, "Write each frame's energy to this .csv file");
  flags.app.add_option("--residues", flags.options.residue_table, "Write each residue's share to this .csv file");
  flags.add("extrapolate");
  add_field(flags);
  add_device(flags);
  flags.add(Group::workers);
}

void define_binding(Flags& flags) {
  flags.add(Group::complex);
  flags.add("salts");
  flags.add("ph-range");
  flags.add("ph-step");
  flags.add("surface-tension");
  add_output(flags, "Write each frame's terms to this .csv file");
  flags.app.add_option("--residues", flags.options.residue_table, "Write each residue's share to this .csv file");
  flags.app.add_option("--contacts", flags.options.contact_table,
                       "Write the salt bridges, hydrogen bonds and contacts to this .csv file");
  add_field(flags);
  add_device(flags);
  flags.add(Group::workers);
}

void add_descriptors(Flags& flags) {
  flags.heading("SURFACE");
  flags.add("over");
  flags.add("patch-level")->description("That the areas lie beyond, in --units (default: 2.5 kT/e)");
  flags.add("offset");
  flags.add("surface-spacing");
  add_field(flags);
  add_device(flags);
}

void define_scan(Flags& flags) {
  flags.add(Group::scan);
  flags.add(Group::complex);
  flags.add("ph-range")->description("Scan at each pH of this range");
  flags.add("ph-step");
  add_output(flags, "Write each variant's changes to this .csv file");
  add_descriptors(flags);
}

void define_batch(Flags& flags) {
  CLI::App& app = flags.app;
  BatchFiles& files = flags.options.batch_files;
  app.get_option("FILE")->description(
      "Structures; folders of them; patterns, as \"models/*.cif\"; or a .csv list with the columns file, variant, ph "
      "and name");
  app.add_option("-o,--output", files.table,
                 "Write the table to this .csv file; the same command then resumes a run that was killed");
  app.add_option("--similarity", files.similarity,
                 "Write Hodgkin's index of all pairs to this .csv file, and their tree beside it as .nwk");
  flags.add("align");
  CLI::Option* maps =
      app.add_option("--maps", files.maps, "Write each row's map into this folder")->type_name("FOLDER");
  app.add_option("--map-format", files.map_format, "Of those maps (default: dx)")
      ->transform(CLI::IsMember({"dx", "cube", "mrc"}, CLI::ignore_case))
      ->needs(maps);
  app.add_option("--pictures", files.pictures, "Write each row's coloured surface into this folder")
      ->type_name("FOLDER");
  flags.add(Group::complex);
  add_descriptors(flags);
  flags.add(Group::workers);
}

void define_pka(Flags& flags) {
  add_output(flags, "Write each site's pKa and its causes to this .csv file");
  flags.app.add_option("--curves", flags.options.curve_table,
                       "Write the net charge and each site's, by pH, to this .csv file");
  flags.add("salt")->description("Ionic strength in mol/L");
  for (const char* name : {"membrane", "membrane-centre", "membrane-dielectric", "pka-seed", "weights"})
    flags.add(name);
  add_device(flags);
}

void define_apbs(Flags& flags) {
  CLI::App& app = flags.app;
  Options& options = flags.options;
  app.set_version_flag("--version", "molvolt " MOLVOLT_VERSION ", for the input files of APBS 3.4");
  CLI::Option* file = app.add_option("FILE", options.files, "An input file of APBS")->take_all()->type_name("");
  app.add_option("--output-file", options.output, "Write the energies to this file too, in APBS's flat format");
  app.add_option("--output-format", "Of that file")->check(CLI::IsMember({"flat"}, CLI::ignore_case));
  app.add_option("--link", options.link_folder, "Make a link named apbs in this folder, for programs that run APBS")
      ->type_name("FOLDER")
      ->excludes(file);
  add_device(flags);
}

void define_select(Flags& flags) {
  flags.app.add_option("-s,--selection", flags.options.selection, "As \"chain A and resid 10-40\" (default: all)")
      ->type_name("SELECTION");
}

void define_methods(Flags& flags) {
  add_picture(flags);
  add_map(flags);
}

void define_prepare(Flags& flags) {
  add_output(flags, "The structure to write, as .pqr or .pdb")->required();
  add_device(flags);  // for --ph
}

void define_energy(Flags& flags) {
  add_solvent(flags);
  add_device(flags);
}

void define_md(Flags& flags) {
  CLI::App& app = flags.app;
  RunFiles& files = flags.options.run_files;
  flags.add("steps");
  flags.add("every");
  app.add_option("--log", files.log, "Write energies and temperature to this CSV file");
  repeatable(app.add_option("-o,--output", files.outputs,
                            "A trajectory (.dcd, .xtc) or the last frame (.rst7, .pdb, .pqr); may be repeated"));
  CLI::Option* checkpoint =
      app.add_option("--checkpoint", files.checkpoint, "Keep the run's state in this file, so that it can be resumed");
  flags.add("checkpoint-seconds")->needs(checkpoint);
  flags.add("resume")->needs(checkpoint);
  add_dynamics(flags);
  add_device(flags);
}

void define_render(Flags& flags) {
  add_output(flags,
             "A picture (.png), film (.mp4), web page (.html), script for PyMOL (.pml) or ChimeraX (.cxc), meshes "
             "(.glb, .ply) or scene (.molvolt)")
      ->required();
  flags.add(Group::figure);
  flags.heading("FILM");
  CLI::Option* frames = flags.add("frames");
  flags.add("play")->description("Film dynamics")->needs(frames);
  flags.add("spin")->description("Turn once round")->needs(frames);
  flags.add("fps");
  flags.add("every")->description("Steps of dynamics between two pictures");
  for (const auto add : {add_field, add_picture, add_dynamics, add_kernel}) add(flags);
}

void define_tune(Flags& flags) {
  flags.add("exhaustive");
  add_output(flags, "Write every trial to this .json or .csv file");
  flags.add("dynamics");
  add_solvent(flags);
  add_benchmark(flags);
}

void define_lab(Flags& flags) {
  std::vector<std::string> names;
  for (const lab::Experiment& experiment : lab::experiments()) names.emplace_back(experiment.name);
  add_output(flags, "The results to write, as .json or .csv")->required();
  repeatable(flags.app.add_option("--only", flags.options.experiments, "These experiments (default: all)"))
      ->delimiter(',')
      ->check(CLI::IsMember(names));
  add_solvent(flags);
  add_benchmark(flags);
  flags.add("lab-devices");
}

void define_bench(Flags& flags) {
  add_benchmark(flags);
  flags.app.get_option("--kernel")->description("A kernel's name, or all (default: the fastest of each back end)");
  flags.app.get_option("--backend")->description("auto runs all that are there");
}

constexpr std::array<Command, 25> kCommands{{
    {"", "", false, define_window, run_window},
    {"info", "Say what a file holds", true, define_info, run_info},
    {"map", "Write the potential on a grid", true, define_map, run_map},
    {"probe", "Give the potential and field at points, atoms or bonds, in every frame", true, define_probe, run_probe},
    {"surface", "Give the molecular surface's area, patches and potential by residue", true, define_surface,
     run_surface},
    {"lines", "Trace field lines", true, define_lines, run_lines},
    {"histogram", "Count the map's values", true, define_table, run_histogram},
    {"average", "Write the mean and standard deviation of a trajectory's maps", true, define_average, run_average},
    {"compare", "Give the difference and similarity of two maps", true, define_compare, run_compare},
    {"ions", "Place counter-ions", true, define_ions, run_ions},
    {"solvation", "Give the Poisson–Boltzmann solvation energy, and each residue's share", true, define_solvation,
     run_solvation, pb_defaults},
    {"binding", "Give the electrostatic binding energy of two sides, their complementarity and contacts", true,
     define_binding, run_binding, pb_defaults},
    {"scan", "Give each variant's change in binding, solvation, charge, dipole and surface potential", true,
     define_scan, run_scan, pb_defaults},
    {"batch", "Give one table of many structures: charge, pI, dipole, solvation and surface potential", true,
     define_batch, run_batch, pb_defaults},
    {"pka", "Predict pKa values, titration curves and the isoelectric point", true, define_pka, run_pka, pb_defaults},
    {"apbs", "Run an input file of APBS", false, define_apbs, run_apbs},
    {"select", "List the atoms of a selection", true, define_select, run_select},
    {"methods", "Write a methods text for a paper", true, define_methods, run_methods},
    {"prepare", "Add missing atoms, charges and radii", true, define_prepare, run_prepare},
    {"energy", "Evaluate energy and forces", true, define_energy, run_energy},
    {"md", "Run molecular dynamics", true, define_md, run_md},
    {"render", "Draw the window's picture without a display", false, define_render, run_render},
    {"bench", "Time the sum's kernels and methods, or the pb solver", false, define_bench, run_bench,
     benchmark_defaults},
    {"tune", "Find and remember the fastest launch settings", false, define_tune, run_tune, benchmark_defaults},
    {"lab", "Run the lab's experiments, and save their results", false, define_lab, run_lab, benchmark_defaults},
}};

}  // namespace

std::span<const Command> commands() { return kCommands; }

void define_command(const Command& command, CLI::App& app, Options& options) {
  app.option_defaults()->group("OPTIONS")->take_last();
  Flags flags(app, options, command.defaults != nullptr ? command.defaults() : Request{});
  if (command.run == run_apbs) return command.define(flags);  // its file says all the rest
  app.add_option("FILE", options.files,
                 fmt::format("A structure, or a topology with coordinates or trajectories, and perhaps a map; a scene; "
                             "or a code, as pdb:1aki or af:P04629{}",
                             command.needs_files ? "" : " (default: a sample)"))
      ->take_all()
      ->type_name("");
  app.add_flag("--json", options.json, "Print the result as one JSON object");
  command.define(flags);
  if (command.run == run_info) return;
  flags.heading("INPUT");
  flags.add(Group::input);
}

}  // namespace molvolt::cli
