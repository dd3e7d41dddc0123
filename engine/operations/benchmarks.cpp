// The operations that time and tune the kernels.
#include <fmt/format.h>

#include "compute/bench/catalogue.hpp"
#include "compute/bench/solver_bench.hpp"
#include "compute/core/errors.hpp"
#include "compute/field/accuracy.hpp"
#include "engine/operations/job.hpp"
#include "engine/settings/defaults.hpp"

namespace molvolt {
namespace {

// This is the sum that is timed: of the job's molecule, or of random atoms.
struct TimedSum {
  std::vector<PointCharge> charges;
  SumTask task;
  FieldTask field;  // for the experiments that are not of a sum
};

TimedSum timed_sum_of(Job& job) {
  Settings& settings = job.settings;
  FieldSettings& field = settings.field;
  const GridBudget budget = job.context().grid_budget(2 * sizeof(float), sizeof(float));
  const std::optional<PairPotential> potential = pair_potential_for(field.potential);
  if (!potential)
    throw UsageError(fmt::format("the {} model is no sum over pairs, so it has no kernels to time",
                                 info(field.potential.model).name));
  job.settle_source(false);
  field.shows_file_map = false;
  const KernelVariant& kernel = job.named_kernel();

  TimedSum sum{.task = {.potential = *potential, .method = field.method}};
  if (job.request.bench.random_atoms == 0) {
    job.keep_only_pose();
    const Selected selected = select_all(settings, job.document);
    sum.charges = centred_charges(with_charges_of(job.structure(), selected.charged));
    sum.task.grid = plan_field(settings, job.document, selected, budget).grid;
  } else {
    field.grid.shape = field.grid.shape.value_or(Vec3<Index>{128, 128, 128});
    field.grid.origin.reset();
    sum.task.grid = plan_grid(field.grid, {}, budget);
    sum.charges = random_charges(job.request.bench.random_atoms, sum.task.grid);
    Structure cloud{.source = "random charges", .atoms = std::vector<Atom>(sum.charges.size())};
    for (const PointCharge& charge : sum.charges) cloud.positions.push_back(charge.position().as<double>());
    job.document = {{entry_of(std::move(cloud))}};
  }
  sum.task.kernel = job.launch_for(kernel, sum.task, job.request.compute.launch, std::ssize(sum.charges));
  sum.field = {sum.task.grid, field.potential};
  return sum;
}

Workload work_of(const SumTask& task) {
  return {.kernel = task.kernel.variant, .computes_field = true, .lays_grid = true, .fills_grid = true};
}

// Launch settings are for the chosen kernel's back end: a GPU's block size means nothing to a CPU.
std::vector<SumTask> tasks_to_time(Job& job, const TimedSum& sum, bool all) {
  const ComputeSettings& compute = job.request.compute;
  const KernelVariant& chosen = *sum.task.kernel.variant;
  const KernelVariant& on_cpu = job.context().fastest(Backend::cpu);
  const bool with_cpu = compute.kernel.empty() && !compute.backend && &chosen != &on_cpu;
  std::vector<SumTask> tasks;
  if (!all) tasks.push_back(sum.task);
  for (const KernelVariant* kernel : job.context().ladder()) {
    if (all ? compute.backend.value_or(kernel->backend) != kernel->backend : !with_cpu || kernel != &on_cpu) continue;
    if (const auto obstacle = with_defaults(*kernel).obstacle(sum.task.potential.law)) {
      if (kernel->name != std::string_view(user::kKernelName))
        job.note(fmt::format("the {} kernel cannot run: {}", kernel->name, *obstacle));
      continue;
    }
    SumTask& task = tasks.emplace_back(sum.task);
    if (kernel == &chosen) continue;
    const LaunchSettings wishes = kernel->backend == chosen.backend ? compute.launch : LaunchSettings{};
    task.kernel = job.launch_for(*kernel, task, wishes, std::ssize(sum.charges));
  }
  return tasks;
}

BenchReport::Row time_task(Job& job, const TimedSum& sum, SumTask task) {
  ComputeContext& devices = job.context();
  const KernelVariant& kernel = *task.kernel.variant;
  BenchReport::Row row{kernel.backend,
                       devices.name_of_device(kernel),
                       kernel.name,
                       task.kernel.launch,
                       describe(task.kernel),
                       bench(devices.home_of(kernel), sum.charges, task, devices.cpu(), job.progress(kernel.name))};
  if (row.measured.method == Method::multilevel) {
    row.kernel = name_of(Method::multilevel);
    row.launch = {};
    task.method = {};
    StandaloneSum direct(devices.home_of(kernel), sum.charges);
    row.direct = time_part(direct, task, BenchLimits{}.part_seconds);
  } else if (is_wrong(row.measured.error)) {
    throw KernelFault(fmt::format("the {} kernel has no time, since {}", kernel.name,
                                  describe_wrong(row.measured.error.value_or(0))));
  }
  return row;
}

// The job of a model with a boundary. Its sum is only there for its charges and its grid.
TimedSum timed_solve_of(Job& job) {
  if (job.request.bench.random_atoms > 0)
    throw UsageError("random atoms have no surface, so the pb model needs a file");
  job.settings.picture.look.slice = false;
  job.settle_source(false);
  job.settings.field.shows_file_map = false;
  job.keep_only_pose();
  job.selected = select_all(job.settings, job.document);
  const FieldTask task = job.field_task(job.context().grid_budget(3 * sizeof(float), 2 * sizeof(float)));
  job.note_unused({.computes_field = true, .lays_grid = true, .fills_grid = true});
  return {centred_charges(with_charges_of(job.structure(), job.selected.charged)), {task.grid, {}, task.kernel}, task};
}

BenchReport bench_solver(Job& job, const std::function<void(const BenchReport&)>& listener) {
  const TimedSum sum = timed_solve_of(job);
  ComputeContext& devices = job.context();
  std::vector<Device*> timed{&devices.chosen()};
  if (devices.has_gpu() && !job.request.compute.backend) timed.push_back(&devices.cpu());
  BenchReport report{{}, std::ssize(sum.charges), sum.task.grid.shape, sum.field.potential, devices.chosen().name()};
  for (const Device* device : timed) report.devices.emplace(device->backend(), device->name());
  if (listener) listener(report);
  for (Device* device : timed) {
    Field field(*device, job.structure(), sum.charges);
    const SolveReport solved = bench_solve(field, sum.field, job.progress("solving"));
    const PbLaunch& launch = sum.field.pb_launch;
    job.note_solve(solved);
    report.rows.push_back({.backend = device->backend(),
                           .device = device->name(),
                           .kernel = "multigrid",
                           .measured = {Method::automatic, {solved.seconds, 1}, NAN, solved.error},
                           .solved = solved,
                           .pb_launch = launch});
    if (listener) listener(report);
  }
  return report;
}

lab::Result conduct(const lab::Experiment& experiment, Job& job, const TimedSum& sum) {
  Settings settings = job.settings;
  set_level(settings, default_level(settings, job.structure()));
  const BenchSettings& wanted = job.request.bench;
  const Progress progress = job.progress(experiment.name);
  lab::Result result;
  lab::conduct(experiment,
               {job.context(),
                job.document.molecule(),
                sum.charges,
                {sum.task.grid, sum.task.potential, sum.task.kernel},
                settings.picture.levels,
                {.exhaustive = wanted.exhaustive, .dynamics = settings.motion.dynamics, .workers = wanted.lab_devices},
                result,
                [&](double done) { progress(done); },
                job.context().graphics.time_update,
                sum.field},
               lab::describe_job(job.structure(), sum.task));
  return result;
}

}  // namespace

Request benchmark_defaults() {
  return {.settings = {.field = {.potential = {.model = Model::vacuum}, .method = {Method::direct}}}};
}

BenchReport Engine::bench(const Arguments& arguments, const std::function<void(const BenchReport&)>& listener) {
  Job job(*state_, arguments, benchmark_defaults());
  if (job.settings.field.potential.has_boundary()) return job.finish(bench_solver(job, listener));
  if (!job.is_given("method")) job.settings.field.method.method = Method::direct;  // even for a scene
  std::string& named = job.request.compute.kernel;
  const bool all = named == "all";
  if (all) named = job.context().fastest(job.request.compute.backend.value_or(job.context().chosen().backend())).name;
  const TimedSum sum = timed_sum_of(job);
  const std::vector<SumTask> tasks = tasks_to_time(job, sum, all);

  ComputeContext& devices = job.context();
  BenchReport report{{},
                     std::ssize(sum.charges),
                     sum.task.grid.shape,
                     job.settings.field.potential,
                     devices.name_of_device(*sum.task.kernel.variant),
                     {},
                     devices.chosen().measure_ceiling(),
                     devices.chosen().name()};
  for (const SumTask& task : tasks) {
    const KernelVariant& kernel = *task.kernel.variant;
    report.devices.emplace(kernel.backend, devices.name_of_device(kernel));
    if (kernel.backend == sum.task.kernel.variant->backend) job.note_unused(work_of(task));
  }
  if (listener) listener(report);
  for (const SumTask& task : tasks) {
    report.rows.push_back(time_task(job, sum, task));
    if (listener) listener(report);
  }
  return job.finish(std::move(report));
}

TuneResult Engine::tune(const Arguments& arguments) {
  Job job(*state_, arguments, benchmark_defaults());
  if (job.settings.field.method.method == Method::multilevel)
    throw UsageError("--method multilevel has no launch settings to tune");
  const bool of_step = job.request.bench.tunes_step;
  TimedSum sum = timed_sum_of(job);
  job.settle_dynamics();
  if (of_step && job.structure().cell) job.note_fft();
  job.note_unused(of_step ? Workload{.computes_forces = true} : work_of(sum.task));

  const Stopwatch watch;
  TuneResult result{{},
                    conduct(*lab::find_experiment(of_step ? "tune-step" : "tune"), job, sum),
                    lab::describe_machine(job.context()),
                    watch.seconds(),
                    of_step};
  if (result.search.trials.empty()) throw std::runtime_error(result.search.summary);
  const LaunchSettings& best = sum.task.kernel.launch = result.search.trials.front().launch;
  TuningStore& tuning = job.context().tuning;
  const std::filesystem::path kept =
      of_step ? tuning.remember_step(job.settings.motion.dynamics.solvent, job.structure().charged(), best)
              : tuning.remember(sum.task, std::ssize(sum.charges));
  job.note("later runs will use this; it is kept in " + kept.string());
  return job.finish(std::move(result));
}

LabResult Engine::run_lab(const std::vector<std::string>& experiments, const Arguments& arguments,
                          const std::function<void(const char* name, const lab::Result&)>& listener) {
  for (const std::string& name : experiments)
    if (lab::find_experiment(name) == nullptr) throw UsageError("there is no experiment " + excerpt(name));
  Job job(*state_, arguments, benchmark_defaults());
  const std::vector<std::string> solver_alone{lab::kSolverExperiment};
  const bool is_pb =
      job.settings.field.potential.has_boundary() && (experiments.empty() || experiments == solver_alone);
  const std::vector<std::string>& wanted = is_pb ? solver_alone : experiments;
  const TimedSum sum = is_pb ? timed_solve_of(job) : timed_sum_of(job);
  if (!is_pb) {
    job.settle_dynamics();
    if (job.structure().cell) job.note_fft();
    Workload work = work_of(sum.task);
    work.computes_forces = job.structure().topology.has_value();
    job.note_unused(work);
  }

  LabResult result{{}, {lab::describe_machine(job.context())}};
  for (const lab::Experiment& experiment : lab::experiments()) {
    if (!wanted.empty() && std::ranges::count(wanted, experiment.name) == 0) continue;
    const lab::Result& found = result.results.by_experiment[experiment.name] = conduct(experiment, job, sum);
    if (listener) listener(experiment.name, found);
  }
  return job.finish(std::move(result));
}

}  // namespace molvolt
