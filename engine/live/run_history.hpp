#pragma once

#include <deque>

#include "engine/live/live.hpp"

namespace molvolt {

// A run history keeps the states behind a run's recent pictures, so that the user can go back to one. It keeps the
// status's `energies` and `rewindable` in step with them.
class RunHistory {
 public:
  explicit RunHistory(LiveStatus& status) : status_(status) {}

  void clear();
  void record(const Snapshot& now);  // it does nothing while the run is rewound

  // Whether the run is as far back as is asked, or else as far as it can go.
  bool is_at(int pictures_back) const { return std::min(pictures_back, status_.rewindable) == rewound_; }
  const RunState& go_to(int pictures_back);

  void drop_future();  // before a rewound run goes on

 private:
  LiveStatus& status_;
  std::deque<RunState> past_;  // for the last of the status's energies
  int rewound_ = 0;
};

}  // namespace molvolt
