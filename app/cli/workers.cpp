#include "app/cli/workers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <thread>

#include "app/cli/common.hpp"
#include "compute/core/text.hpp"
#include "compute/cpu/host.hpp"
#include "compute/device/cuda_device.hpp"

namespace molvolt::cli {
namespace {

// Unless the user says, the workers of a machine share its cores.
int threads_of_each(const Options& options) {
  if (options.threads > 0 || !is_shared(options)) return options.threads;
  const int cores = cpu::usable_cores();
  if (options.ranks == nullptr) return std::max(1, cores / workers_here(options));
  return std::clamp(static_cast<int>(std::thread::hardware_concurrency()) / workers_here(options), 1, cores);
}

}  // namespace

int workers_here(const Options& options) {
  if (options.ranks != nullptr) return options.ranks->place().size_on_host;
  return options.devices.empty() ? 1 : static_cast<int>(parse_devices(options.devices).size());
}

ComputeContext open_context(const Options& options) {
  const int on_host = options.ranks != nullptr ? options.ranks->place().on_host : 0;
  if (!options.devices.empty()) {
    const std::vector<DeviceName> names = parse_devices(options.devices);
    const DeviceName& own = names[on_host % names.size()];
    return {own.backend, threads_of_each(options), own.number};
  }
  const bool may_use_gpu = on_host > 0 && options.backend.value_or(Backend::cuda) == Backend::cuda;
  return {options.backend, threads_of_each(options), may_use_gpu ? on_host % std::max(count_cuda_devices(), 1) : 0};
}

WorkerGroup make_group(const Options& options, ComputeContext& context) {
  if (options.ranks != nullptr) return {context, *options.ranks};
  if (options.devices.empty()) return WorkerGroup(context);
  return {context, parse_devices(options.devices), threads_of_each(options)};
}

Json report_timings(const Options& options, std::span<const WorkerTiming> timings, const char* task) {
  Json workers = Json::array();
  for (const WorkerTiming& shift : timings) {
    workers.push_back({{"worker", shift.worker}, {"tasks", shift.tasks}, {"seconds", shift.seconds}});
    if (is_shared(options))
      tell(fmt::format("{}: {} in {:.3g} s", shift.worker, counted(shift.tasks, task), shift.seconds));
  }
  return workers;
}

}  // namespace molvolt::cli
