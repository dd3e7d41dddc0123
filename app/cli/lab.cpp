// The commands `tune` and `lab`.
#include <fmt/format.h>

#include "app/cli/common.hpp"
#include "app/cli/progress_bar.hpp"
#include "app/lab/catalogue.hpp"
#include "compute/core/errors.hpp"

namespace molvolt::cli {
namespace {

lab::Result conduct(const lab::Experiment& experiment, const Options& options, ComputeContext& context,
                    const BenchJob& job) {
  ProgressBar bar(experiment.name);
  lab::Result result;
  lab::conduct(experiment,
               {context,
                job.molecule,
                job.charges,
                {job.task.grid, job.task.potential, job.task.kernel},
                job.levels,
                {.exhaustive = options.exhaustive,
                 .dynamics = tuned_dynamics_of(options, *job.molecule, context),
                 .workers = options.viewer.lab.switches.workers},
                result,
                [&](double done) { bar.show(done); }},
               lab::describe_job(*job.molecule, job.task));
  return result;
}

}  // namespace

void run_tune(const Options& options) {
  if (!options.output.empty()) lab::require_results_name(options.output);
  if (options.settings.method.method == Method::multilevel)
    throw UsageError("--method multilevel has no launch settings to tune");
  ComputeContext context(options.backend, options.threads);
  tell_device(context, options);
  BenchJob job = make_bench_job(options, context);
  if (options.tunes_step && job.molecule->cell) tell_of_fft(context);
  const Stopwatch watch;
  const lab::Result result =
      conduct(*lab::find_experiment(options.tunes_step ? "tune-step" : "tune"), options, context, job);
  const double search_seconds = watch.seconds();
  if (result.trials.empty()) throw std::runtime_error(result.summary);
  const Trial& best = result.trials.front();
  job.task.kernel.launch = best.launch;
  if (!options.output.empty())
    lab::save_results(options.output, {.machine = lab::describe_machine(context), .by_experiment = {{"tune", result}}});
  tell("later runs will use this; it is kept in " +
       (options.tunes_step ? context.tuning.remember_step(dynamics_of(options, *job.molecule).solvent,
                                                          job.molecule->charged(), best.launch)
                           : context.tuning.remember(job.task, std::ssize(job.charges)))
           .string());

  if (options.json) {
    print_json({{"kernel", result.kernel},
                {"launch", best.launch},
                {"seconds", best.seconds},
                {"error", best.error},
                {"search_seconds", search_seconds},
                {"trials", result.trials.size()}});
  } else if (options.tunes_step) {
    fmt::print("{}\n", result.summary);
  } else {
    fmt::print("{}\n{} A map takes {:.4g} ms.\n", result.job, result.summary, 1e3 * best.seconds);
  }
}

void run_lab(const Options& options) {
  lab::require_results_name(options.output);
  ComputeContext context(options.backend, options.threads);
  tell_device(context, options);
  const BenchJob job = make_bench_job(options, context);
  if (job.molecule->cell) tell_of_fft(context);
  lab::Results results{lab::describe_machine(context)};
  Json summaries = Json::object();
  for (const lab::Experiment& experiment : lab::experiments()) {
    if (!options.experiments.empty() && std::ranges::count(options.experiments, experiment.name) == 0) continue;
    const lab::Result& result = results.by_experiment[experiment.name] = conduct(experiment, options, context, job);
    summaries[experiment.name] = result.summary;
    if (!options.json) fmt::print("{:<11}{}\n", experiment.name, result.summary);
  }
  lab::save_results(options.output, results);
  if (options.json) print_json({{"machine", results.machine}, {"summaries", summaries}});
}

}  // namespace molvolt::cli
