// The part of a job that chooses its devices, its workers and its kernel.
#include <fmt/ranges.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "compute/device/cuda_device.hpp"
#include "compute/platform/host.hpp"
#include "engine/operations/job.hpp"

namespace molvolt {

int Job::workers_here() const {
  if (engine_.host.ranks != nullptr) return engine_.host.ranks->place().size_on_host;
  return request.compute.devices.empty() ? 1 : static_cast<int>(parse_devices(request.compute.devices).size());
}

// Unless the user says, the workers of a machine share its cores.
int Job::threads_of_each() const {
  if (request.compute.threads > 0 || !is_shared()) return request.compute.threads;
  const int cores = usable_cores();
  if (engine_.host.ranks == nullptr) return std::max(1, cores / workers_here());
  return std::clamp(static_cast<int>(std::thread::hardware_concurrency()) / workers_here(), 1, cores);
}

const std::shared_ptr<ComputeContext>& Job::shared_context() {
  if (has_context_) return engine_.context;
  const ComputeSettings& compute = request.compute;
  const int on_host = engine_.host.ranks != nullptr ? engine_.host.ranks->place().on_host : 0;
  std::optional<Backend> backend = compute.backend;
  int gpu = 0;
  if (!compute.devices.empty()) {
    const std::vector<DeviceName> names = parse_devices(compute.devices);
    backend = names[on_host % names.size()].backend;
    gpu = names[on_host % names.size()].number;
  } else if (on_host > 0 && backend.value_or(Backend::cuda) == Backend::cuda) {
    gpu = on_host % std::max(count_cuda_devices(), 1);
  }

  if (const std::tuple wanted{backend, threads_of_each(), gpu}; !engine_.context || engine_.opened_as != wanted) {
    engine_.pipeline.reset();
    engine_.context.reset();
    engine_.context = std::make_shared<ComputeContext>(backend, threads_of_each(), gpu, engine_.host.graphics);
    engine_.opened_as = wanted;
  }
  has_context_ = true;
  ComputeContext& opened = *engine_.context;
  opened.chosen().bind();
  if (!backend && !std::exchange(engine_.has_named_device, true))
    note(opened.has_gpu()
             ? fmt::format("computing with CUDA on the {}", opened.chosen().name())
             : fmt::format("{}; computing on the CPU ({})", opened.why_no_gpu(), opened.cpu().resources()));
  return engine_.context;
}

WorkerGroup Job::workers() {
  if (engine_.host.ranks != nullptr) return {context(), *engine_.host.ranks};
  if (request.compute.devices.empty()) return WorkerGroup(context());
  return {context(), parse_devices(request.compute.devices), threads_of_each()};
}

void Job::note_fft() {
  if (const std::string warning = context().fft_warning(); !warning.empty()) note_once(warning);
}

void Job::note_workers(std::span<const WorkerTiming> timings, const char* task) {
  if (!is_shared()) return;
  for (const WorkerTiming& timing : timings)
    note(fmt::format("{}: {} in {:.3g} s", timing.worker, counted(timing.tasks, task), timing.seconds));
}

const KernelVariant& Job::named_kernel() {
  const ComputeSettings& compute = request.compute;
  ComputeContext& devices = context();
  if (!devices.tuning.problem().empty()) note(devices.tuning.problem() + "; no tuning is remembered");
  if (!compute.kernel_file.empty()) {
    if (!devices.has_gpu())
      throw std::runtime_error("your own kernel needs a CUDA device, and " + devices.why_no_gpu());
    devices.kernel_file->open(compute.kernel_file);
  }
  const std::string name = compute.kernel.empty() && !compute.kernel_file.empty() ? user::kKernelName : compute.kernel;
  if (name.empty()) return devices.fastest(compute.backend.value_or(devices.chosen().backend()));
  std::vector<const char*> names;
  for (const KernelVariant* kernel : devices.ladder()) {
    if (compute.backend.value_or(kernel->backend) != kernel->backend) continue;
    if (name == kernel->name) return *kernel;
    names.push_back(kernel->name);
  }
  throw UsageError(fmt::format("--kernel {}: the kernels here are {}", excerpt(name), fmt::join(names, ", ")));
}

KernelChoice Job::launch_for(const KernelVariant& kernel, SumTask sum, const LaunchSettings& wishes, Index atoms) {
  sum.kernel = configure(kernel, wishes, sum.potential.law);
  if (wishes != LaunchSettings{}) return sum.kernel;
  const KernelChoice tuned = context().tuning.recall(sum, atoms);
  if (tuned.launch != kernel.defaults)
    note(fmt::format("the {} kernel uses its tuned settings: {}", kernel.name, describe(tuned)));
  return tuned;
}

FieldTask Job::field_task(const GridBudget& budget) {
  FieldTask task = plan_field(settings, document, selected, budget);
  task.pb_launch = request.compute.pb_launch;
  const KernelVariant& kernel = named_kernel();
  const std::optional<SumTask> sum = task.model_sum();
  task.kernel =
      sum ? launch_for(kernel, *sum, request.compute.launch, std::ssize(structure().atoms)) : with_defaults(kernel);
  if (scene != nullptr && !request.compute.names_kernel() &&
      settings.field.potential == scene->settings.field.potential)
    task.kernel = kernel_of(*scene, context().ladder(), kernel.backend).value_or(task.kernel);
  return task;
}

}  // namespace molvolt
