#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>

#include "compute/device/devices.hpp"
#include "engine/live/cpu_race.hpp"
#include "engine/live/live.hpp"
#include "engine/live/render_exchange.hpp"
#include "engine/live/run_history.hpp"
#include "engine/pipeline/analysis_pipeline.hpp"

namespace molvolt {

// The live scheduler decides what the worker does next, and does it: some steps of dynamics, a map, or the data for a
// picture. All of it runs on the worker's thread.
class LiveScheduler {
 public:
  // A Link is the scheduler's connection to the worker that runs it.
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
  void adopt(const LiveRequest& request);
  void run_exclusive_work();
  void reset_dynamics();
  void run_dynamics();
  Simulation& simulation();
  void minimise(Index steps);
  void rewind(int pictures);
  void record_observation();
  void take_positions();
  void update_map();
  bool update_further_entry();  // returns whether there was one to update
  bool solve(const FieldTask& task, bool give_up_if_slow);
  std::optional<double> publish(const FieldTask& task);
  bool is_wanted(const char* activity, double done);
  bool show_progress(const char* activity, double done);
  void end_stage(const char* name);  // which began as the last one ended
  bool playing() const { return request_.controls.playing && !halted_; }

  Devices& devices_;
  std::span<RenderExchange> exchanges_;
  Link link_;
  Stopwatch clock_, in_stage_;
  LiveRequest request_;
  LiveStatus status_;
  CpuRace race_{devices_, request_, status_};
  RunHistory history_{status_};

  std::unique_ptr<AnalysisPipeline> pipeline_;
  // A FurtherState is what has been sent of one further entry.
  struct FurtherState {
    std::unique_ptr<AnalysisPipeline> pipeline;
    std::optional<FurtherEntry> sent;
  };
  std::vector<FurtherState> further_;
  Structure posed_;  // what simulation_ runs on, if it started from a pose with atoms
  std::unique_ptr<Simulation> simulation_;
  std::shared_ptr<const ExclusiveWork> exclusive_work_done_;
  RunControls done_;  // the presses that have been served
  bool halted_ = false;

  bool pictured_ = false;         // a picture of this structure has been sent
  bool atoms_moved_ = false;      // the simulation is ahead of the field's charges
  bool picture_stale_ = false;    // the screen shows another field than the one asked for
  bool map_stale_ = false;        // the field does not hold the full map that is asked for
  bool data_stale_ = false;       // the screen lacks the field's map, or has other levels
  bool has_preview_ = false;      // the screen shows these positions, so their full map may give way to newer ones
  bool positions_new_ = false;    // no full map of these positions has been drawn
  double projected_seconds_ = 0;  // of the last solve that was given up as slow
  double owed_to_dynamics_ = 0, fastest_step_ = 0;  // seconds
  Index batch_steps_ = 1;
  int runs_ = 0;
  double next_tables_ = 0;
  Index shown_frame_ = 0;  // the frame that the field's charges are of, or that their run started from
};

}  // namespace molvolt
