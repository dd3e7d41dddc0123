// The operations that use the force field.
#include <fmt/format.h>

#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "engine/operations/job.hpp"
#include "engine/settings/defaults.hpp"

namespace molvolt {
namespace {

void settle_forces(Job& job) {
  job.keep_only_pose();
  const Structure& structure = job.structure();
  if (job.document.map()) throw InputError(job.document.map()->source, "a structure is needed here, not a map");
  if (structure.uncharged > 0)
    job.note(fmt::format("{}: the {} with no charges cannot be simulated, for want of a force field", structure.source,
                         counted(structure.uncharged, "atom")));
  if (structure.report && structure.report->restrained_metals > 0)
    job.note(fmt::format("{}: for want of parameters, restraints keep the distances and angles around {}",
                         structure.source, counted(structure.report->restrained_metals, "metal atom")));
  constexpr double kNotableMove = 0.05;  // Å
  if (const double move = farthest_misplacement(structure, structure.cell); move > kNotableMove)
    job.note(fmt::format("{}: extra points are moved by up to {:.2f} Å, to where Amber's rules put them",
                         structure.source, move));
  job.context();
  job.settle_dynamics();
  if (job.settings.motion.dynamics.solvent == Solvent::pme) job.note_fft();
}

template <class Element>
unsigned long checksum_of_all(const std::vector<Element>& elements) {
  return checksum_of({reinterpret_cast<const char*>(elements.data()), elements.size() * sizeof(Element)});
}

// Of the masses, every term's atoms and parameters, and the pins.
unsigned long checksum_of_force_field(const Topology& topology, std::span<const int> pinned) {
  std::vector<double> numbers = topology.masses;
  const auto add = [&](const auto& some) { numbers.insert(numbers.end(), std::begin(some), std::end(some)); };
  const auto add_term = [&](const auto& term, std::initializer_list<double> parameters) {
    add(term.atom);
    add(parameters);
  };
  for (const Bond& bond : topology.bonds) add_term(bond, {bond.stiffness, bond.length, bond.to_hydrogen ? 1.0 : 0});
  for (const Angle& angle : topology.angles) add_term(angle, {angle.stiffness, angle.radians});
  for (const Torsion& torsion : topology.torsions)
    add_term(torsion, {torsion.height, torsion.periodicity, torsion.phase});
  for (const Pair14& pair : topology.pairs14)
    add_term(pair, {pair.coulomb, pair.lennard_jones.a, pair.lennard_jones.b});
  for (const Cmap& cmap : topology.cmaps) add_term(cmap, {static_cast<double>(cmap.grid)});
  for (const CmapGrid& grid : topology.cmap_grids) add(grid.values);
  for (const LennardJones& pair : topology.lennard_jones) add(std::array{pair.a, pair.b});
  for (const std::vector<int>& excluded : topology.exclusions) add(excluded);
  for (const ExtraPoint& point : topology.extra_points)
    add(std::array{point.weight, point.place.x, point.place.y, point.place.z});
  add(topology.types);
  add(topology.born_radii);
  add(topology.born_screens);
  add(pinned);
  return checksum_of_all(
      std::vector<float>(numbers.begin(), numbers.end()));  // so another processor's rounding is no change
}

// A run that the first release began goes on with the atoms that it had, and with no pins, which that release ignored.
void follow_checkpoint(Job& job, const std::filesystem::path& path) {
  const Checkpoint saved = read_checkpoint_header(path);
  if (!saved.force_field) job.settings.motion.pinned.clear();
  if (!saved.keeps_first_rules || !job.structure().needs_later_rules || job.request.input.is_handed_over()) return;
  job.request.input.keeps_first_rules = true;
  job.document = reopened(job.document, job.request.input);
  job.note(fmt::format("an earlier molvolt began this run, so its input is read as it was then: {}",
                       counted(job.structure().charged(), "atom")));
}

// All that must be the same for a run to go on.
Json subject_of_run(const Job& job, const RunFiles& files) {
  const Structure& structure = job.structure();
  Json outputs = Json::array();
  for (const std::filesystem::path& path : files.outputs) outputs.push_back(path.filename().string());
  std::vector<double> charges;
  charges.reserve(structure.atoms.size());
  for (const Atom& atom : structure.atoms) charges.push_back(atom.charge);
  Json subject{{"number of atoms", structure.charged()},
               {"checksum of charges", checksum_of_all(charges)},
               {"checksum of first positions", checksum_of_all(structure.positions)}};
  subject.update(subject_of(job.settings.motion.dynamics));
  subject.update({{"--every", job.request.run.every}, {"-o", outputs}, {"--log", files.log.filename().string()}});
  return subject;
}

// A long run is a simulation that starts afresh or from its checkpoint, and keeps that checkpoint up to date.
class LongRun {
 public:
  LongRun(Job& job, const RunFiles& files)
      : job_(job),
        files_(files),
        simulation_(job.context().chosen(), job.structure(), job.settings.motion.dynamics),
        checkpoint_{subject_of_run(job, files), job.context().chosen().name(), simulation_.system().settings.launch} {
    const std::vector<int>& pinned = job.settings.motion.pinned;
    checkpoint_.keeps_first_rules = job.structure().keeps_first_rules;
    checkpoint_.force_field = checksum_of_force_field(simulation_.system().topology, pinned);
    simulation_.hold({pinned});
    if (!pinned.empty()) job.note(fmt::format("the scene pins {}", counted(std::ssize(pinned), "atom")));
    if (run_.resume) {
      resume();
    } else if (const Index steps = minimisation_steps(job.settings, job.structure()); steps > 0) {
      if (!job.settings.motion.minimise_first)
        job.note(fmt::format("minimising for {} steps first; --minimize sets another number", steps));
      simulation_.minimise(steps, job.progress("minimising"));
    }
    simulation_.observe();
  }

  Simulation& simulation() { return simulation_; }
  const Checkpoint& checkpoint() const { return checkpoint_; }

  // Goes in batches, which end at each frame that is recorded and are short enough for the progress bar.
  void go(RunOutput& output, const RunHooks& hooks) {
    const Progress progress = job_.stoppable_progress("dynamics");
    const Index every = RunOutput::records_frames(files_) ? run_.every : run_.steps;
    constexpr double kShareForSnapshots = 0.02;  // of the time; the last one is what a blow-up leaves
    Index batch = 50;
    Stopwatch unsaved;
    for (Index step = simulation_.observe().observation.step; step < run_.steps && !hooks.is_interrupted();) {
      const Index steps = std::min({batch, run_.steps - step, every - step % every});
      const double seconds = simulation_.advance(steps);
      step += steps;
      if (simulation_.can_afford_to_observe(kShareForSnapshots)) simulation_.observe();
      if (step % every == 0) output.record(simulation_.observe());
      if (unsaved.seconds() >= run_.checkpoint_seconds) {
        save(output);
        unsaved = {};
      }
      if (steps == batch && seconds < kProgressSeconds) batch *= 2;
      if (!progress(static_cast<double>(step) / static_cast<double>(run_.steps))) return;
    }
  }

  void save(RunOutput& output) {
    if (files_.checkpoint.empty()) return;
    checkpoint_.run = simulation_.observe();
    output.mark(checkpoint_);
    save_checkpoint(files_.checkpoint, checkpoint_);
  }

 private:
  void resume() {
    const Checkpoint saved = load_checkpoint(files_.checkpoint, checkpoint_.subject, simulation_.system());
    if (saved.force_field && saved.force_field != checkpoint_.force_field)
      throw InputError(files_.checkpoint.string(),
                       "this is of another run: its masses, its force field's parameters or its pins differ");
    if (saved.run.state.step > run_.steps)
      throw UsageError(
          fmt::format("--steps {}: the checkpoint is at step {} already", run_.steps, saved.run.state.step));
    if (saved.device != checkpoint_.device)
      job_.note(fmt::format("the run began on {}, so its rounding and its path will now differ", saved.device));
    DynamicsSettings settings = simulation_.system().settings;
    settings.launch = saved.launch;
    simulation_.adjust(settings);
    simulation_.restore(saved.run);
    checkpoint_ = {checkpoint_.subject, checkpoint_.device,      saved.launch,     {}, saved.frames,
                   saved.marks,         saved.keeps_first_rules, saved.force_field};
    job_.note(fmt::format("going on from step {}", saved.run.state.step));
  }

  Job& job_;
  const RunSettings& run_ = job_.request.run;
  const RunFiles& files_;
  Simulation simulation_;
  Checkpoint checkpoint_;
};

}  // namespace

EnergyResult Engine::energy(const Arguments& arguments) {
  Job job(*state_, arguments);
  settle_forces(job);
  job.note_unused({.computes_forces = true});
  const Structure& structure = job.structure();
  const DynamicsSettings& dynamics = job.settings.motion.dynamics;
  auto [energy, forces] = evaluate_forces(job.context().chosen(), structure, dynamics);

  EnergyResult result{
      {},
      {{"bond", energy.bond}, {"angle", energy.angle}, {"torsion", energy.torsion}, {"nonbonded", energy.nonbonded}},
      std::move(forces)};
  if (dynamics.solvent == Solvent::obc2) result.terms.emplace_back("gb", energy.gb);
  if (structure.topology && !structure.topology->cmaps.empty()) result.terms.emplace_back("cmap", energy.cmap);
  result.terms.emplace_back("total", energy.total());
  return job.finish(std::move(result));
}

RunResult Engine::run_dynamics(const RunFiles& files, const Arguments& arguments, const RunHooks& hooks) {
  Job job(*state_, arguments);
  const RunSettings& wanted = job.request.run;
  RunOutput::check(files, wanted, input_files(job.document));
  if (wanted.resume) follow_checkpoint(job, files.checkpoint);
  settle_forces(job);
  job.note_unused({.computes_forces = true,
                   .takes_steps = true,
                   .keeps_velocities = !job.structure().velocities.empty() && !job.request.frame,
                   .records_steps = RunOutput::records_frames(files)});
  LongRun run(job, files);
  Simulation& simulation = run.simulation();
  RunOutput output(files, wanted, job.structure(), simulation, run.checkpoint());
  if (const std::optional<Cell>& cell = simulation.system().cell; cell && !cell->is_rectangular() && output.has_dcd())
    job.note("the DCD file has its skewed box as NAMD writes one; in cpptraj, read it with \"trajin FILE ucell\"");
  if (!wanted.resume) output.record(simulation.observe());
  hooks.on_start();
  run.save(output);

  const Index first_step = simulation.observe().observation.step;
  const Stopwatch watch;
  try {
    run.go(output, hooks);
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
  if (last.observation.step < wanted.steps) {
    const std::string names = files.checkpoint.empty() ? output.finish_failed(last) : "";
    throw std::runtime_error(fmt::format(
        "stopped at step {}; {}{}", last.observation.step, names.empty() ? "" : "the run so far is in " + names + "; ",
        files.checkpoint.empty() ? "with --checkpoint, a run can be resumed" : "add --resume to go on"));
  }
  output.finish(last);
  const double microseconds = 1e6 * seconds / static_cast<double>(wanted.steps - first_step);
  const double ns_per_day = 86400 * job.settings.motion.dynamics.timestep_fs / microseconds;
  std::vector<Vec3d> positions = job.structure().positions;
  std::ranges::copy(output.positions_of(last), positions.begin());
  return job.finish(RunResult{{},
                              last.observation,
                              microseconds,
                              ns_per_day,
                              job.context().chosen().backend(),
                              std::move(positions),
                              last.state.cell});
}

}  // namespace molvolt
