#include "compute/bench/catalogue.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compute/bench/experiments.hpp"
#include "compute/core/text.hpp"
#include "compute/user/user_kernel.hpp"

namespace molvolt::lab {
namespace {

void time_drawn_update(const Run& run) {
  if (run.time_update == nullptr) throw std::runtime_error("it draws, and this molvolt has no OpenGL");
  run.time_update(run);
}

}  // namespace

std::span<const Experiment> experiments() {
  using enum DependsOn;
  static constexpr std::array<Experiment, 17> kTable{{
      {"ladder", "Ladder", "The same sum, from a textbook loop to a tuned kernel.", false, all_kernels, climb_ladder},
      {"race", "Race", "What does that ratio look like?", false, chosen_settings, run_race},
      {"threads", "Threads", "How well do the CPU's threads share the work?", false, all_kernels, scale_threads},
      {"heat-map", "Tuning", "Which launch settings are fastest?", false, chosen_kernel, sweep_launch},
      {"tune", nullptr, "", false, chosen_kernel, tune_launch},
      {"occupancy", "Occupancy", "How many threads does a multiprocessor hold, and does it matter?", true,
       chosen_settings, explain_occupancy},
      {"roofline", "Roofline", "Which of the card's limits does each kernel meet?", true, all_kernels, draw_roofline},
      {"blocks", "Blocks", "How do blocks spread over the multiprocessors?", true, chosen_settings, trace_blocks},
      {"update", "Update", "Where does the time go, from new positions to a picture?", false, chosen_settings,
       time_drawn_update},
      {"transfers", "Transfers", "What does a copy between host and card cost?", true, all_kernels, time_transfers},
      {"crossover", "Crossover", "How large must a job be for the GPU to win?", true, chosen_settings, find_crossover},
      {"methods", "Methods", "How large must a molecule be for multilevel summation to win?", false, all_kernels,
       compare_methods},
      {kSolverExperiment, "Solver", "Why does Poisson–Boltzmann need only a few iterations, and what limits each one?",
       false, all_kernels, study_solver},
      {"workers", "Workers", "How well do several devices share one map?", false, all_kernels, time_workers},
      {"energy", "Energy", "What does a map cost, in joules and in dollars?", false, all_kernels, measure_energy},
      {"step", "Step", "Where does a step of dynamics spend its time?", false, all_kernels, split_step},
      {"tune-step", nullptr, "", true, all_kernels, tune_dynamics},
  }};
  return kTable;
}

const Experiment* find_experiment(std::string_view name) {
  const auto found = std::ranges::find(experiments(), name, &Experiment::name);
  return found == experiments().end() ? nullptr : &*found;
}

std::span<const PageGroup> page_groups() {
  static constexpr std::array<PageGroup, 4> kGroups{{
      {"Sum", "The direct sum, from a plain loop upwards.", {"ladder", "race", "threads", user::kKernelName}},
      {"Card", "What limits a kernel.", {"roofline", "heat-map", "occupancy", "blocks"}},
      {"Costs", "What a map costs beside its kernel.", {"update", "transfers", "crossover", "energy"}},
      {"Beyond", "Other methods, more devices, and dynamics.", {"methods", kSolverExperiment, "workers", "step"}},
  }};
  return kGroups;
}

const char* find_page(std::string_view name) {
  for (const PageGroup& group : page_groups()) {
    for (const char* page : group.pages) {
      const Experiment* experiment = find_experiment(page);
      if (in_capitals(name) == in_capitals(page) ||
          (experiment != nullptr && in_capitals(name) == in_capitals(experiment->title)))
        return page;
    }
  }
  return nullptr;
}

void conduct(const Experiment& experiment, const Run& run, const std::string& job) {
  run.result = {.job = job, .evaluations = static_cast<double>(std::ssize(run.charges) * run.task.grid.points())};
  try {
    if (experiment.needs_cuda && !run.devices.has_gpu())
      throw std::runtime_error("it needs a CUDA device, and " + run.devices.why_no_gpu());
    run.report(0);
    experiment.conduct(run);
  } catch (const Cancelled&) {
    throw;
  } catch (const std::exception& error) {
    run.result = {.job = job, .summary = fmt::format("This cannot be measured: {}.", error.what())};
  }
}

std::string describe_machine(Devices& devices) {
  return devices.has_gpu() ? fmt::format("{}, with {}", devices.chosen().name(), devices.cpu().name())
                           : devices.cpu().name();
}

std::string describe_job(const Structure& structure, const SumTask& task) {
  const Vec3<Index>& shape = task.grid.shape;
  return fmt::format("{}, {} on {} × {} × {} points, {}", title_of(structure),
                     counted(std::ssize(structure.atoms), "atom"), shape.x, shape.y, shape.z,
                     name_of(task.potential.law));
}

}  // namespace molvolt::lab
