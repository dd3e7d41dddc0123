// Every command and its flags.
#include "app/cli/commands.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>

#include "app/lab/catalogue.hpp"
#include "app/state/bounds.hpp"
#include "compute/engine/step_tuner.hpp"
#include "compute/io/fields.hpp"
#include "compute/io/formats.hpp"
#include "compute/model/errors.hpp"
#include "compute/model/limits.hpp"
#include "compute/prepare/states.hpp"
#include "compute/team/roster.hpp"

namespace molvolt::cli {
namespace {

// Left to itself, CLI11 lets NaN through a range, reads "0,5" as 5 and "010" as 8. So this checks the
// number and writes it again in a form with only one reading.
CLI::Validator within(double least, double most) {
  return {[=](std::string& text) {
            if (text.find(',') != std::string::npos)
              return fmt::format("{} has a comma; write a decimal point, and nothing between thousands", excerpt(text));
            const auto value = parse_number(text);
            if (!value || *value < least || *value > most)
              return fmt::format("{} is not a number from {:.10g} to {:.10g}", excerpt(text), least, most);
            const bool only_digits =
                text.find_first_not_of("0123456789") == std::string::npos;  // a seed may be too long for a double
            text = only_digits ? text.substr(std::min(text.find_first_not_of('0'), text.size() - 1))
                               : fmt::format("{}", *value);
            return std::string();
          },
          ""};
}

template <class Number>
CLI::Option* add_number(CLI::App& app, const char* flag, Number& value, double least, double most, const char* help) {
  return app.add_option(flag, value, help)->transform(within(least, most));
}

template <class Number>
CLI::Option* add_number(CLI::App& app, const char* flag, Number& value, const Bounds& bounds, const char* help) {
  return add_number(app, flag, value, bounds.least, bounds.most, help);
}

template <class Table>
std::vector<std::string> names_in(const Table& table) {
  std::vector<std::string> names;
  names.reserve(table.size());
  for (const auto& row : table) names.emplace_back(row.name);
  return names;
}

// For a table whose rows have a value and a name.
template <class Table, class Value>
CLI::Option* add_choice(CLI::App& app, const char* flag, const Table& table, Value& value, const char* help) {
  const std::vector<std::string> names = names_in(table);
  std::string current;
  for (const auto& row : table)
    if (row.value == value) current = row.name;
  const auto set = [&table, &value](const std::string& name) {
    for (const auto& row : table)
      if (name == row.name) value = row.value;
  };
  return app.add_option_function<std::string>(flag, set, help)
      ->transform(CLI::IsMember(names, CLI::ignore_case))
      ->default_str(current)
      ->option_text(fmt::format("{} [{}]", fmt::join(names, "|"), current));
}

void add_selection(CLI::App& app, const char* flag, std::string& text, const char* help) {
  app.add_option(flag, text, help)->type_name("SELECTION");
}

CLI::Option* repeatable(CLI::Option* option) { return option->allow_extra_args(false)->take_all(); }

// OpenGL can only sum on a grid.
template <bool with_gl = false>
void add_device_options(CLI::App& app, Options& options) {
  static constexpr std::array<Choice<std::optional<Backend>>, 4> kBackends{{{std::nullopt, "auto"},
                                                                            {Backend::cpu, name_of(Backend::cpu)},
                                                                            {Backend::cuda, name_of(Backend::cuda)},
                                                                            {Backend::gl, name_of(Backend::gl)}}};
  static constexpr std::span kOffered(kBackends.data(), with_gl ? 4 : 3);
  app.option_defaults()->group("DEVICE");
  add_choice(app, "--backend", kOffered, options.backend, "Where to compute; auto takes the GPU if there is one");
  add_number(app, "--threads", options.threads, 1, kMaxThreads, "CPU threads (default: all cores)");
}

void add_kernel_options(CLI::App& app, Options& options) {
  add_device_options<true>(app, options);
  app.add_option("--kernel", options.kernel,
                 "A rung of the ladder; bench --kernel all lists them (default: the fastest)");
  app.add_option("--kernel-file", options.kernel_file, "A CUDA kernel of your own, as a .cu file");
  add_number(app, "--block-size", options.launch.block_size, 1, 1e6, "Threads in a block; on the CPU, rows in a task");
  add_number(app, "--tile-atoms", options.launch.tile_atoms, 1, 1e6, "Atoms staged at a time");
  add_number(app, "--points-per-thread", options.launch.points_per_thread, 1, 1e6,
             "Grid points that a thread or SIMD lane keeps in registers");
}

CLI::Option* add_device_list(CLI::App& app, std::string& list, const char* help) {
  const auto check = [](const std::string& text) {
    try {
      parse_devices(text);
      return std::string();
    } catch (const UsageError& error) {
      return std::string(error.what());
    }
  };
  return app.add_option("--devices", list, help)->check(CLI::Validator(check, ""))->type_name("LIST");
}

// After the device's options.
void add_team_options(CLI::App& app, Options& options) {
  CLI::Option* devices =
      add_device_list(app, options.devices, "Share the work among these, as 0,1,cpu or all; one may be named twice");
  for (const char* flag :
       {"--backend", "--kernel", "--kernel-file", "--block-size", "--tile-atoms", "--points-per-thread"})
    if (CLI::Option* other = app.get_option_no_throw(flag)) devices->excludes(other);
  add_choice(app, "--partition", kPartitions, options.partition, "How slabs or frames are dealt out to them");
}

void add_workers_option(CLI::App& app, Options& options) {
  add_device_list(app, options.viewer.lab.switches.workers, "For the lab's Workers page, as 0,1,cpu");
}

void add_model_options(CLI::App& app, Options& options) {
  PotentialSettings& potential = options.settings.potential;
  app.option_defaults()->group("FIELD");
  add_choice(app, "--model", kModels, potential.model, "k q/r, k q/(4 r²), or k q exp(-κr)/(78.5 r)");
  add_number(app, "--dielectric", potential.dielectric, kDielectricBounds, "In place of the model's 1, 4 or 78.5");
  add_number(app, "--salt", potential.salt_molar, kSaltBounds, "Ionic strength in mol/L, for debye")
      ->capture_default_str();
  add_number(app, "--map-temperature", potential.temperature, kMapTemperatureBounds, "In K, for debye and for kT/e")
      ->capture_default_str();
  add_choice(app, "--units", kUnits, potential.unit, "Of the potential");
  add_choice(app, "--sum", kSummed, options.summed,
             "Of a periodic box (default: solute in pictures and after --solvate, else all)");
  add_selection(app, "--charges", options.settings.selections.charged, "The atoms whose charges count (default: all)");
}

void add_field_options(CLI::App& app, Options& options) {
  GridSettings& grid = options.settings.grid;
  add_model_options(app, options);
  add_choice(app, "--method", kMethods, options.settings.method.method, "How to sum; auto takes the faster");
  add_number(app, "--accuracy", options.settings.method.accuracy, kFinestAccuracy, kRoughestAccuracy,
             "The relative error that multilevel summation may have")
      ->capture_default_str();
  add_number(app, "--spacing", grid.spacing, kSpacingBounds, "Between grid points, in Å")->capture_default_str();
  CLI::Option* padding =
      add_number(app, "--padding", grid.padding, kPaddingBounds, "From the atoms to the grid's sides, in Å")
          ->capture_default_str();
  CLI::Option* shape = app.add_option_function<std::array<Index, 3>>(
      "--shape", [&grid](const std::array<Index, 3>& n) { grid.shape = {n[0], n[1], n[2]}; },
      "Points along x, y and z, in place of --padding");
  shape->transform(within(1, 1e9))->excludes(padding)->type_name("NX NY NZ");
  app.add_option_function<std::array<double, 3>>(
         "--origin", [&grid](const std::array<double, 3>& x) { grid.origin = {x[0], x[1], x[2]}; },
         "The first point, with --shape (default: centred on the molecule)")
      ->transform(within(-kMaxCoordinate, kMaxCoordinate))
      ->needs(shape)
      ->type_name("X Y Z");
  add_selection(app, "--grid-around", options.settings.selections.boxed,
                "The atoms that the grid is laid around (default: all)");
}

void add_map_unit_option(CLI::App& app, Options& options) {
  add_choice(app, "--map-units", kUnits, options.origin.map_unit,
             "Of a map that is read (default: what it says, else kT/e)");
}

void add_input_options(CLI::App& app, Options& options) {
  PreparationSettings& preparation = options.origin.preparation;
  app.option_defaults()->group("INPUT");
  app.add_option_function<Index>(
         "--frame",
         [&](Index number) {
           if (!options.scene) options.origin.only_frame = number - 1;
           if (options.scene) options.settings.film.frame = number - 1;
           options.settings.pose.reset();
           options.settings.pose_cell.reset();
           options.names_frame = true;
         },
         "The frame or model to use, counting from 1")
      ->transform(within(1, 1e15));
  add_map_unit_option(app, options);
  app.add_flag("--prepare", preparation.replace_charges, "Prepare even a file that has charges of its own");
  add_choice(app, "--keep", kKeeps, preparation.keep, "Protein, DNA and RNA; or ions and ligands too; or water too");
  repeatable(
      app.add_option("--ligand", preparation.ligands, "A MOL2 or PQR file with a ligand's charges; may be repeated"))
      ->type_name("FILE");
  const auto protonate = [&](const std::vector<std::string>& lists) {
    for (const std::string& list : lists)
      for (const std::string_view wish : split(list, ", ;"))
        preparation.protonations.push_back(parse_protonation(wish));
  };
  repeatable(app.add_option_function<std::vector<std::string>>("--protonation", protonate,
                                                               "As A:57=HIP,35=GLH or HIS=HID; may be repeated"))
      ->type_name("LIST");
  CLI::Option* solvate = app.add_flag_callback(
      "--solvate", [&] { options.origin.solvation = options.origin.solvation.value_or(Solvation{}); },
      "Add a periodic box of water, and ions that make it neutral");
  const auto water = [&]() -> Solvation& {
    return options.origin.solvation ? *options.origin.solvation : options.origin.solvation.emplace();
  };
  app.add_option_function<double>(
         "--water-padding", [water](double padding) { water().padding = padding; },
         "From the molecule to the box's sides, in Å (default: 10)")
      ->transform(within(kWaterPaddingBounds.least, kWaterPaddingBounds.most))
      ->needs(solvate);
  app.add_flag_callback(
         "--dodecahedron", [water] { water().shape = BoxShape::dodecahedron; },
         "A box that keeps the padding however the molecule turns")
      ->needs(solvate);
  // A name has no dot, so "--assembly 1abc.pdb" asks for the first.
  const auto assemble = [&](const std::string& word) {
    const bool is_file = word.find('.') != std::string::npos;
    if (is_file) options.origin.files.emplace_back(word);
    preparation.assembly = is_file ? "" : word;
  };
  app.add_option_function<std::string>("--assembly", assemble,
                                       "Build a biological assembly (default: the file's first)")
      ->expected(0, 1)
      ->type_name("[NAME]");
}

void add_solvent_option(CLI::App& app, Options& options) {
  app.option_defaults()->group("DYNAMICS");
  DynamicsSettings& dynamics = options.settings.dynamics;
  add_choice(app, "--solvent", kSolvents, options.solvent,
             "None, implicit water or a box (default: pme if there is a box, else obc2)");
  add_number(app, "--gb-salt", dynamics.gb_salt_molar, kSaltBounds, "Ionic strength in mol/L, for obc2")
      ->capture_default_str();
  add_number(app, "--cutoff", dynamics.cutoff, kCutoffBounds, "In Å, for pme")->capture_default_str();
  add_number(app, "--ewald-tolerance", dynamics.ewald_tolerance, kEwaldToleranceBounds,
             "About the forces' relative error, for pme")
      ->capture_default_str();
  for (const Tunable& tunable : step_tunables())
    add_number(app, fmt::format("--{}", tunable.flag).c_str(), dynamics.launch.*tunable.field, 1, 1e6,
               tunable.explanation);
}

void add_dynamics_options(CLI::App& app, Options& options) {
  DynamicsSettings& dynamics = options.settings.dynamics;
  add_solvent_option(app, options);
  add_number(app, "--minimize", options.settings.minimise_first, kMinimiseBounds,
             "Steps of minimisation first (default: 300 after preparation, else 0)");
  add_number(app, "--timestep", dynamics.timestep_fs, kTimestepBounds, "In fs")->capture_default_str();
  add_choice(app, "--thermostat", kThermostats, dynamics.thermostat, "Langevin dynamics, or constant energy");
  add_number(app, "--temperature", dynamics.temperature, kTemperatureBounds,
             "In K, of the thermostat and of the first velocities")
      ->capture_default_str();
  add_number(app, "--friction", dynamics.friction, kFrictionBounds, "In 1/ps")->capture_default_str();
  add_number(app, "--seed", dynamics.seed, kSeedBounds, "Of the first velocities and the thermostat's noise")
      ->capture_default_str();
  add_number(app, "--pressure", options.pressure_bar, kPressureBounds,
             "In bar; 0 keeps the volume (default: 1 after --solvate, else 0)");
  app.add_flag("--hmr", dynamics.heavy_hydrogens, "Make hydrogens three times as heavy, for --timestep 4");
  app.add_option_function<std::array<double, 3>>(
         "--field", [&dynamics](const std::array<double, 3>& e) { dynamics.field_mv_per_cm = {e[0], e[1], e[2]}; },
         "A uniform electric field, in MV/cm")
      ->transform(within(-1e4, 1e4))
      ->type_name("X Y Z");
}

void add_surface_options(CLI::App& app, Options& options) {
  SurfaceSettings& surface = options.settings.surface;
  app.option_defaults()->group("SURFACE");
  add_selection(app, "--draw", options.settings.selections.drawn,
                "The atoms that are drawn, and that the surface encloses (default: all)");
  add_number(app, "--offset", surface.offset, kOffsetBounds, "From the surface to where its potential is taken, in Å")
      ->capture_default_str();
  add_number(app, "--probe-radius", surface.probe_radius, kProbeRadiusBounds, "Of the solvent, in Å")
      ->capture_default_str();
  add_number(app, "--surface-spacing", surface.spacing, kSurfaceSpacingBounds, "Of the surface's grid, in Å")
      ->capture_default_str();
  add_number(app, "--range", options.colour_range, 1e-9, 1e9,
             "The potential that gets the full colour, in --units (default: 10 kT/e in distance)");
}

void add_line_option(CLI::App& app, Options& options) {
  add_number(app, "--lines", options.settings.line_count, 1, kMaxLines, "How many field lines")->capture_default_str();
}

void add_alignment_option(CLI::App& app, Options& options) {
  add_selection(app, "--align", options.settings.selections.aligned,
                "The atoms to superpose on, or none (default: the backbone)");
}

void add_comparison_options(CLI::App& app, Options& options) {
  ComparisonSettings& comparison = options.settings.comparison;
  app.option_defaults()->group("COMPARISON");
  const auto set_files = [&](const std::vector<std::filesystem::path>& paths) {
    options.origin.others = paths;
    if (paths.size() > 1 && std::ranges::any_of(paths, is_map))
      throw UsageError("--with takes a map or a structure, not both");
    comparison.with = std::ranges::all_of(paths, is_map) ? Compared::map : Compared::structure;
  };
  const auto add = [&](Compared kind, CLI::Option* option) {
    return option->each([&comparison, kind](const std::string&) { comparison.with = kind; });
  };
  const std::array kinds{
      repeatable(app.add_option_function<std::vector<std::filesystem::path>>(
                     "--with", set_files, "Another structure, or a map; repeat it for a topology's coordinates"))
          ->type_name("FILE"),
      add(Compared::mutation,
          app.add_option("--mutate", comparison.mutations, "A mutant, as E35Q or A:35=GLN,52=ASN")->type_name("LIST")),
      add(Compared::charges_off,
          app.add_option("--off", comparison.off, "The same molecule with no charge on these atoms")
              ->type_name("SELECTION")),
      add(Compared::model,
          add_choice(app, "--against-model", kModels, comparison.model, "The same charges in this model"))};
  for (CLI::Option* kind : kinds)
    for (CLI::Option* other : kinds)
      if (kind != other) kind->excludes(other);
  add_alignment_option(app, options);
}

void show_only(Look& look, const std::string& list) {
  for (const auto& row : kShown) look.*row.value = false;
  for (const std::string_view word : split(list, ", ")) {
    const auto* row =
        std::ranges::find(kShown, in_capitals(word), [](const auto& shown) { return in_capitals(shown.name); });
    if (row == kShown.end())
      throw UsageError(fmt::format("--show: {} is not one of {}", excerpt(word), fmt::join(names_in(kShown), ", ")));
    look.*row->value = true;
  }
}

void add_picture_options(CLI::App& app, Options& options) {
  Look& look = options.settings.look;
  options.draws = true;
  app.option_defaults()->group("PICTURE");
  app.add_flag("--show-solvent", options.settings.shows_solvent, "Draw a periodic box's water and salt too");
  app.add_option_function<std::array<int, 2>>(
         "--size",
         [&](const std::array<int, 2>& size) { options.figure.size = options.viewer.size = {size[0], size[1]}; },
         "In pixels (default: 1600 900)")
      ->transform(within(16, kMaxPictureSide))
      ->type_name("W H");
  add_number(app, "--level", options.level, 1e-9, 1e9,
             "Of the ± isosurfaces, in --units (default: 1 kT/e in debye, 2 in distance, more in vacuum)");
  app.add_option_function<std::string>(
         "--show", [&look](const std::string& list) { show_only(look, list); },
         fmt::format("Any of {} (default: the first three)", fmt::join(names_in(kShown), ",")))
      ->type_name("LIST");
  add_choice(app, "--style", kAtomStyles, look.atom_style, "Of the atoms");
  add_choice(app, "--colour,--color", kColourings, look.colouring, "Of the atoms and the cartoon");
  add_number(app, "--opacity", look.surface_opacity, 0, 1, "Of the molecular surface")->capture_default_str();
  add_choice(app, "--slice-axis", kSliceAxes, look.slice_axis, "What the slice cuts across");
  add_number(app, "--slice-offset", look.slice_offset, -1, 1, "From -1 to 1 across the grid");
  app.add_flag("--clip", look.clip, "Cut away what is in front of the slice's plane");
  add_line_option(app, options);
  add_choice(app, "--statistic", kStatistics, options.settings.statistic, "Over the frames");
  app.add_flag_callback(
      "--no-interop", [&] { options.viewer.allow_interop = false; }, "Copy from CUDA to OpenGL through host memory");
  add_surface_options(app, options);
  add_comparison_options(app, options);
  add_choice(app, "--view", kViews, options.settings.view, "Side by side, the other alone, or the difference");
}

void add_map_options(CLI::App& app, Options& options) {
  for (const auto add : {add_field_options, add_kernel_options}) add(app, options);
}

void define_window(CLI::App& app, Options& options) {
  app.add_flag("--play", options.settings.transport.playing, "Start dynamics, or a trajectory");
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
  for (const auto add : {add_map_options, add_team_options}) add(app, options);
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
  for (const auto add : {add_model_options, add_device_options<>, add_team_options}) add(app, options);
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
  for (const auto add : {add_alignment_option, add_map_options, add_team_options}) add(app, options);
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
  for (const auto add : {add_solvent_option, add_device_options<>}) add(app, options);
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
  for (const auto add : {add_dynamics_options, add_device_options<>}) add(app, options);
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
  app.add_flag("--play", options.settings.transport.playing, "Film dynamics")->needs(frames);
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
           if (!options.scene) options.origin.files.insert(options.origin.files.end(), paths.begin(), paths.end());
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
