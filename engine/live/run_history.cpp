#include "engine/live/run_history.hpp"

#include <algorithm>

namespace molvolt {

void RunHistory::clear() {
  past_.clear();
  rewound_ = status_.rewindable = 0;
  status_.energies.clear();
}

void RunHistory::record(const Snapshot& now) {
  constexpr std::size_t kEnergiesKept = 600;
  constexpr std::size_t kMostAtomsKept = 3'000'000;  // about 200 MB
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

const RunState& RunHistory::go_to(int pictures_back) {
  rewound_ = std::min(pictures_back, status_.rewindable);
  return past_[past_.size() - 1 - rewound_];
}

void RunHistory::drop_future() {
  for (; rewound_ > 0; --rewound_, --status_.rewindable) {
    past_.pop_back();
    status_.energies.pop_back();
  }
}

}  // namespace molvolt
