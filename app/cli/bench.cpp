#include "compute/bench/bench.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/cli/common.hpp"
#include "app/cli/progress_bar.hpp"
#include "compute/core/errors.hpp"
#include "compute/field/accuracy.hpp"

namespace molvolt::cli {
namespace {

// Launch flags are for the chosen kernel's back end: a GPU's block size means nothing to a CPU.
std::vector<SumTask> choose_tasks(const Options& options, ComputeContext& context, const BenchJob& job) {
  const KernelVariant& chosen = *job.task.kernel.variant;
  const bool all = options.kernel == "all";
  const bool with_cpu = options.kernel.empty() && !options.backend && &chosen != &context.fastest(Backend::cpu);
  std::vector<SumTask> tasks;
  if (!all) tasks.push_back(job.task);
  for (const KernelVariant* kernel : context.ladder()) {
    if (all ? options.backend.value_or(kernel->backend) != kernel->backend
            : !with_cpu || kernel != &context.fastest(Backend::cpu))
      continue;
    if (const auto obstacle = with_defaults(*kernel).obstacle(job.task.potential.law)) {
      if (kernel->name != std::string_view(user::kKernelName))
        tell(fmt::format("the {} kernel cannot run: {}", kernel->name, *obstacle));
      continue;
    }
    tasks.push_back(kernel == &chosen
                        ? job.task
                        : with_kernel(job.task, *kernel,
                                      kernel->backend == chosen.backend ? options.launch : LaunchSettings{}, context,
                                      std::ssize(job.charges)));
  }
  return tasks;
}

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

const char* name_of_kernel(const KernelChoice& kernel, const BenchResult& result) {
  return result.method == Method::direct ? kernel.variant->name : name_of(result.method);
}

Json result_json(ComputeContext& context, const KernelChoice& kernel, const BenchResult& result) {
  return {{"backend", name_of(kernel.variant->backend)},
          {"device", context.name_of_device(*kernel.variant)},
          {"method", name_of(result.method)},
          {"kernel", name_of_kernel(kernel, result)},
          {"launch", result.method == Method::direct ? kernel.launch : LaunchSettings{}},
          {"seconds", result.timing.seconds},
          {"estimated", result.timing.share < 1},
          {"evaluations_per_second", result.evaluations_per_second},
          {"error", or_null(result.error)}};
}

// Adds it to a multilevel result, and returns it in words.
std::string time_direct_sum(ComputeContext& context, const BenchJob& job, SumTask task, Json& result) {
  task.method = {};
  StandaloneSum sum(context.home_of(*task.kernel.variant), job.charges);
  const SumTiming direct = time_part(sum, task, BenchLimits{}.part_seconds);
  result["direct_seconds"] = direct.seconds;
  result["direct_estimated"] = direct.share < 1;
  return fmt::format("{:.4g} × the direct sum's speed{}", direct.seconds / result["seconds"].get<double>(),
                     direct.share < 1 ? fmt::format(" (that is estimated from {:.2g} %)", 100 * direct.share) : "");
}

void print_result(const KernelChoice& kernel, const BenchResult& result, const std::optional<double>& ceiling,
                  const std::string& remark) {
  const bool on_gpu = ceiling && kernel.variant->backend == Backend::cuda && result.method == Method::direct;
  fmt::print("{:<5}{:<10}{:12.3f}{:12.3e}{:>10}{:>9}  {}{}\n", name_of(kernel.variant->backend),
             name_of_kernel(kernel, result), 1e3 * result.timing.seconds, result.evaluations_per_second,
             on_gpu ? fmt::format("{:.2f}", result.evaluations_per_second / *ceiling) : "",
             result.error ? fmt::format("{:.1e}", *result.error) : "", remark,
             result.timing.share < 1 ? fmt::format(" (estimated from {:.2g} %)", 100 * result.timing.share) : "");
}

}  // namespace

void run_bench(const Options& options) {
  ComputeContext devices(options.backend, options.threads);
  if (!devices.has_gpu()) tell_device(devices, options);
  const BenchJob job = make_bench_job(options, devices);
  const std::vector<SumTask> tasks = choose_tasks(options, devices, job);
  const std::optional<double> ceiling = devices.chosen().measure_ceiling();
  const Vec3<Index>& shape = job.task.grid.shape;

  if (!options.json) {
    fmt::print("{} atoms on {} × {} × {} points, model {}\n", job.charges.size(), shape.x, shape.y, shape.z,
               describe(options.settings.potential));
    if (ceiling) fmt::print("GPU: {}, with a ceiling of {:.3e} roots a second\n", devices.chosen().name(), *ceiling);
    for (const Backend backend : {Backend::cpu, Backend::gl}) {
      const auto task = std::ranges::find(tasks, backend, [](const SumTask& t) { return t.kernel.variant->backend; });
      if (task != tasks.end())
        fmt::print("{}: {}\n", backend == Backend::cpu ? "CPU" : "OpenGL",
                   devices.name_of_device(*task->kernel.variant));
    }
    fmt::print("\n{:<15}{:>12}{:>12}{:>10}{:>9}  {}\n", "kernel", "ms", "evals/s", "× ceiling", "error", "launch");
  }
  Json results = Json::array();
  for (const SumTask& task : tasks) {
    const KernelVariant& kernel = *task.kernel.variant;
    const BenchResult result =
        bench(devices.home_of(kernel), job.charges, task, devices.cpu(), ProgressBar(kernel.name).callback());
    const bool direct = result.method == Method::direct;
    if (direct && is_wrong(result.error))
      throw KernelFault(
          fmt::format("the {} kernel has no time, since {}", kernel.name, describe_wrong(result.error.value_or(0))));
    results.push_back(result_json(devices, task.kernel, result));
    const std::string remark = direct ? describe(task.kernel) : time_direct_sum(devices, job, task, results.back());
    if (!options.json) print_result(task.kernel, result, ceiling, remark);
  }
  if (!options.json) return;
  print_json({{"device", devices.name_of_device(*job.task.kernel.variant)},
              {"ceiling", or_null(ceiling)},
              {"atoms", job.charges.size()},
              {"shape", {shape.x, shape.y, shape.z}},
              {"model", info(options.settings.potential.model).name},
              {"results", results}});
}

}  // namespace molvolt::cli
