#include "compute/engine/bench.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/cli/common.hpp"
#include "app/cli/progress_bar.hpp"
#include "compute/model/errors.hpp"

namespace molvolt::cli {
namespace {

struct Job {
  std::vector<PointCharge> charges;
  Grid grid;
};

Job make_job(const Options& options, const GridBudget& budget) {
  if (options.random_atoms == 0) {
    const Document document = open_one_frame(options);
    return {centred_charges(*document.molecule), plan_sum(options.settings, document, budget).grid};
  }
  GridSettings settings = options.settings.grid;
  settings.shape = settings.shape.value_or(Vec3<Index>{128, 128, 128});
  settings.origin.reset();
  const Grid grid = plan_grid(settings, {}, budget);
  return {random_charges(options.random_atoms, grid), grid};
}

struct Entry {
  Device* device;
  KernelChoice kernel;
};

// Launch flags are for the first device that runs: a GPU's block size means nothing to a CPU.
std::vector<Entry> choose_entries(const Options& options, Devices& devices) {
  std::vector<Device*> wanted{&devices.chosen()};
  if (!options.backend && devices.has_gpu()) wanted.push_back(&devices.cpu());
  std::vector<Entry> entries;
  for (Device* device : wanted) {
    const LaunchSettings wishes = entries.empty() ? options.launch : LaunchSettings{};
    for (const KernelVariant& variant : device->kernels()) {
      const bool fastest = &variant == &device->kernels().front();
      if (options.kernel == "all" || options.kernel == variant.name || (options.kernel.empty() && fastest))
        entries.push_back({device, configure(variant, wishes, options.settings.potential.model)});
    }
  }
  if (entries.empty()) settings_for(options, devices.chosen());  // refuses the name, and lists the kernels
  return entries;
}

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json result_json(const Entry& entry, const BenchResult& result) {
  Json launch = Json::object();
  for (const Tunable& tunable : entry.kernel.variant->tunables) {
    std::string key = tunable.flag;
    std::ranges::replace(key, '-', '_');
    launch[key] = entry.kernel.launch.*tunable.field;
  }
  return {{"backend", name_of(entry.device->backend())},
          {"device", entry.device->name()},
          {"kernel", entry.kernel.variant->name},
          {"launch", launch},
          {"seconds", result.timing.seconds},
          {"estimated", result.timing.share < 1},
          {"evaluations_per_second", result.evaluations_per_second},
          {"error", or_null(result.error)}};
}

void print_result(const Entry& entry, const BenchResult& result, const std::optional<double>& ceiling) {
  const bool on_gpu = ceiling && entry.device->backend() == Backend::cuda;
  fmt::print("{:<5}{:<10}{:12.3f}{:12.3e}{:>10}{:>9}  {}{}\n", name_of(entry.device->backend()),
             entry.kernel.variant->name, 1e3 * result.timing.seconds, result.evaluations_per_second,
             on_gpu ? fmt::format("{:.2f}", result.evaluations_per_second / *ceiling) : "",
             result.error ? fmt::format("{:.1e}", *result.error) : "", describe(entry.kernel),
             result.timing.share < 1 ? fmt::format(" (estimated from {:.2g} %)", 100 * result.timing.share) : "");
}

}  // namespace

void run_bench(const Options& options) {
  Devices devices(options.backend, options.threads);
  if (!devices.has_gpu()) tell_device(devices, options);
  const std::vector<Entry> entries = choose_entries(options, devices);
  const Job job = make_job(options, devices.grid_budget(2 * sizeof(float), sizeof(float)));
  const std::optional<double> ceiling = devices.chosen().measure_ceiling();
  const Vec3<Index>& shape = job.grid.shape;

  if (!options.json) {
    fmt::print("{} atoms on {} × {} × {} points, model {}\n", job.charges.size(), shape.x, shape.y, shape.z,
               describe(options.settings.potential));
    if (ceiling) fmt::print("GPU: {}, with a ceiling of {:.3e} roots a second\n", devices.chosen().name(), *ceiling);
    if (entries.back().device->backend() == Backend::cpu) fmt::print("CPU: {}\n", devices.cpu().name());
    fmt::print("\n{:<15}{:>12}{:>12}{:>10}{:>9}  {}\n", "kernel", "ms", "evals/s", "× ceiling", "error", "launch");
  }
  Json results = Json::array();
  for (const Entry& entry : entries) {
    const SumTask task{job.grid, resolve(options.settings.potential), entry.kernel};
    const BenchResult result =
        bench(*entry.device, job.charges, task, devices.cpu(), ProgressBar(entry.kernel.variant->name).callback());
    results.push_back(result_json(entry, result));
    if (!options.json) print_result(entry, result, ceiling);
  }
  if (!options.json) return;
  print_json({{"device", devices.chosen().name()},
              {"ceiling", or_null(ceiling)},
              {"atoms", job.charges.size()},
              {"shape", {shape.x, shape.y, shape.z}},
              {"model", info(options.settings.potential.model).name},
              {"results", results}});
}

}  // namespace molvolt::cli
