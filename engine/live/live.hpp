#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "compute/analysis/measures.hpp"
#include "compute/bench/cpu_repeat.hpp"
#include "compute/dynamics/simulation.hpp"
#include "compute/field/field_task.hpp"
#include "engine/pipeline/further_entry.hpp"
#include "engine/settings/controls.hpp"

// What the window and its worker say to each other: plain values, copied under a lock.
namespace molvolt {

// ExclusiveWork is work that needs the devices to itself. It is given the atoms as they are on screen.
using ExclusiveWork = std::function<void(std::span<const PointCharge>, const std::stop_token&)>;

// A LiveRequest is all that the window wants of the worker. Each replaces the one before.
struct LiveRequest {
  std::shared_ptr<const Structure> structure;
  FieldTask task;
  AnalysisRequest analysis;
  std::vector<FurtherEntry> further;
  DynamicsSettings dynamics;
  Index minimise_first = 0;  // steps of minimisation before each run starts
  RunControls controls;
  Pose pose;  // dynamics starts from it
  Restraints restraints;
  std::shared_ptr<const ExclusiveWork> exclusive_work;  // each is run once
  bool operator==(const LiveRequest&) const = default;
};

// The window has an exchange for each side of the first entry's picture, and then one for each further entry.
constexpr int kFirstFurtherExchange = 2, kExchanges = kFirstFurtherExchange + kMostFurtherEntries;

constexpr double kSlowMapSeconds = 0.4;  // a slower map is shown coarse first, and is timed only once

// A History keeps the latest measurements of one quantity, oldest first.
class History {
 public:
  struct Sample {
    double time;     // since the worker began
    double seconds;  // as measured; of many in quick succession, their median
    double median;   // of this and the last few; drawing now and then interrupts a measurement
  };

  void add(double time, double seconds);
  void start_anew() { current_ = 0; }  // what was measured so far stays in the plot, but not in `latest`
  std::optional<double> latest() const;
  int current_count() const { return current_; }
  const std::vector<Sample>& samples() const { return samples_; }

 private:
  std::vector<Sample> samples_;
  std::vector<double> pooled_;  // since the last sample
  int current_ = 0;
};

// A Race times the chosen device against its rival: the CPU's best kernel where there is a GPU, else another CPU
// kernel.
struct Race {
  History own, rival;
  std::optional<double> error;  // of the chosen device, against float64
  bool checked = false;         // its error has been looked for
};

// A LiveStatus is all that the worker reports to the window, apart from the render data.
struct LiveStatus {
  Race kernel, update, step;     // of the sum alone, of new positions to a mesh, and of a step of dynamics
  std::optional<Method> method;  // of the map, if it is a sum over pairs
  SolveReport solved;            // the last full map
  bool races_map = false;        // the CPU repeats it
  const KernelVariant* rival_kernel = nullptr;  // against a multilevel sum, the CPU's fastest
  double rival_share = 1;                       // of the grid that the rival ran on
  double evaluations = 0;                       // in one map
  std::optional<double> ceiling;                // the GPU's reciprocal square roots a second

  std::vector<Observation> energies;  // the latest, oldest first
  int rewindable = 0;                 // how many energies before the last the run can go back to
  Index steps_taken = 0;              // since the worker began
  std::vector<StageTime> stages;      // where its time has gone since then, by the wall clock

  const char* activity = nullptr;  // long work that is under way
  double progress = 0;
  int problem_count = 0;
  std::string problem;  // the latest; it has stopped any run
  bool lacked_memory = false, device_failed = false;
};

}  // namespace molvolt
