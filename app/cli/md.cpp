#include <fmt/format.h>

#include <algorithm>
#include <csignal>

#include "app/cli/common.hpp"
#include "app/cli/md_output.hpp"
#include "app/cli/progress_bar.hpp"
#include "engine/stored/checkpoint.hpp"

namespace molvolt::cli {
namespace {

volatile std::sig_atomic_t interrupted = 0;

template <class Element>
unsigned long checksum_of_all(const std::vector<Element>& elements) {
  return checksum_of({reinterpret_cast<const char*>(elements.data()), elements.size() * sizeof(Element)});
}

// All that must be the same for a run to go on.
Json subject_of(const Options& options, const Structure& structure, const DynamicsSettings& settings) {
  Json outputs = Json::array();
  for (const std::filesystem::path& path : options.run_outputs) outputs.push_back(path.filename().string());
  std::vector<double> charges;
  charges.reserve(structure.atoms.size());
  for (const Atom& atom : structure.atoms) charges.push_back(atom.charge);
  return {{"number of atoms", structure.charged()},
          {"checksum of charges", checksum_of_all(charges)},
          {"checksum of first positions", checksum_of_all(structure.positions)},
          {"--solvent", kSolvents[static_cast<int>(settings.solvent)].name},
          {"--thermostat", kThermostats[static_cast<int>(settings.thermostat)].name},
          {"--timestep", settings.timestep_fs},
          {"--temperature", settings.temperature},
          {"--friction", settings.friction},
          {"--seed", settings.seed},
          {"--gb-salt", settings.gb_salt_molar},
          {"--cutoff", settings.cutoff},
          {"--ewald-tolerance", settings.ewald_tolerance},
          {"--pressure", settings.pressure_bar},
          {"--hmr", settings.heavy_hydrogens},
          {"--field", to_json(settings.field_mv_per_cm)},
          {"--every", options.every},
          {"-o", outputs},
          {"--log", options.log.filename().string()}};
}

class Run {
 public:
  Run(const Options& options, const Structure& structure, ComputeContext& context)
      : options_(options),
        simulation_(context.chosen(), structure, tuned_dynamics_of(options, structure, context)),
        checkpoint_{subject_of(options, structure, dynamics_of(options, structure)), context.chosen().name(),
                    simulation_.system().settings.launch} {
    if (simulation_.system().settings.solvent == Solvent::pme) tell_of_fft(context);
    if (options.resume) {
      resume();
    } else if (const Index steps = minimisation_steps(options.settings, structure); steps > 0) {
      if (!options.settings.minimise_first)
        tell(fmt::format("minimising for {} steps first; --minimize sets another number", steps));
      simulation_.minimise(steps, ProgressBar("minimising").callback());
    }
    simulation_.observe();
  }

  Simulation& simulation() { return simulation_; }
  const Checkpoint& checkpoint() const { return checkpoint_; }

  // Goes in batches, which end at each frame that is recorded and are short enough for the progress bar.
  void go(RunOutput& output) {
    ProgressBar bar("dynamics");
    const Index every = output.wants_frames() ? options_.every : options_.steps;
    Index batch = 50;
    Stopwatch unsaved;
    for (Index step = simulation_.observe().observation.step; step < options_.steps && interrupted == 0;) {
      const Index steps = std::min({batch, options_.steps - step, every - step % every});
      const double seconds = simulation_.advance(steps);
      step += steps;
      const Snapshot& now = simulation_.observe();
      if (step % every == 0) output.record(now);
      if (unsaved.seconds() >= options_.checkpoint_seconds) {
        save(output);
        unsaved = {};
      }
      if (steps == batch && seconds < kProgressSeconds) batch *= 2;
      bar.show(static_cast<double>(step) / static_cast<double>(options_.steps));
    }
  }

  void save(RunOutput& output) {
    if (options_.checkpoint.empty()) return;
    checkpoint_.run = simulation_.observe();
    output.mark(checkpoint_);
    save_checkpoint(options_.checkpoint, checkpoint_);
  }

 private:
  void resume() {
    const Checkpoint saved = load_checkpoint(options_.checkpoint, checkpoint_.subject, simulation_.system());
    if (saved.run.state.step > options_.steps)
      throw UsageError(
          fmt::format("--steps {}: the checkpoint is at step {} already", options_.steps, saved.run.state.step));
    if (saved.device != checkpoint_.device)
      tell(fmt::format("the run began on {}, so its rounding and its path will now differ", saved.device));
    DynamicsSettings settings = simulation_.system().settings;
    settings.launch = saved.launch;
    simulation_.adjust(settings);
    simulation_.restore(saved.run);
    checkpoint_ = {checkpoint_.subject, checkpoint_.device, saved.launch, {}, saved.frames, saved.marks};
    tell(fmt::format("going on from step {}", saved.run.state.step));
  }

  const Options& options_;
  Simulation simulation_;
  Checkpoint checkpoint_;
};

void report_run(const Options& options, const Observation& end, double microseconds, Backend backend) {
  const double ns_per_day = 86400 * options.settings.dynamics.timestep_fs / microseconds;
  if (options.json) {
    Json json{{"microseconds_per_step", microseconds},  // null with no steps
              {"ns_per_day", ns_per_day},
              {"steps", end.step},
              {"potential", end.potential},
              {"temperature", end.temperature},
              {"backend", name_of(backend)}};
    if (end.density > 0) json["density"] = end.density;
    return print_json(json);
  }
  fmt::print("{} steps, {:g} ps; potential energy {:.2f} kcal/mol, temperature {:.1f} K{}\n", end.step, end.time,
             end.potential, end.temperature, end.density > 0 ? fmt::format(", density {:.4f} g/cm³", end.density) : "");
  if (std::isfinite(microseconds)) fmt::print("{:.1f} µs a step, {:.1f} ns a day\n", microseconds, ns_per_day);
}

}  // namespace

void run_md(const Options& options) {
  RunOutput::check(options);
  const Molecule molecule = open_for_forces(options);
  ComputeContext context(options.backend, options.threads);
  tell_device(context, options);
  Run run(options, *molecule, context);
  Simulation& simulation = run.simulation();
  RunOutput output(options, *molecule, simulation, run.checkpoint());
  if (!options.resume) output.record(simulation.observe());
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { interrupted = 1; });
  run.save(output);

  const Index first_step = simulation.observe().observation.step;
  const Stopwatch watch;
  try {
    run.go(output);
  } catch (const BlowUp& error) {
    const Snapshot& good = simulation.observe();
    const std::string names = output.finish_failed(good);
    if (names.empty()) throw;
    throw BlowUp(fmt::format("{}. The run up to its last good frame, step {}, is in {}", error.what(),
                             good.observation.step, names));
  }
  const double seconds = watch.seconds();
  run.save(output);
  const Snapshot& last = simulation.observe();
  if (last.observation.step < options.steps) {
    const std::string names = options.checkpoint.empty() ? output.finish_failed(last) : "";
    throw std::runtime_error(fmt::format(
        "stopped at step {}; {}{}", last.observation.step, names.empty() ? "" : "the run so far is in " + names + "; ",
        options.checkpoint.empty() ? "with --checkpoint, a run can be resumed" : "add --resume to go on"));
  }
  output.finish(last);
  report_run(options, last.observation, 1e6 * seconds / static_cast<double>(options.steps - first_step),
             context.chosen().backend());
}

}  // namespace molvolt::cli
