#include "compute/bench/run.hpp"

#include "compute/field/accuracy.hpp"

namespace molvolt::lab {

std::vector<const Tunable*> heat_axes(const KernelVariant& kernel, const Switches& switches) {
  const std::vector<Tunable>& tunables = kernel.tunables;
  if (tunables.empty()) return {};
  if (tunables.size() <= 2) return {&tunables.front(), &tunables.back()};
  return {&tunables[switches.heat_x], &tunables[switches.heat_y]};
}

SumTask Run::task_for(const KernelVariant& kernel) const {
  return &kernel == task.kernel.variant ? task : SumTask{task.grid, task.potential, with_defaults(kernel)};
}

SumTask Run::cuda_task() const {
  const SumTask chosen = task.kernel.variant->queue ? task : task_for(devices.fastest(Backend::cuda));
  result.kernel = chosen.kernel.variant->name;
  return chosen;
}

Rung Run::measure(const SumTask& what) const {
  constexpr BenchLimits kBrief{.longest_run = 0.15, .part_seconds = 0.04, .enough_seconds = 0.08};
  const KernelVariant& kernel = *what.kernel.variant;
  Rung rung{kernel.name, name_of(kernel.backend), describe(what.kernel)};
  rung.problem = what.kernel.obstacle(what.potential.law).value_or("");
  if (!rung.problem.empty()) return rung;
  try {
    const BenchResult measured =
        bench(devices.home_of(kernel), charges, what, devices.cpu(), [](double) { return true; }, kBrief);
    if (is_wrong(measured.error)) throw KernelFault(describe_wrong(measured.error.value_or(0)));
    rung.seconds = measured.timing.seconds;
    rung.share = measured.timing.share;
    rung.error = measured.error.value_or(0);
  } catch (const KernelFault& fault) {
    rung.problem = fault.what();
  }
  return rung;
}

double Run::verified_seconds(const SumTask& what) const {
  const Rung rung = measure(what);
  if (!rung.problem.empty()) throw std::runtime_error(rung.kernel + ": " + rung.problem);
  return rung.seconds;
}

}  // namespace molvolt::lab
