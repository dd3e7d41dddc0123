#include "app/cli/common.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "compute/bench/bench.hpp"
#include "compute/bench/step_tuner.hpp"
#include "compute/core/errors.hpp"
#include "compute/io/fields.hpp"
#include "compute/io/output_file.hpp"
#include "compute/topology/selection.hpp"

namespace molvolt::cli {

namespace {

void set_levels(Settings& settings, const Options& options, const Structure& structure) {
  const double scale = settings.potential.units_per_kcal();
  if (options.level) {
    set_level(settings, *options.level / scale);
  } else if (!options.scene || options.scene->settings.potential.model != settings.potential.model) {
    set_level(settings, default_level(settings, structure));
  }
  if (options.colour_range) settings.look.colour_range = static_cast<float>(*options.colour_range / scale);
  if (options.patch_level) settings.patch_level = static_cast<float>(*options.patch_level / scale);
}

void tell_unused(const Settings& settings, const Settings& before, const Document& document) {
  if (!document.map) return;
  const auto say = [&](const char* news) { tell(fmt::format("{}: {}", document.map->source, news)); };
  if (!settings.shows_file_map && settings.comparison.with != Compared::map)
    return say("this map is not used; the field is summed from the charges");
  if (settings.grid != before.grid || settings.selections.boxed != before.selections.boxed)
    say("this map's grid is used, not the one asked for");
  if (settings.shows_file_map &&
      (settings.potential.model != before.potential.model || settings.selections.charged != before.selections.charged))
    say("this map is used as it is; --model and --charges have no effect on it");
}

}  // namespace

void tell(const std::string& news) { fmt::print(stderr, "molvolt: {}\n", news); }

void tell_notes(const Structure& structure) {
  for (const std::string& note : notes_on(structure)) tell(note);
}

void tell_device(Devices& devices, const Options& options) {
  if (options.backend || !options.devices.empty()) return;
  tell(devices.has_gpu()
           ? fmt::format("computing with CUDA on the {}", devices.chosen().name())
           : fmt::format("{}; computing on the CPU ({})", devices.why_no_gpu(), devices.cpu().resources()));
}

void tell_of_fft(const Devices& devices) {
  if (const std::string warning = devices.fft_warning(); !warning.empty()) tell(warning);
}

void print_json(const Json& object) { fmt::print("{}\n", to_text(object)); }

Json to_json(const Grid& grid) {
  return {{"shape", {grid.shape.x, grid.shape.y, grid.shape.z}},
          {"origin", to_json(grid.origin)},
          {"spacing", to_json(grid.spacing)}};
}

Json to_json(const Vec3d& vector) { return {vector.x, vector.y, vector.z}; }

MethodSettings method_of(const Options& options) {
  MethodSettings settings = options.settings.method;
  if (options.kernel.empty() && options.kernel_file.empty() && options.launch == LaunchSettings{} &&
      options.backend != Backend::gl)
    return settings;
  if (settings.method == Method::multilevel)
    throw UsageError("a kernel, its launch settings and --backend gl are for --method direct, not multilevel");
  settings.method = Method::direct;
  return settings;
}

std::string describe(const SolveReport& used) {
  const char* unchecked = used.method == Method::multilevel ? ", unchecked: no point is 1 Å from every atom" : "";
  return fmt::format("the {} sum{}", name_of(used.method.value()),
                     used.error ? fmt::format(", with an error of {:.1e} on sample points", *used.error) : unchecked);
}

Json to_json(const SolveReport& used) {
  return {{"method", name_of(used.method.value())}, {"error", used.error ? Json(*used.error) : Json()}};
}

void tell_if_unmet(const MethodSettings& asked, const SolveReport& used) {
  if (asked.method == Method::multilevel && used.method == Method::direct)
    tell(fmt::format("multilevel summation cannot meet an accuracy of {:g} on this grid", asked.accuracy));
}

const KernelVariant& chosen_kernel(const Options& options, ComputeContext& context) {
  if (!context.tuning.problem().empty()) tell(context.tuning.problem() + "; no tuning is remembered");
  if (!options.kernel_file.empty()) {
    if (!context.has_gpu())
      throw std::runtime_error("your own kernel needs a CUDA device, and " + context.why_no_gpu());
    context.kernel_file->open(options.kernel_file);
  }
  const std::string name = options.kernel.empty() && !options.kernel_file.empty() ? user::kKernelName : options.kernel;
  if (name.empty() || (name == "all" && options.may_be_all))
    return context.fastest(options.backend.value_or(context.chosen().backend()));
  std::vector<const char*> names;
  for (const KernelVariant* kernel : context.ladder()) {
    if (options.backend.value_or(kernel->backend) != kernel->backend) continue;
    if (name == kernel->name) return *kernel;
    names.push_back(kernel->name);
  }
  throw UsageError(fmt::format("--kernel {}: the kernels here are {}", excerpt(name), fmt::join(names, ", ")));
}

SumTask with_kernel(SumTask task, const KernelVariant& kernel, const LaunchSettings& wishes, ComputeContext& context,
                    Index atoms) {
  task.kernel = configure(kernel, wishes, task.potential.law);
  for (const Tunable& tunable : context.cpu().fastest_kernel().tunables) {
    if (wishes.*tunable.field != 0 && task.kernel.launch.*tunable.field == 0)
      tell(fmt::format("the {} kernel has no use for --{}", kernel.name, tunable.flag));
  }
  if (wishes != LaunchSettings{}) return task;
  task.kernel = context.tuning.recall(task, atoms);
  if (task.kernel.launch != kernel.defaults)
    tell(fmt::format("the {} kernel uses its tuned settings: {}", kernel.name, describe(task.kernel)));
  return task;
}

DynamicsSettings dynamics_of(const Options& options, const Structure& structure) {
  DynamicsSettings dynamics = options.settings.dynamics;
  dynamics.solvent = options.solvent.value_or(options.scene ? dynamics.solvent : usual_solvent(structure));
  dynamics.pressure_bar =
      options.pressure_bar.value_or(options.scene || !options.input.solvation ? dynamics.pressure_bar : 1);
  if (options.pressure_bar > 0.0 && !dynamics.holds_pressure())
    throw UsageError("--pressure needs a periodic box and a thermostat");
  if (dynamics.gb_salt_molar > 0 && dynamics.solvent != Solvent::obc2 && !options.scene)
    throw UsageError("--gb-salt needs --solvent obc2");
  if (const DynamicsSettings usual;
      !options.scene && dynamics.solvent != Solvent::pme &&
      (dynamics.cutoff != usual.cutoff || dynamics.ewald_tolerance != usual.ewald_tolerance))
    throw UsageError("--cutoff and --ewald-tolerance are for a periodic box; without one, every pair counts");
  if (!is_step_launch(dynamics.launch))
    throw UsageError("--step-block-size takes 32, 64, 128 or 256, and --step-tile-atoms 2, 4, 8, 16 or 32");
  return dynamics;
}

DynamicsSettings tuned_dynamics_of(const Options& options, const Structure& structure, const ComputeContext& context) {
  DynamicsSettings dynamics = dynamics_of(options, structure);
  if (dynamics.launch == LaunchSettings{})
    dynamics.launch = context.tuning.recall_step(dynamics.solvent, structure.charged());
  return dynamics;
}

Summed summed_of(const Options& options, const Structure& structure) {
  const bool of_solute = structure.cell && (options.draws || options.input.solvation);
  return options.summed.value_or(options.scene ? options.settings.summed : of_solute ? Summed::solute : Summed::all);
}

bool shows_file_map(const Options& options, const Document& document) {
  const Settings& settings = options.settings;
  if (settings.statistic != Statistic::none || settings.comparison.with != Compared::none) return false;
  return options.scene ? settings.shows_file_map : document.map != nullptr;
}

Setup set_up(const Options& options, ComputeContext& context, const Document& document) {
  Settings settings = options.settings;
  settings.method = method_of(options);
  settings.shows_file_map = shows_file_map(options, document);
  settings.dynamics = tuned_dynamics_of(options, *document.molecule, context);
  settings.summed = summed_of(options, *document.molecule);
  if (settings.summed == Summed::box || (settings.controls.playing && settings.dynamics.solvent == Solvent::pme))
    tell_of_fft(context);
  if (settings.summed == Summed::solute && !options.summed && document.molecule->solvent > 0)
    tell("water and salt are left out of the field; --sum all or --sum box counts them");
  if (settings.statistic != Statistic::none && settings.comparison.with != Compared::none)
    throw UsageError("a statistic cannot be part of a comparison");

  require_frame(*document.molecule, settings.playback.frame);
  set_levels(settings, options, *document.molecule);
  Selected selected = select_all(settings, document);
  if (!options.scene && (settings.comparison.with != Compared::none || settings.view != View::both))
    require_counterpart(selected);
  tell_unused(settings, options.scene ? options.scene->settings : Settings{}, document);

  const SumTask task = plan_field(settings, document, selected, any_grid()).model_sum().value();
  const KernelVariant& kernel = chosen_kernel(options, context);
  settings.kernel = with_kernel(task, kernel, options.launch, context, std::ssize(document.molecule->atoms)).kernel;
  if (options.scene && options.kernel.empty() && options.kernel_file.empty() && options.launch == LaunchSettings{} &&
      settings.potential == options.scene->settings.potential)
    settings.kernel = kernel_of(*options.scene, context.ladder(), kernel.backend).value_or(settings.kernel);
  return {std::move(settings), std::move(selected)};
}

void require_counterpart(const Selected& selected) {
  if (!selected.other)
    throw UsageError("there is nothing to compare with; give --with, --mutate, --off or --against-model");
}

bool is_same_file(const std::filesystem::path& first, const std::filesystem::path& second) {
  std::error_code ignored;
  const auto plain = [&](const std::filesystem::path& path) {
    return weakly_canonical(absolute(path, ignored), ignored);
  };
  return equivalent(first, second, ignored) ||
         (!first.empty() && !plain(first).empty() && plain(first) == plain(second));
}

void require_distinct(const std::filesystem::path& first, const std::filesystem::path& second) {
  if (is_same_file(first, second)) throw UsageError(first.string() + " is named for two outputs");
}

BenchJob make_bench_job(const Options& options, ComputeContext& context) {
  const GridBudget budget = context.grid_budget(2 * sizeof(float), sizeof(float));
  const KernelVariant& kernel = chosen_kernel(options, context);
  Settings settings = options.settings;
  BenchJob job;
  if (options.random_atoms == 0) {
    const Document document = open_one_frame(options);
    settings.summed = summed_of(options, *document.molecule);
    const Selected selected = select_all(settings, document);
    job = {document.molecule, centred_charges(with_charges_of(*document.molecule, selected.charged)),
           plan_field(settings, document, selected, budget).model_sum().value()};
  } else {
    settings.grid.shape = settings.grid.shape.value_or(Vec3<Index>{128, 128, 128});
    settings.grid.origin.reset();
    job.task = {plan_grid(settings.grid, {}, budget), pair_potential_for(settings.potential).value()};
    job.charges = random_charges(options.random_atoms, job.task.grid);
    Structure cloud{.source = "random charges", .atoms = std::vector<Atom>(job.charges.size())};
    for (const PointCharge& charge : job.charges) cloud.positions.push_back(charge.position().as<double>());
    job.molecule = std::make_shared<const Structure>(std::move(cloud));
  }
  job.task.method = method_of(options);
  job.task = with_kernel(job.task, kernel, options.launch, context, std::ssize(job.charges));
  set_level(settings, default_level(settings, *job.molecule));
  job.levels = settings.levels;
  return job;
}

Document open_all_frames(const Options& options) {
  Document document = open_document(options.input);
  if (options.scene) require_fit(*options.scene, document);
  tell_notes(*document.molecule);
  const Selections& texts = options.settings.selections;
  if (document.molecule->frame_count > 1 &&
      looks_at_positions(texts.drawn + texts.charged + texts.boxed + options.settings.comparison.off))
    tell("\"within\" selects by the first frame's positions; those atoms stay selected in every frame");
  if (document.other) tell_notes(*document.other);
  return document;
}

Document open_one_frame(const Options& options) {
  Document document = open_all_frames(options);
  if (options.scene) {
    require_frame(*document.molecule, options.settings.playback.frame);
    document.molecule = std::make_shared<const Structure>(as_shown(*document.molecule, options.settings));
  }
  if (const Structure& structure = *document.molecule; structure.frame_count > 1)
    tell(fmt::format("{}: using the first of {} frames; --frame picks another", structure.source,
                     structure.frame_count));
  return document;
}

Molecule open_for_forces(const Options& options) {
  const Document document = open_one_frame(options);
  if (document.map) throw InputError(document.map->source, "a structure is needed here, not a map");
  if (const Structure& structure = *document.molecule; structure.uncharged > 0)
    tell(fmt::format("{}: the {} with no charges cannot be simulated, for want of a force field", structure.source,
                     counted(structure.uncharged, "atom")));
  return document.molecule;
}

}  // namespace molvolt::cli
