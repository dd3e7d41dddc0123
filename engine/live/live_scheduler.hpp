#pragma once

#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <stop_token>

#include "compute/device/devices.hpp"
#include "engine/live/live.hpp"
#include "engine/live/render_exchange.hpp"
#include "engine/pipeline/analysis_pipeline.hpp"

namespace molvolt {

// Decides what the worker does next, and does it: dynamics, a map, a frame or a measurement. All of
// it runs on the worker's thread.
class LiveScheduler {
 public:
  struct Link {
    std::stop_token stop;
    std::function<LiveRequest()> newest_request;
    std::function<void(const LiveStatus&)> report;
  };

  // There is an exchange for each side of the picture.
  LiveScheduler(Devices& devices, std::span<RenderExchange> exchanges, Link link);

  // Does one short piece of work. Returns the seconds that may pass before the next is due, unless a
  // new request comes; nothing if there is no more to do.
  std::optional<double> work();

 private:
  struct Comparison {
    int generation;
    std::optional<SumComparison> sum;
    std::optional<StepComparison> step;
    double seconds;
  };

  void adopt(const LiveRequest& request);
  void run_exclusive_work();
  void forget_timings(bool of_rival);
  void reset_dynamics();
  void run_dynamics();
  Simulation& simulation();
  void minimise(Index steps);
  void remember_frame();
  void rewind(int pictures);
  void drop_future();
  void take_positions();
  void update_map();
  std::optional<double> sum(const SumTask& task, bool give_up_if_slow);
  std::optional<double> publish(const SumTask& task);
  bool is_wanted(const char* activity, double done);
  void start_comparison();
  void finish_comparison();
  bool show_progress(const char* activity, double done);
  bool is_cpu_free() const { return devices_.has_gpu() && request_.task.kernel.variant->backend != Backend::cpu; }
  bool playing() const { return request_.controls.playing && !halted_; }

  Devices& devices_;
  std::span<RenderExchange> exchanges_;
  Link link_;
  Stopwatch clock_;
  LiveRequest request_;
  LiveStatus status_;

  std::unique_ptr<AnalysisPipeline> pipeline_;
  Structure posed_;  // that a run from a pose is of
  std::unique_ptr<Simulation> simulation_;
  std::deque<RunState> past_;  // for the last of the status's energies
  int rewound_ = 0;
  std::shared_ptr<const ExclusiveWork> exclusive_work_done_;
  RunControls done_;  // the presses that have been served
  bool halted_ = false;

  bool pictured_ = false;                           // a frame of this structure has been sent
  bool atoms_moved_ = false;                        // the simulation is ahead of the sum's charges
  bool picture_stale_ = false;                      // the screen shows another field than the one asked for
  bool map_stale_ = false;                          // the sum does not hold the full map that is asked for
  bool frame_stale_ = false;                        // the screen lacks the sum's map, or has other levels
  bool positions_new_ = false;                      // no full map of these positions has been drawn
  double projected_seconds_ = 0;                    // of the last sum that was given up as slow
  double owed_to_dynamics_ = 0, fastest_step_ = 0;  // seconds
  Index batch_steps_ = 1;
  int runs_ = 0;
  double next_tables_ = 0;
  Index shown_frame_ = 0;  // that the sum's charges are of, or started from

  int generation_ = 0;  // counts changes that outdate a comparison under way
  bool compared_ = false;
  double next_timing_ = 0, next_comparison_ = 0;
  std::future<Comparison> comparison_;
};

}  // namespace molvolt
