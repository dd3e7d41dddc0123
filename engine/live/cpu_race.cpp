#include "engine/live/cpu_race.hpp"

#include <algorithm>

namespace molvolt {
namespace {

constexpr double kSliderSeconds = 0.1;  // after a change, in which a slider may still be moving

}  // namespace

bool CpuRace::lacks_timings() const {
  constexpr int kTimingsAtRest = 7;
  const History& timings = status_.kernel.own;
  return (status_.method || solves_pb()) &&
         timings.current_count() < (timings.latest().value_or(0) > kSlowMapSeconds ? 1 : kTimingsAtRest);
}

bool CpuRace::races_map() const {
  return status_.method || (solves_pb() && devices_.has_gpu() && request_.task.grid.points() <= kMaxComparedPbPoints);
}

void CpuRace::record_atoms(const Atoms& atoms, bool follows_last) {
  atoms_before_ = follows_last ? atoms_ : nullptr;
  atoms_ = atoms;
}

const KernelVariant& CpuRace::rival_kernel() const {
  return status_.method == Method::multilevel ? devices_.cpu().fastest_kernel()
                                              : devices_.rival_of(*request_.task.kernel.variant);
}

void CpuRace::restart_maps(bool is_same_field) {
  for (Race* race : {&status_.kernel, &status_.update}) {
    race->own.start_anew();
    if (!is_same_field || solves_pb() || status_.rival_kernel != &rival_kernel()) race->rival.start_anew();
    race->error.reset();
    race->checked = false;
  }
  const Mask& charged = request_.analysis.charged;
  status_.evaluations =
      static_cast<double>(charged ? std::ranges::count(*charged, true) : std::ssize(request_.structure->atoms)) *
      static_cast<double>(request_.task.grid.points());
  status_.rival_kernel = &rival_kernel();
  status_.races_map = races_map();
  ++generation_;
  is_repeated_ = !races_map();
  next_repeat_ = clock_.seconds() + kSliderSeconds;
}

void CpuRace::restart_steps() {
  status_.step = {};
  ++generation_;
}

void CpuRace::record_update(double sum_seconds, std::optional<double> mesh_seconds) {
  if (mesh_seconds) status_.update.own.add(clock_.seconds(), sum_seconds + *mesh_seconds);
  next_timing_ = clock_.seconds() + std::max(kSliderSeconds, 2 * sum_seconds);
}

void CpuRace::keep_up(bool playing, const Field* field, const Simulation* simulation) {
  finish_repeat();
  // At rest the solver is timed from nothing, so the CPU waits for such a map.
  const bool is_settling = solves_pb() && !playing && atoms_before_ && lacks_timings();
  // With no GPU, the cores are all needed for the picture and the map, so the race waits for a pause.
  const bool is_due = playing ? devices_.has_gpu() : !is_repeated_;
  if (playing && !is_due) is_repeated_ = false;
  if (is_due && !is_settling && clock_.seconds() >= next_repeat_ && !repeat_.valid()) start_repeat(field, simulation);
}

void CpuRace::wait() const {
  if (repeat_.valid()) repeat_.wait();
}

void CpuRace::start_repeat(const Field* field, const Simulation* simulation) {
  const Stopwatch copying;
  const std::optional<SumTask> task = request_.task.pair_sum();
  const bool races_solver = solves_pb() && races_map();
  if ((!task && !races_solver) || field != nullptr) is_repeated_ = true;
  std::optional<SumSnapshot> sum;
  if (task && field != nullptr) {
    status_.rival_kernel = &rival_kernel();  // the method may have turned out another than was expected
    sum = {.charges = field->charges().download(),
           .rival_task = {task->grid, task->potential, with_defaults(*status_.rival_kernel)},
           .rival_plan = devices_.has_gpu() ? field->report().plan : SumPlan{},
           .values = field->map().download(),
           .levels = request_.analysis.levels};
  }
  std::optional<SolveSnapshot> solve;
  if (races_solver && field != nullptr)
    solve = {request_.structure,      atoms_,        atoms_before_,
             field->charges().origin, request_.task, field->map().download(),
             request_.analysis.levels};
  std::optional<StepSnapshot> step;
  if (simulation != nullptr && std::ssize(request_.structure->atoms) <= kMaxComparedAtoms) {
    if (const auto& snapshot = simulation->last_snapshot())
      step = {request_.structure, simulation->clusters(), request_.dynamics, simulation->system().cell,
              *snapshot,          !devices_.has_gpu()};
  }
  if (!sum && !solve && !step) return;
  copy_seconds_ = copying.seconds();
  // Beside a GPU the CPU is free. Otherwise the two would slow each other, so they take turns.
  repeat_ = std::async(is_cpu_free() ? std::launch::async : std::launch::deferred,
                       [&cpu = devices_.cpu(), generation = generation_, sum = std::move(sum), solve = std::move(solve),
                        step = std::move(step)] {
                         const Stopwatch watch;
                         Repeat result{.generation = generation};
                         if (sum) result.sum = compare_sum(cpu, *sum);
                         if (solve) result.sum = compare_solve(cpu, *solve);
                         if (step) result.step = compare_step(cpu, *step);
                         result.seconds = watch.seconds();
                         return result;
                       });
}

void CpuRace::finish_repeat() {
  if (!repeat_.valid() || repeat_.wait_for(std::chrono::seconds(0)) == std::future_status::timeout) return;
  const Repeat result = repeat_.get();
  const double now = clock_.seconds();
  if (result.generation != generation_) {
    is_repeated_ = !races_map();
    return;
  }
  next_repeat_ = now + std::max({0.5, 8 * result.seconds, 50 * copy_seconds_});
  if (result.sum) {
    status_.kernel.rival.add(now, result.sum->timing.seconds);
    status_.update.rival.add(now, result.sum->timing.seconds + result.sum->mesh_seconds);
    status_.kernel.error = result.sum->error;
    status_.kernel.checked = true;
    status_.rival_share = result.sum->timing.share;
  }
  if (result.step) {
    status_.step.rival.add(now, result.step->seconds);
    status_.step.error = result.step->force_error;
  }
}

}  // namespace molvolt
