// Every command, and the options that it takes. The table of parameters has those that are settings.
#include <algorithm>

#include "compute/bench/catalogue.hpp"
#include "compute/core/errors.hpp"
#include "engine/commands/option_list.hpp"
#include "engine/commands/output_checks.hpp"

namespace molvolt {
namespace {

using Group = ParameterGroup;

Option& add_path(OptionList& options, const char* name, std::filesystem::path Call::* path, const char* help) {
  return options.add_own(name, help, [=](Call& call, const Json& text) { text.get_to(call.*path); });
}

template <class Files>
Option& add_path(OptionList& options, const char* name, Files Call::* files, std::filesystem::path Files::* path,
                 const char* help) {
  return options.add_own(name, help, [=](Call& call, const Json& text) { text.get_to(call.*files.*path); });
}

Option& add_output(OptionList& options, const char* help) { return add_path(options, "output", &Call::output, help); }

Option& add_list(OptionList& options, const char* name, const char* help, void (*set)(Call&, const Json&)) {
  Option& option = options.add_own(name, help, set);
  option.kind = ParameterValue::Kind::texts;
  return option;
}

void add_input(OptionList& options) {
  options.heading("INPUT");
  options.add(Group::input);
}

void add_field(OptionList& options) {
  options.heading("FIELD");
  options.add(Group::model);
  options.add(Group::field);
  options.heading("POISSON–BOLTZMANN");
  options.add(Group::pb);
  options.add(Group::pb_launch);
}

void add_device(OptionList& options) {
  options.heading("DEVICE");
  options.withhold_choice(name_of(Backend::gl));  // OpenGL can only sum on a grid
  options.add(Group::device);
}

void add_kernel(OptionList& options) {
  options.heading("DEVICE");
  options.add(Group::device);
  options.add(Group::kernel);
}

void add_map(OptionList& options) {
  add_field(options);
  add_kernel(options);
}

void add_solvent(OptionList& options) {
  options.heading("DYNAMICS");
  options.add(Group::solvent);
}

void add_dynamics(OptionList& options) {
  add_solvent(options);
  options.add(Group::dynamics);
}

void add_surface(OptionList& options) {
  options.heading("SURFACE");
  options.add(Group::surface);
}

void add_comparison(OptionList& options) {
  options.heading("COMPARISON");
  options.add(Group::comparison);
}

void add_picture(OptionList& options) {
  options.heading("PICTURE");
  options.add(Group::picture);
  options.heading("LAYERS, LABELS AND LIGHT");
  options.add(Group::layers);
  add_surface(options);
  add_comparison(options);
  options.add("view");
  options.heading("BINDING");
  options.add(Group::complex);
  options.add("complementarity");
}

void add_benchmark(OptionList& options) {
  options.add("random-atoms");
  add_map(options);
}

void define_window(OptionList& options) {
  for (const char* name : {"play", "spin", "arrangement"}) options.add(name);
  for (const auto add : {add_field, add_dynamics, add_picture, add_kernel}) add(options);
  options.add("lab-devices");
}

void define_info(OptionList& options) { options.add("map-units"); }

void define_map(OptionList& options) {
  add_output(options, "The map to write, as .dx, .cube or .mrc").is_required = true;
  add_map(options);
  options.add(Group::workers);
}

void define_probe(OptionList& options) {
  add_path(options, "points", &Call::points, "A file with one \"x y z\" a line, in Å");
  add_list(options, "at", "A probe on each of these atoms; may be repeated", [](Call& call, const Json& texts) {
    texts.get_to(call.probe_sites.atoms);
  }).placeholder = "SELECTION";
  Option& bond = add_list(options, "bond", "A probe midway between two atoms; may be repeated",
                          [](Call& call, const Json& pairs) { pairs.get_to(call.probe_sites.bonds); });
  bond.count = 2;
  bond.placeholder = "FROM TO";
  options.add("own-residue");
  options.add("exclude-bonded");
  add_output(options, "Write the table to this .csv file");
  options.add_own("shares", "Write each residue's share, ranked, to this .csv file", [](Call& call, const Json& value) {
    value.is_boolean() ? void(value.get_to(call.probe_sites.wants_shares)) : void(value.get_to(call.share_table));
  });  // a program may ask for them with no file
  add_field(options);
  add_device(options);
  options.add(Group::workers);
}

void define_surface(OptionList& options) {
  add_output(options, "Write the coloured mesh to this .glb or .ply file");
  add_path(options, "residues", &Call::residue_table, "Write the potential by residue to this .csv file");
  add_path(options, "patches", &Call::patch_table, "Write the patches to this .csv file");
  options.add("patch-level");
  options.add("over");
  add_surface(options);
  add_map(options);
}

void define_table(OptionList& options) {
  add_output(options, "Write the table to this .csv file");
  add_map(options);
}

void define_lines(OptionList& options) {
  options.add("lines");
  define_table(options);
}

void define_average(OptionList& options) {
  add_output(options, "Write the mean to this .dx, .cube or .mrc file");
  add_path(options, "deviation", &Call::deviation_map, "Write the standard deviation to this one");
  options.add("align");
  add_map(options);
  options.add(Group::workers);
}

void define_compare(OptionList& options) {
  add_output(options, "Write the difference (.dx, .cube, .mrc) or the other structure (.pqr, .pdb)");
  add_comparison(options);
  add_map(options);
}

void define_ions(OptionList& options) {
  add_output(options, "Write the structure with its ions to this .pqr or .pdb file");
  options.add(Group::ions);
  add_map(options);
}

void define_solvation(OptionList& options) {
  add_output(options, "Write each frame's energy to this .csv file");
  add_path(options, "residues", &Call::residue_table, "Write each residue's share to this .csv file");
  options.add("extrapolate");
  add_field(options);
  add_device(options);
  options.add(Group::workers);
}

void define_binding(OptionList& options) {
  options.add(Group::complex);
  options.add("salts");
  options.add("ph-range");
  options.add("ph-step");
  options.add("surface-tension");
  add_output(options, "Write each frame's terms to this .csv file");
  add_path(options, "residues", &Call::residue_table, "Write each residue's share to this .csv file");
  add_path(options, "contacts", &Call::contact_table,
           "Write the salt bridges, hydrogen bonds and contacts to this .csv file");
  add_field(options);
  add_device(options);
  options.add(Group::workers);
}

void add_descriptors(OptionList& options) {
  options.heading("SURFACE");
  options.add("over");
  options.add("patch-level").help = "That the areas lie beyond, in --units (default: 2.5 kT/e)";
  options.add("offset");
  options.add("surface-spacing");
  add_field(options);
  add_device(options);
}

void define_scan(OptionList& options) {
  options.add(Group::scan);
  options.add(Group::complex);
  options.add("ph-range").help = "Scan at each pH of this range";
  options.add("ph-step");
  add_output(options, "Write each variant's changes to this .csv file");
  add_descriptors(options);
}

void define_batch(OptionList& options) {
  add_path(options, "output", &Call::batch_files, &BatchFiles::table,
           "Write the table to this .csv file; the same command then resumes a run that was killed");
  add_path(options, "similarity", &Call::batch_files, &BatchFiles::similarity,
           "Write Hodgkin's index of all pairs to this .csv file, and their tree beside it as .nwk");
  options.add("align");
  add_path(options, "maps", &Call::batch_files, &BatchFiles::maps, "Write each row's map into this folder")
      .placeholder = "FOLDER";
  Option& format = options.add_own("map-format", "Of those maps",
                                   [](Call& call, const Json& text) { text.get_to(call.batch_files.map_format); });
  format.choices = {"dx", "cube", "mrc"};
  format.usual = BatchFiles{}.map_format;
  format.needs = "maps";
  add_path(options, "pictures", &Call::batch_files, &BatchFiles::pictures,
           "Write each row's coloured surface into this folder")
      .placeholder = "FOLDER";
  options.add(Group::complex);
  add_descriptors(options);
  options.add(Group::workers);
}

void define_pka(OptionList& options) {
  add_output(options, "Write each site's pKa and its causes to this .csv file");
  add_path(options, "curves", &Call::curve_table, "Write the net charge and each site's, by pH, to this .csv file");
  options.add("salt").help = "Ionic strength in mol/L";
  for (const char* name : {"membrane", "membrane-centre", "membrane-dielectric", "pka-seed", "weights"})
    options.add(name);
  add_device(options);
}

void define_apbs(OptionList& options) {
  add_device(options);  // its file says all the rest
}

void define_select(OptionList& options) {
  options
      .add_own("selection", "As \"chain A and resid 10-40\" (default: all)",
               [](Call& call, const Json& text) { text.get_to(call.selection); })
      .placeholder = "SELECTION";
}

void define_methods(OptionList& options) {
  add_picture(options);
  add_map(options);
}

void define_prepare(OptionList& options) {
  add_output(options, "The structure to write, as .pqr or .pdb").is_required = true;
  add_device(options);  // for --ph
}

void define_energy(OptionList& options) {
  add_solvent(options);
  add_device(options);
}

void define_md(OptionList& options) {
  options.add("steps");
  options.add("every");
  add_path(options, "log", &Call::run_files, &RunFiles::log, "Write energies and temperature to this CSV file");
  add_list(options, "output", "A trajectory (.dcd, .xtc) or the last frame (.rst7, .pdb, .pqr); may be repeated",
           [](Call& call, const Json& texts) { texts.get_to(call.run_files.outputs); });
  add_path(options, "checkpoint", &Call::run_files, &RunFiles::checkpoint,
           "Keep the run's state in this file, so that it can be resumed");
  options.add("checkpoint-seconds").needs = "checkpoint";
  options.add("resume").needs = "checkpoint";
  add_dynamics(options);
  add_device(options);
}

void define_render(OptionList& options) {
  add_output(options,
             "A picture (.png), film (.mp4), web page (.html), script for PyMOL (.pml) or ChimeraX (.cxc), meshes "
             "(.glb, .ply) or scene (.molvolt)")
      .is_required = true;
  options.add(Group::figure);
  options.heading("FILM");
  options.add("frames");
  for (const auto& [name, help] : {std::pair("play", "Film dynamics"), {"spin", "Turn once round"}}) {
    Option& motion = options.add(name);
    motion.help = help;
    motion.needs = "frames";
  }
  options.add("fps");
  options.add("every").help = "Steps of dynamics between two pictures";
  for (const auto add : {add_field, add_picture, add_dynamics, add_kernel}) add(options);
}

void define_tune(OptionList& options) {
  options.add("exhaustive");
  add_output(options, "Write every trial to this .json or .csv file");
  options.add("dynamics");
  add_solvent(options);
  add_benchmark(options);
}

void define_lab(OptionList& options) {
  add_output(options, "The results to write, as .json or .csv").is_required = true;
  Option& only = add_list(options, "only", "These experiments (default: all)",
                          [](Call& call, const Json& names) { names.get_to(call.experiments); });
  for (const lab::Experiment& experiment : lab::experiments()) only.choices.emplace_back(experiment.name);
  add_solvent(options);
  add_benchmark(options);
  options.add("lab-devices");
}

void define_bench(OptionList& options) {
  add_benchmark(options);
  options.named("kernel").help = "A kernel's name, or all (default: the fastest of each back end)";
  options.named("backend").help = "auto runs all that are there";
}

void define_nothing(OptionList& /*options*/) {}

using enum Command::Input;

constexpr std::array<Command, 26> kCommands{{
    {"", "", entry_or_sample, define_window},
    {"info", "Say what a file holds", files, define_info},
    {"map", "Write the potential on a grid", entry, define_map, check_map_output},
    {"probe", "Give the potential and field at points, atoms or bonds, in every frame", entry, define_probe,
     check_share_output},
    {"surface", "Give the molecular surface's area, patches and potential by residue", entry, define_surface,
     check_surface_outputs},
    {"lines", "Trace field lines", entry, define_lines, check_table_outputs},
    {"histogram", "Count the map's values", entry, define_table, check_table_outputs},
    {"average", "Write the mean and standard deviation of a trajectory's maps", entry, define_average,
     check_average_outputs},
    {"compare", "Give the difference and similarity of two maps", entry, define_compare, check_comparison_output},
    {"ions", "Place counter-ions", entry, define_ions, check_structure_output},
    {"solvation", "Give the Poisson–Boltzmann solvation energy, and each residue's share", entry, define_solvation,
     check_table_outputs, pb_defaults},
    {"binding", "Give the electrostatic binding energy of two sides, their complementarity and contacts", entry,
     define_binding, check_table_outputs, pb_defaults},
    {"scan", "Give each variant's change in binding, solvation, charge, dipole and surface potential", entry,
     define_scan, check_table_outputs, pb_defaults},
    {"batch", "Give one table of many structures: charge, pI, dipole, solvation and surface potential", files,
     define_batch, nullptr, pb_defaults},
    {"pka", "Predict pKa values, titration curves and the isoelectric point", entry, define_pka, check_table_outputs,
     pb_defaults},
    {"apbs", "Run an input file of APBS", files, define_apbs},
    {"select", "List the atoms of a selection", entry, define_select},
    {"methods", "Write a methods text for a paper", entry, define_methods},
    {"prepare", "Add missing atoms, charges and radii", entry, define_prepare, check_structure_output},
    {"energy", "Evaluate energy and forces", entry, define_energy},
    {"md", "Run molecular dynamics", entry, define_md},
    {"render", "Draw the window's picture without a display", entry_or_sample, define_render, check_picture_output},
    {"bench", "Time the sum's kernels and methods, or the pb solver", entry_or_sample, define_bench, nullptr,
     benchmark_defaults},
    {"tune", "Find and remember the fastest launch settings", entry_or_sample, define_tune, check_results_output,
     benchmark_defaults},
    {"lab", "Run the lab's experiments, and save their results", entry_or_sample, define_lab, check_results_output,
     benchmark_defaults},
    {"doctor", "Check the GPU, the drivers and OpenGL, and say what to mend", none, define_nothing},
}};

}  // namespace

std::vector<Option> Command::options() const {
  OptionList list(defaults != nullptr ? defaults() : Request{});
  define(list);
  if (input == entry || input == entry_or_sample || define == define_batch) add_input(list);
  return list.all();
}

std::span<const Command> commands() { return kCommands; }

const Command& command(std::string_view name) {
  const auto* found = std::ranges::find(kCommands, name, &Command::name);
  if (found == kCommands.end()) throw UsageError("there is no command " + excerpt(name));
  return *found;
}

std::vector<Option> opening_options() {
  OptionList list({});
  add_input(list);
  add_device(list);
  return list.all();
}

}  // namespace molvolt
