#pragma once

#include <future>
#include <optional>

#include "compute/device/devices.hpp"
#include "compute/field/field.hpp"
#include "engine/live/live.hpp"

namespace molvolt {

// The CPU race fills the timing panel. It records how long the window's own maps and steps take, and now and then has
// the CPU repeat them, for its time and for the error against float64. A sum over pairs has its map raced, and
// so has the Poisson–Boltzmann solver beside a GPU.
class CpuRace {
 public:
  // It reads the request as the scheduler changes it, and writes the status's races.
  CpuRace(Devices& devices, const LiveRequest& request, LiveStatus& status)
      : devices_(devices), request_(request), status_(status) {}

  // Each forgets what was measured before a change.
  void restart_maps(bool is_same_field);
  void restart_steps();
  void begin_run() { is_repeated_ = false; }

  void record_sum(double kernel_seconds) { status_.kernel.own.add(clock_.seconds(), kernel_seconds); }
  void record_atoms(const Atoms& atoms, bool follows_last);  // of each map
  void record_update(double sum_seconds, std::optional<double> mesh_seconds);
  void record_step(double seconds) { status_.step.own.add(clock_.seconds(), seconds); }

  // A map that has not changed is made a few more times, so that its time is a median.
  bool wants_map() const { return lacks_timings() && clock_.seconds() >= next_timing_; }
  bool has_work() const { return lacks_timings() || !is_repeated_ || repeat_.valid(); }

  // Takes in a finished repeat, and starts the next if it is due. Either pointer is null if there is none to repeat.
  void keep_up(bool playing, const Field* field, const Simulation* simulation);
  void wait() const;  // until the CPU is free

  // Whether the CPU can work beside the window's device without slowing it.
  bool is_cpu_free() const { return devices_.has_gpu() && request_.task.kernel.variant->backend != Backend::cpu; }

 private:
  // A Repeat is what the CPU measured when it repeated a map, a step or both.
  struct Repeat {
    int generation;
    std::optional<SumComparison> sum;
    std::optional<StepComparison> step;
    double seconds;
  };

  bool solves_pb() const { return request_.task.potential.has_boundary() && !request_.task.file_map; }
  bool races_map() const;
  bool lacks_timings() const;
  const KernelVariant& rival_kernel() const;
  void start_repeat(const Field* field, const Simulation* simulation);
  void finish_repeat();

  Devices& devices_;
  const LiveRequest& request_;
  LiveStatus& status_;
  Stopwatch clock_;
  double copy_seconds_ = 0;   // of the last repeat's input, for which the worker stood still
  int generation_ = 0;        // counts the changes that outdate a repeat under way
  bool is_repeated_ = false;  // the CPU has been given the present job at least once
  double next_timing_ = 0, next_repeat_ = 0;
  Atoms atoms_, atoms_before_;  // of the last map, and of the one that its solve started from, if any
  std::future<Repeat> repeat_;
};

}  // namespace molvolt
