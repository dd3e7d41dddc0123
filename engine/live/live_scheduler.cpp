#include "engine/live/live_scheduler.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "compute/core/errors.hpp"
#include "engine/settings/dependence.hpp"

namespace molvolt {
namespace {

constexpr double kPieceSeconds = 0.002;  // the GPU is shared with drawing, so work comes in short pieces
constexpr double kBatchSeconds = 0.001;  // of dynamics; drawing often has to wait for one
// Dynamics gets at least this long between two maps, or a window that no screen paces would take the whole GPU.
constexpr double kLeastDynamicsSeconds = 0.004;
constexpr double kCoarseSeconds = 0.05;  // what the coarse map may take
constexpr double kGraceSeconds = 0.1;    // a map is finished within this, even if no longer wanted
constexpr double kTableSeconds = 0.3;    // between two tables of a moving surface; nobody reads faster
constexpr Index kMinimiseSteps = 500;

bool same_field(const LiveRequest& a, const LiveRequest& b) {
  return a.structure == b.structure && a.analysis.charged == b.analysis.charged &&
         a.analysis.enclosure.present == b.analysis.enclosure.present &&
         a.task.without_kernel() == b.task.without_kernel();
}

}  // namespace

LiveScheduler::LiveScheduler(Devices& devices, std::span<RenderExchange> exchanges, Link link)
    : devices_(devices), exchanges_(exchanges), link_(std::move(link)) {}

std::optional<double> LiveScheduler::work() {
  try {
    end_stage("other");
    adopt(link_.newest_request());
    if (!pipeline_) return std::nullopt;
    run_exclusive_work();
    if (pictured_) run_dynamics();  // a long minimisation must not keep the molecule off the screen
    // While atoms move, a map is made when the window can take it, and dynamics has had its turn.
    const bool due = !playing() || !pictured_ || (owed_to_dynamics_ <= 0 && exchanges_[0].has_target());
    if (due && (atoms_moved_ || map_stale_ || race_.wants_map())) update_map();
    if (due && data_stale_ && !map_stale_) publish(request_.task);
    if (pictured_ && update_further_entry()) return 0;
    race_.keep_up(playing(), map_stale_ ? nullptr : &pipeline_->field(), simulation_.get());
    end_stage("race");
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
    // A blow-up leaves the last snapshot to show. After anything else, trying again would fail again.
    if (dynamic_cast<const BlowUp*>(&error) == nullptr) return std::nullopt;
    atoms_moved_ = true;
  }
  status_.activity = nullptr;
  link_.report(status_);
  if (playing() || atoms_moved_ || map_stale_ || data_stale_ || !history_.is_at(request_.controls.rewind)) return 0;
  if (race_.has_work()) return 0.02;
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
    map_stale_ = true;
    status_.method = pipeline_->field().expected_method(request.task);
    race_.restart_maps(same_field(request, old));
  }
  if (request.analysis != old.analysis || (request.analysis.patch_level && request.controls != old.controls))
    data_stale_ = true;
  const auto alignment = [](const AnalysisRequest& analysis) {
    return analysis.statistic == Statistic::none ? nullptr : analysis.aligned;
  };
  if (request.analysis.charged != old.analysis.charged || request.analysis.at_ph != old.analysis.at_ph ||
      request.analysis.enclosure.present != old.analysis.enclosure.present ||
      request.analysis.anchored != old.analysis.anchored || alignment(request.analysis) != alignment(old.analysis) ||
      request.pose.atoms != old.pose.atoms ||
      (request.structure != old.structure &&
       (request.analysis.charged || request.analysis.enclosure.present || request.pose.atoms)))
    atoms_moved_ = true;
  if (request.controls.resets != done_.resets || starts_new_run(old.dynamics, request.dynamics) ||
      request.pose.atoms != old.pose.atoms ||
      (simulation_ && (request.pose.frame != old.pose.frame || request.task.file_map)))
    reset_dynamics();
  if (request.pose.frame != shown_frame_ &&
      (request.pose.frame != old.pose.frame || request.structure != old.structure))
    atoms_moved_ = true;
  if (!simulation_) return;
  if (request.dynamics.launch != old.dynamics.launch) status_.step.own.start_anew();
  simulation_->adjust(request.dynamics);
  simulation_->hold(request.restraints);
}

void LiveScheduler::run_exclusive_work() {
  if (request_.exclusive_work == exclusive_work_done_) return;
  exclusive_work_done_ = request_.exclusive_work;
  race_.wait();
  if (exclusive_work_done_) (*exclusive_work_done_)(pipeline_->field().charges().download(), link_.stop);
}

void LiveScheduler::reset_dynamics() {
  atoms_moved_ = atoms_moved_ || simulation_ != nullptr;
  simulation_.reset();
  done_.resets = request_.controls.resets;
  batch_steps_ = 1;
  history_.clear();
  race_.restart_steps();
}

Simulation& LiveScheduler::simulation() {
  if (!simulation_) {
    const Pose& pose = request_.pose;
    if (pose.atoms) posed_ = posed(*request_.structure, *pose.atoms, centre_of(*request_.structure), pose.cell);
    simulation_ = std::make_unique<Simulation>(devices_.chosen(), pose.atoms ? posed_ : *request_.structure,
                                               request_.dynamics, pose.atoms ? 0 : pose.frame);
    simulation_->hold(request_.restraints);
    ++runs_;
    race_.begin_run();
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
    history_.drop_future();
    minimise(kMinimiseSteps);
  }
  const Index single_steps = asked.steps - std::exchange(done_.steps, asked.steps);
  const Index steps = playing() ? batch_steps_ : single_steps;
  if (steps <= 0 && simulation_ && !simulation_->is_observed()) record_observation();
  if (steps <= 0) return rewind(asked.rewind);
  history_.drop_future();

  const bool starting = !simulation().last_snapshot();
  if (starting) history_.record(simulation_->observe());
  const double step_seconds = simulation_->advance(steps) / static_cast<double>(steps);
  end_stage("dynamics");
  status_.steps_taken += steps;
  race_.record_step(step_seconds);
  atoms_moved_ = true;
  // A measured time may include drawing, which must not count as a turn for dynamics.
  fastest_step_ = starting ? step_seconds : std::min(fastest_step_, step_seconds);
  owed_to_dynamics_ -= fastest_step_ * static_cast<double>(steps);
  batch_steps_ = std::clamp<Index>(std::llround(kBatchSeconds / step_seconds), 1, 4 * steps);
}

void LiveScheduler::rewind(int pictures) {
  if (!simulation_ || atoms_moved_ || history_.is_at(pictures)) return;
  simulation_->restore(history_.go_to(pictures));
  atoms_moved_ = true;
}

// While a large system plays, only some pictures get their energies and a place in the history.
void LiveScheduler::record_observation() {
  constexpr double kMostShare = 0.07;  // of the time
  if (!simulation_ || !simulation_->last_snapshot()) return;
  if (playing() && !request_.restraints.grab && !simulation_->can_afford_to_observe(kMostShare)) return;
  history_.record(simulation_->observe());
  end_stage("energies");
}

void LiveScheduler::end_stage(const char* name) { add_time(status_.stages, name, in_stage_.lap()); }

void LiveScheduler::take_positions() {
  atoms_moved_ = has_preview_ = false;
  picture_stale_ = map_stale_ = positions_new_ = true;
  pipeline_->place(simulation_ ? simulation_->pose(request_.pose.frame) : request_.pose, request_.analysis);
  shown_frame_ = request_.pose.frame;
}

void LiveScheduler::update_map() {
  if (atoms_moved_) record_observation();
  const Stopwatch watch;
  if (atoms_moved_) take_positions();
  const double taking = watch.seconds();
  end_stage("positions");

  map_stale_ = true;
  Stopwatch solving;
  const AnalysisRequest& analysis = request_.analysis;
  const bool needs_whole_grid =
      analysis.statistic != Statistic::none || (analysis.other && (analysis.other->map || analysis.other->ions > 0));
  if (!solve(request_.task, (picture_stale_ || data_stale_) && !needs_whole_grid)) {
    if (projected_seconds_ == 0) return;
    const FieldTask coarse =
        pipeline_->field().preview_of(request_.task, std::cbrt(projected_seconds_ / kCoarseSeconds));
    if (!solve(coarse, false) || !publish(coarse)) return;
    owed_to_dynamics_ = watch.seconds();
    has_preview_ = true;
    if (playing() || !is_wanted("Computing the map", 0)) return;  // the full map waits for a pause
    solving = {};
    if (!solve(request_.task, false)) return;
  }

  map_stale_ = false;
  const SolveReport& report = pipeline_->field().report();
  status_.method = report.method;
  status_.solved = report;
  const double solved = taking + solving.seconds();
  race_.record_sum(report.seconds);
  const Stopwatch publishing;
  race_.record_update(solved, publish(request_.task));
  owed_to_dynamics_ =
      std::clamp(solved + (race_.is_cpu_free() ? 0 : publishing.seconds()), kLeastDynamicsSeconds, kSlowMapSeconds);
}

// One that fails is not tried again until it is asked for in another way.
bool LiveScheduler::update_further_entry() {
  further_.resize(request_.further.size());
  for (std::size_t n = 0; n < further_.size(); ++n) {
    const FurtherEntry& wanted = request_.further[n];
    auto& [pipeline, sent] = further_[n];
    if (std::exchange(sent, wanted) == wanted) continue;
    if (!pipeline || pipeline->structure() != wanted.structure) {
      pipeline.reset();  // so that its memory is free for the next
      pipeline = std::make_unique<AnalysisPipeline>(devices_.chosen(), wanted.structure);
    }
    const Stopwatch watch;
    const auto progress = [&](double done) {
      return watch.seconds() < kGraceSeconds || (show_progress("Computing another molecule's map", done) &&
                                                 link_.newest_request().further == request_.further);
    };
    try {
      RenderData data = wanted.compute(*pipeline, progress);
      RenderExchange& exchange = exchanges_[kFirstFurtherExchange + n];
      const std::optional<RenderMemory> target = exchange.borrow(data.bytes(), link_.stop);
      if (!target) return false;
      pipeline->maker(0, {}).write(data, *target);
      exchange.publish(std::move(data));
    } catch (const Cancelled&) {
      sent.reset();
    }
    return true;
  }
  return false;
}

// Returns false if the map is no longer wanted, or if it turns out slow; then `projected_seconds_` says how slow.
bool LiveScheduler::solve(const FieldTask& task, bool give_up_if_slow) {
  constexpr double kEnoughToProject = 0.02;
  projected_seconds_ = 0;
  const Stopwatch watch;
  const auto progress = [&](double done) {
    const double elapsed = watch.seconds();
    if (give_up_if_slow && elapsed > kEnoughToProject && done > 0 && elapsed / done > kSlowMapSeconds) {
      projected_seconds_ = elapsed / done;
      return false;
    }
    return elapsed < kGraceSeconds || is_wanted("Computing the map", done);
  };
  // A map that is only being timed again starts from nothing, as the first did.
  const bool follows_last = picture_stale_ && pictured_;
  if (!pipeline_->field().solve(task, {progress, kPieceSeconds, follows_last})) return false;
  race_.record_atoms(pipeline_->maker(0, {}).atoms(), follows_last);
  end_stage("map");
  return true;
}

bool LiveScheduler::is_wanted(const char* activity, double done) {
  LiveRequest newest = link_.newest_request();
  if (!has_preview_) {  // while the user drags, each map that is begun is shown
    newest.pose = {newest.pose.frame, request_.pose.atoms, request_.pose.cell};
    newest.analysis.at_ph = request_.analysis.at_ph;
  }
  return show_progress(activity, done) && newest.structure == request_.structure && newest.task == request_.task &&
         newest.exclusive_work == request_.exclusive_work && newest.pose == request_.pose &&
         newest.analysis == request_.analysis && newest.controls == request_.controls;
}

// Sends the window the render data of the field's map, which is for this task. Returns the seconds that meshing and
// writing it took, without the wait for the window, and without whatever else the analysis asks for.
std::optional<double> LiveScheduler::publish(const FieldTask& task) {
  const bool coarse = task.grid != request_.task.grid;
  const bool repeat = !picture_stale_ && !data_stale_;
  AnalysisRequest analysis = repeat ? AnalysisRequest{.levels = request_.analysis.levels} : request_.analysis;
  if (playing() && clock_.seconds() < next_tables_) analysis.patch_level.reset();
  if (analysis.patch_level) next_tables_ = clock_.seconds() + kTableSeconds;
  data_stale_ = !repeat;  // until it is sent

  const Stopwatch deriving;
  const auto progress = [&](double done) {
    return deriving.seconds() < kGraceSeconds || is_wanted(pipeline_->deriving(analysis), done);
  };
  if (!repeat && !pipeline_->derive(task, analysis, {simulation_ ? runs_ : 0, status_.steps_taken}, progress))
    return std::nullopt;

  double seconds = 0;
  for (int side = AnalysisPipeline::sides(analysis) - 1; side >= 0; --side) {
    const Stopwatch planning;
    RenderData data = pipeline_->plan(side, analysis);
    seconds = planning.seconds();
    end_stage("isosurfaces");
    if (!repeat) pipeline_->add_details(data, side, task, analysis);
    end_stage("surfaces and lines");

    if (simulation_) data.time = simulation_->time();
    data.coarse = coarse;
    data.repeat = repeat;
    data.moved = !coarse && positions_new_;
    const std::optional<RenderMemory> target = exchanges_[side].borrow(data.bytes(), link_.stop);
    if (!target) return std::nullopt;
    end_stage("waiting for the window");

    const Stopwatch writing;
    pipeline_->maker(side, analysis).write(data, *target);
    seconds += writing.seconds();
    end_stage("writing");
    exchanges_[side].publish(std::move(data));
  }
  pictured_ = true;
  picture_stale_ = false;
  data_stale_ = coarse;
  positions_new_ = positions_new_ && coarse;
  return seconds;
}

bool LiveScheduler::show_progress(const char* activity, double done) {
  status_.activity = activity;
  status_.progress = done;
  link_.report(status_);
  return !link_.stop.stop_requested();
}

}  // namespace molvolt
