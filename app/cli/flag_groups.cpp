#include "app/cli/flag_groups.hpp"

#include "app/cli/flag_kinds.hpp"
#include "compute/bench/step_tuner.hpp"
#include "compute/io/formats.hpp"
#include "compute/parallel/device_list.hpp"
#include "compute/prepare/states.hpp"
#include "engine/settings/bounds.hpp"

namespace molvolt::cli {
namespace {

// OpenGL can only sum on a grid.
template <bool with_gl>
void add_backend_options(CLI::App& app, Options& options) {
  static constexpr std::array<Choice<std::optional<Backend>>, 4> kBackends{{{std::nullopt, "auto"},
                                                                            {Backend::cpu, name_of(Backend::cpu)},
                                                                            {Backend::cuda, name_of(Backend::cuda)},
                                                                            {Backend::gl, name_of(Backend::gl)}}};
  static constexpr std::span kOffered(kBackends.data(), with_gl ? 4 : 3);
  app.option_defaults()->group("DEVICE");
  add_choice(app, "--backend", kOffered, options.backend, "Where to compute; auto takes the GPU if there is one");
  add_number(app, "--threads", options.threads, 1, kMaxThreads, "CPU threads (default: all cores)");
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

}  // namespace

void add_device_options(CLI::App& app, Options& options) { add_backend_options<false>(app, options); }

void add_kernel_options(CLI::App& app, Options& options) {
  add_backend_options<true>(app, options);
  app.add_option("--kernel", options.kernel,
                 "A rung of the ladder; bench --kernel all lists them (default: the fastest)");
  app.add_option("--kernel-file", options.kernel_file, "A CUDA kernel of your own, as a .cu file");
  add_number(app, "--block-size", options.launch.block_size, 1, 1e6, "Threads in a block; on the CPU, rows in a task");
  add_number(app, "--tile-atoms", options.launch.tile_atoms, 1, 1e6, "Atoms staged at a time");
  add_number(app, "--points-per-thread", options.launch.points_per_thread, 1, 1e6,
             "Grid points that a thread or SIMD lane keeps in registers");
}

void add_group_options(CLI::App& app, Options& options) {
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
  add_choice(app, "--model", models(), potential.model, "k q/r, k q/(4 r²), or k q exp(-κr)/(78.5 r)");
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
  add_choice(app, "--map-units", kUnits, options.input.map_unit,
             "Of a map that is read (default: what it says, else kT/e)");
}

void add_input_options(CLI::App& app, Options& options) {
  PreparationSettings& preparation = options.input.preparation;
  app.option_defaults()->group("INPUT");
  app.add_option_function<Index>(
         "--frame",
         [&](Index number) {
           if (!options.scene) options.input.only_frame = number - 1;
           if (options.scene) options.settings.playback.frame = number - 1;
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
      "--solvate", [&] { options.input.solvation = options.input.solvation.value_or(Solvation{}); },
      "Add a periodic box of water, and ions that make it neutral");
  const auto water = [&]() -> Solvation& {
    return options.input.solvation ? *options.input.solvation : options.input.solvation.emplace();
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
    if (is_file) options.input.files.emplace_back(word);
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
    options.input.others = paths;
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
          add_choice(app, "--against-model", models(), comparison.model, "The same charges in this model"))};
  for (CLI::Option* kind : kinds)
    for (CLI::Option* other : kinds)
      if (kind != other) kind->excludes(other);
  add_alignment_option(app, options);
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

}  // namespace molvolt::cli
