#include "engine/live/live_scheduler.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "compute/core/errors.hpp"

namespace molvolt {
namespace {

constexpr double kPieceSeconds = 0.002;  // the GPU is shared with drawing, so work comes in short pieces
constexpr double kBatchSeconds = 0.001;  // of dynamics; drawing often has to wait for one
// Of dynamics between two maps, or a window that no screen paces would take the whole GPU.
constexpr double kLeastDynamicsSeconds = 0.004;
constexpr double kSlowMapSeconds = 0.4;  // a slower map is shown coarse first
constexpr double kCoarseSeconds = 0.05;  // what the coarse map may take
constexpr double kGraceSeconds = 0.1;    // a map is finished within this, even if no longer wanted
constexpr int kTimingsAtRest = 7;        // of an unchanged map, before the worker sleeps
constexpr double kTableSeconds = 0.3;    // between two tables of a moving surface; nobody reads faster
constexpr Index kMinimiseSteps = 500;
constexpr std::size_t kEnergiesKept = 600;

bool same_field(const LiveRequest& a, const LiveRequest& b) {
  return a.structure == b.structure && a.analysis.map == b.analysis.map &&
         a.analysis.whole_box == b.analysis.whole_box && a.analysis.charged == b.analysis.charged &&
         a.task.grid == b.task.grid && a.task.potential == b.task.potential && a.task.method == b.task.method;
}

}  // namespace

LiveScheduler::LiveScheduler(Devices& devices, std::span<RenderExchange> exchanges, Link link)
    : devices_(devices), exchanges_(exchanges), link_(std::move(link)) {}

std::optional<double> LiveScheduler::work() {
  const auto wants_timing = [&] {
    const History& timings = status_.kernel.own;
    return pipeline_ && request_.analysis.is_direct() &&
           timings.current_count() < (timings.latest().value_or(0) > kSlowMapSeconds ? 1 : kTimingsAtRest);
  };
  try {
    adopt(link_.newest_request());
    if (!pipeline_) return std::nullopt;
    run_exclusive_work();
    if (pictured_) run_dynamics();  // a long minimisation must not keep the molecule off the screen
    // While atoms move, a map is made when the window can take it, and dynamics has had its turn.
    const bool due = !playing() || !pictured_ || (owed_to_dynamics_ <= 0 && exchanges_[0].has_target());
    if (due && (atoms_moved_ || map_stale_ || (wants_timing() && clock_.seconds() >= next_timing_))) update_map();
    if (due && frame_stale_ && !map_stale_) publish(request_.task);
    finish_comparison();
    if ((playing() || !compared_) && clock_.seconds() >= next_comparison_ && !comparison_.valid()) start_comparison();
  } catch (const std::exception& error) {
    const bool on_host = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    status_.problem = on_host ? "out of memory" : error.what();
    status_.lacked_memory = on_host || dynamic_cast<const OutOfMemory*>(&error) != nullptr;
    status_.device_failed = status_.device_failed || dynamic_cast<const DeviceFault*>(&error) != nullptr;
    ++status_.problem_count;
    halted_ = request_.controls.playing;
    done_ = request_.controls;
    status_.activity = nullptr;
    link_.report(status_);
    // A blow-up leaves a good frame to show. After anything else, trying again would fail again.
    if (dynamic_cast<const BlowUp*>(&error) == nullptr) return std::nullopt;
    atoms_moved_ = true;
  }
  status_.activity = nullptr;
  link_.report(status_);
  const bool to_rewind = std::min(request_.controls.rewind, status_.rewindable) != rewound_;
  if (playing() || atoms_moved_ || map_stale_ || frame_stale_ || to_rewind) return 0;
  if (wants_timing() || !compared_ || comparison_.valid()) return 0.02;
  return std::nullopt;
}

void LiveScheduler::adopt(const LiveRequest& request) {
  if (!request.structure) return;
  const LiveRequest old = request_;
  if (request.structure != old.structure || !pipeline_) {
    simulation_.reset();
    pipeline_.reset();
    request_ = request;
    done_ = request.controls;
    status_.energies.clear();
    if (!status_.ceiling) status_.ceiling = devices_.chosen().measure_ceiling();
    pipeline_ = std::make_unique<AnalysisPipeline>(devices_.chosen(), request.structure);
    shown_frame_ = 0;
    positions_new_ = true;
    pictured_ = false;
    reset_dynamics();
  }
  request_ = request;
  if (!request.controls.playing || request.controls.plays != old.controls.plays) halted_ = false;
  if (!same_field(request, old)) picture_stale_ = true;
  if (request.task != old.task || !same_field(request, old)) {
    status_.used = {pipeline_->sum().plan_for(request.task).method()};
    map_stale_ = true;
    const bool same_rival = status_.rival_kernel == &devices_.rival_of(*request.task.kernel.variant);
    forget_timings(!same_field(request, old) || !same_rival);
  }
  if (request.analysis != old.analysis || (request.analysis.patch_level && request.controls != old.controls))
    frame_stale_ = true;
  const auto alignment = [](const AnalysisRequest& analysis) {
    return analysis.statistic == Statistic::none ? nullptr : analysis.aligned;
  };
  if (request.analysis.charged != old.analysis.charged || request.analysis.anchored != old.analysis.anchored ||
      alignment(request.analysis) != alignment(old.analysis) || request.pose != old.pose ||
      (request.structure != old.structure && (request.analysis.charged || request.pose)))
    atoms_moved_ = true;
  if (request.controls.resets != done_.resets || request.dynamics.fixed_in_a_run() != old.dynamics.fixed_in_a_run() ||
      request.pose != old.pose || (simulation_ && (request.frame != old.frame || request.analysis.map)))
    reset_dynamics();
  if (request.frame != shown_frame_ && (request.frame != old.frame || request.structure != old.structure))
    atoms_moved_ = true;
  if (!simulation_) return;
  if (request.dynamics.launch != old.dynamics.launch) status_.step.own.start_anew();
  simulation_->adjust(request.dynamics);
  simulation_->hold(request.restraints);
}

void LiveScheduler::run_exclusive_work() {
  if (request_.exclusive_work == exclusive_work_done_) return;
  exclusive_work_done_ = request_.exclusive_work;
  if (comparison_.valid()) comparison_.wait();
  if (exclusive_work_done_) (*exclusive_work_done_)(pipeline_->sum().download_charges(), link_.stop);
}

void LiveScheduler::forget_timings(bool of_rival) {
  for (Race* race : {&status_.kernel, &status_.update}) {
    race->own.start_anew();
    if (of_rival) race->rival.start_anew();
    race->error.reset();
    race->checked = false;
  }
  const Mask& charged = request_.analysis.charged;
  status_.evaluations =
      static_cast<double>(charged ? std::ranges::count(*charged, true) : std::ssize(request_.structure->atoms)) *
      static_cast<double>(request_.task.grid.points());
  status_.rival_kernel = status_.used.method == Method::multilevel ? &devices_.cpu().fastest_kernel()
                                                                   : &devices_.rival_of(*request_.task.kernel.variant);
  ++generation_;
  compared_ = !request_.analysis.is_direct();           // only a direct sum is timed
  next_comparison_ = clock_.seconds() + kGraceSeconds;  // a slider may still be moving
}

void LiveScheduler::reset_dynamics() {
  atoms_moved_ = atoms_moved_ || simulation_ != nullptr;
  simulation_.reset();
  done_.resets = request_.controls.resets;
  batch_steps_ = 1;
  past_.clear();
  rewound_ = status_.rewindable = 0;
  status_.energies.clear();
  status_.step = {};
  ++generation_;
}

Simulation& LiveScheduler::simulation() {
  if (!simulation_) {
    if (request_.pose)
      posed_ = posed(*request_.structure, *request_.pose, centre_of(*request_.structure), request_.pose_cell);
    simulation_ = std::make_unique<Simulation>(devices_.chosen(), request_.pose ? posed_ : *request_.structure,
                                               request_.dynamics, request_.pose ? 0 : request_.frame);
    simulation_->hold(request_.restraints);
    ++runs_;
    compared_ = false;
    if (request_.minimise_first > 0) minimise(request_.minimise_first);
  }
  return *simulation_;
}

void LiveScheduler::minimise(Index steps) {
  simulation_->minimise(steps, [&](double done) {
    const LiveRequest newest = link_.newest_request();
    return show_progress("Minimising", done) && newest.structure == request_.structure &&
           newest.controls.resets == done_.resets && (newest.controls.playing || !request_.controls.playing);
  });
  atoms_moved_ = true;
}

void LiveScheduler::run_dynamics() {
  const RunControls& asked = request_.controls;
  if (std::exchange(done_.minimisations, asked.minimisations) != asked.minimisations) {
    simulation();
    drop_future();
    minimise(kMinimiseSteps);
  }
  const Index single_steps = asked.steps - std::exchange(done_.steps, asked.steps);
  const Index steps = playing() ? batch_steps_ : single_steps;
  if (steps <= 0) return rewind(asked.rewind);
  drop_future();

  const bool starting = !simulation().last_snapshot();
  if (starting) remember_frame();
  const double step_seconds = simulation_->advance(steps) / static_cast<double>(steps);
  status_.steps_taken += steps;
  status_.step.own.add(clock_.seconds(), step_seconds);
  atoms_moved_ = true;
  // A measured time may include drawing, which must not count as a turn for dynamics.
  fastest_step_ = starting ? step_seconds : std::min(fastest_step_, step_seconds);
  owed_to_dynamics_ -= fastest_step_ * static_cast<double>(steps);
  batch_steps_ = std::clamp<Index>(std::llround(kBatchSeconds / step_seconds), 1, 4 * steps);
}

void LiveScheduler::remember_frame() {
  constexpr std::size_t kMostAtomsKept = 3'000'000;  // about 200 MB
  const Snapshot& now = simulation_->observe();
  if (rewound_ > 0) return;
  if (!past_.empty() && past_.back().state.step == now.state.step) {
    past_.pop_back();
    status_.energies.pop_back();
  }
  if (status_.energies.size() == kEnergiesKept) status_.energies.erase(status_.energies.begin());
  status_.energies.push_back(now.observation);
  past_.push_back(now);
  if (past_.size() > std::min(kEnergiesKept, kMostAtomsKept / now.state.positions.size())) past_.pop_front();
  status_.rewindable = static_cast<int>(past_.size()) - 1;
}

void LiveScheduler::rewind(int pictures) {
  pictures = std::min(pictures, status_.rewindable);
  if (!simulation_ || atoms_moved_ || std::exchange(rewound_, pictures) == pictures) return;
  simulation_->restore(past_[past_.size() - 1 - pictures]);
  atoms_moved_ = true;
}

void LiveScheduler::drop_future() {
  for (; rewound_ > 0; --rewound_, --status_.rewindable) {
    past_.pop_back();
    status_.energies.pop_back();
  }
}

void LiveScheduler::take_positions() {
  atoms_moved_ = false;
  picture_stale_ = map_stale_ = positions_new_ = true;
  pipeline_->place(request_.frame,
                   simulation_ ? std::make_shared<const std::vector<PointCharge>>(simulation_->atoms()) : request_.pose,
                   simulation_ ? simulation_->cell() : request_.pose_cell, request_.analysis);
  shown_frame_ = request_.frame;
}

void LiveScheduler::update_map() {
  if (atoms_moved_ && simulation_ && simulation_->last_snapshot()) remember_frame();
  const Stopwatch watch;
  if (atoms_moved_) take_positions();
  const double taking = watch.seconds();

  if (!request_.analysis.is_direct()) {
    pipeline_->fill_map(request_.task, request_.analysis);
    map_stale_ = false;
    publish(request_.task);
    owed_to_dynamics_ = std::clamp(watch.seconds(), kLeastDynamicsSeconds, kSlowMapSeconds);
    return;
  }
  map_stale_ = true;
  Stopwatch summing;
  const AnalysisRequest& analysis = request_.analysis;
  const bool needs_whole_grid =
      analysis.statistic != Statistic::none || (analysis.other && (analysis.other->map || analysis.other->ions > 0));
  std::optional<double> kernel_seconds = sum(request_.task, (picture_stale_ || frame_stale_) && !needs_whole_grid);
  if (!kernel_seconds && projected_seconds_ > 0) {
    SumTask coarse = request_.task;
    if (coarse.method.method != Method::direct) coarse.method = {Method::automatic, kRoughestAccuracy};
    coarse.grid = coarsened(coarse.grid, std::cbrt(projected_seconds_ / kCoarseSeconds));
    if (!sum(coarse, false) || !publish(coarse)) return;
    owed_to_dynamics_ = watch.seconds();
    if (playing()) return;  // the full map waits for a pause
    summing = {};
    kernel_seconds = sum(request_.task, false);
  }
  if (!kernel_seconds) return;
  map_stale_ = false;
  status_.used = pipeline_->sum().method_used();
  const double summed = taking + summing.seconds();
  status_.kernel.own.add(clock_.seconds(), *kernel_seconds);
  const Stopwatch publishing;
  if (const auto meshed = publish(request_.task)) status_.update.own.add(clock_.seconds(), summed + *meshed);
  owed_to_dynamics_ =
      std::clamp(summed + (is_cpu_free() ? 0 : publishing.seconds()), kLeastDynamicsSeconds, kSlowMapSeconds);
  next_timing_ = clock_.seconds() + std::max(kGraceSeconds, 2 * summed);
}

// Gives nothing if the map is no longer wanted, or if it turns out slow; then `projected_seconds_` says how slow.
std::optional<double> LiveScheduler::sum(const SumTask& task, bool give_up_if_slow) {
  constexpr double kEnoughToProject = 0.02;
  projected_seconds_ = 0;
  const Stopwatch watch;
  return pipeline_->sum().sum_in_pieces(task, kPieceSeconds, [&](double done) {
    const double elapsed = watch.seconds();
    if (give_up_if_slow && elapsed > kEnoughToProject && elapsed / done > kSlowMapSeconds) {
      projected_seconds_ = elapsed / done;
      return false;
    }
    return elapsed < kGraceSeconds || is_wanted("Computing the map", done);
  });
}

bool LiveScheduler::is_wanted(const char* activity, double done) {
  const LiveRequest newest = link_.newest_request();
  return show_progress(activity, done) && newest.structure == request_.structure && newest.task == request_.task &&
         newest.exclusive_work == request_.exclusive_work && newest.frame == request_.frame &&
         newest.analysis == request_.analysis && newest.controls == request_.controls;
}

// Of the sum's map, which is for this task. Returns the seconds that meshing and writing it took, without the wait for
// the window, and without what else the study asks for.
std::optional<double> LiveScheduler::publish(const SumTask& task) {
  const bool coarse = task.grid != request_.task.grid;
  const bool repeat = !picture_stale_ && !frame_stale_;
  AnalysisRequest analysis = repeat ? AnalysisRequest{.levels = request_.analysis.levels} : request_.analysis;
  if (playing() && clock_.seconds() < next_tables_) analysis.patch_level.reset();
  if (analysis.patch_level) next_tables_ = clock_.seconds() + kTableSeconds;
  frame_stale_ = !repeat;  // until it is sent

  const Snapshot* now = simulation_ && simulation_->last_snapshot() ? &simulation_->last_snapshot().value() : nullptr;
  const Stopwatch deriving;
  const auto progress = [&](double done) {
    return deriving.seconds() < kGraceSeconds || is_wanted(analysis.other ? "Comparing" : "Averaging", done);
  };
  if (!repeat && !pipeline_->derive(task, analysis, {simulation_ ? runs_ : 0, status_.steps_taken}, progress))
    return std::nullopt;

  double seconds = 0;
  for (int side = AnalysisPipeline::sides(analysis) - 1; side >= 0; --side) {
    const Stopwatch planning;
    RenderData frame = pipeline_->plan(side, analysis);
    seconds = planning.seconds();
    if (!repeat) pipeline_->add_details(frame, side, task, analysis);

    if (simulation_) frame.time = now != nullptr ? now->observation.time : 0;
    frame.coarse = coarse;
    frame.repeat = repeat;
    frame.moved = !coarse && positions_new_;
    const std::optional<RenderMemory> target = exchanges_[side].borrow(frame.bytes(), link_.stop);
    if (!target) return std::nullopt;

    const Stopwatch writing;
    pipeline_->maker(side, analysis).write(frame, *target);
    seconds += writing.seconds();
    exchanges_[side].publish(std::move(frame));
  }
  pictured_ = true;
  picture_stale_ = false;
  frame_stale_ = coarse;
  positions_new_ = positions_new_ && coarse;
  return seconds;
}

void LiveScheduler::start_comparison() {
  std::optional<SumSnapshot> sum;
  if (!request_.analysis.is_direct()) compared_ = true;
  if (!map_stale_ && request_.analysis.is_direct()) {
    if (status_.used.method == Method::multilevel) status_.rival_kernel = &devices_.cpu().fastest_kernel();
    sum = {.charges = pipeline_->sum().download_charges(),
           .rival_task = {request_.task.grid, request_.task.potential, with_defaults(*status_.rival_kernel)},
           .rival_plan = devices_.has_gpu() ? pipeline_->sum().plan() : SumPlan{},
           .values = pipeline_->sum().download_values(),
           .levels = request_.analysis.levels};
    compared_ = true;
  }
  std::optional<StepSnapshot> step;
  if (simulation_ && std::ssize(request_.structure->atoms) <= kMaxComparedAtoms) {
    if (const auto& frame = simulation_->last_snapshot())
      step = {request_.structure, simulation_->clusters(), request_.dynamics, simulation_->system().cell, *frame,
              !devices_.has_gpu()};
  }
  if (!sum && !step) return;
  // Beside a GPU the CPU is free. Otherwise the two would slow each other, so they take turns.
  comparison_ =
      std::async(is_cpu_free() ? std::launch::async : std::launch::deferred,
                 [&cpu = devices_.cpu(), generation = generation_, sum = std::move(sum), step = std::move(step)] {
                   const Stopwatch watch;
                   Comparison result{.generation = generation};
                   if (sum) result.sum = compare_sum(cpu, *sum);
                   if (step) result.step = compare_step(cpu, *step);
                   result.seconds = watch.seconds();
                   return result;
                 });
}

void LiveScheduler::finish_comparison() {
  if (!comparison_.valid() || comparison_.wait_for(std::chrono::seconds(0)) == std::future_status::timeout) return;
  const Comparison result = comparison_.get();
  const double now = clock_.seconds();
  if (result.generation != generation_) {
    compared_ = !request_.analysis.is_direct();
    return;
  }
  next_comparison_ = now + std::max(0.5, 8 * result.seconds);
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

bool LiveScheduler::show_progress(const char* activity, double done) {
  status_.activity = activity;
  status_.progress = done;
  link_.report(status_);
  return !link_.stop.stop_requested();
}

}  // namespace molvolt
