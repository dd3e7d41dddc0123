#pragma once

#include <algorithm>

#include "compute/core/dynamics.hpp"
#include "compute/core/progress.hpp"
#include "compute/cpu/thread_pool.hpp"

namespace molvolt::cpu {

// A StaticPartition splits each stage of a time step into the same shares, so that the result does not depend on which
// thread took which.
class StaticPartition {
 public:
  StaticPartition(ThreadPool& pool, int atoms)
      : pool_(pool), shares_(std::clamp(atoms / kLeastAtomsPerShare, 1, pool.threads())) {}

  int shares() const { return shares_; }
  std::vector<StageTime> times;  // the seconds that each stage has taken so far

  template <class Work>
  void each_share(const char* stage, Work work) {
    const Stopwatch watch;
    pool_.run(shares_, [&](Index share) { work(static_cast<int>(share)); });
    add_time(times, stage, watch.seconds());
  }

  // Calls work(share, begin, end) with an equal part of `count` items.
  template <class Work>
  void each_part(const char* stage, int count, Work work) {
    const auto edge = [&](Index share) { return static_cast<int>(count * share / shares_); };
    each_share(stage, [&](int share) { work(share, edge(share), edge(share + 1)); });
  }

  template <class Work>
  void each_item(const char* stage, int count, Work work) {
    each_part(stage, count, [&](int /*share*/, int begin, int end) {
      for (int item = begin; item < end; ++item) work(item);
    });
  }

 private:
  static constexpr int kLeastAtomsPerShare = 48;  // below it, handing out the work costs more than it saves

  ThreadPool& pool_;
  int shares_;
};

// A Nonbonded computes the forces between atoms that no list of terms joins.
class Nonbonded {
 public:
  virtual ~Nonbonded() = default;
  virtual void forget() {}  // called when the state has been set, which outdates a neighbour list
  // Sets each atom's force, and adds to the energy. It may renew the state's neighbour list.
  virtual void compute(DynamicsState& state, bool with_energy, Forces& forces) = 0;
};

}  // namespace molvolt::cpu
