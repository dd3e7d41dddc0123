#pragma once

#include <algorithm>
#include <mutex>
#include <string>
#include <vector>

namespace molvolt {

// FrameNotes gather what is found in a trajectory's frames as they are read, on any thread. Of each kind only the first
// is kept.
class FrameNotes {
 public:
  enum class Kind : std::uint8_t { split, apart, solvent_away, impossible_bond };

  void add(Kind kind, std::string text) {
    const std::scoped_lock lock(mutex_);
    if (std::ranges::count(kinds_, kind) > 0) return;
    kinds_.push_back(kind);
    texts_.push_back(std::move(text));
  }

  std::vector<std::string> all() const {
    const std::scoped_lock lock(mutex_);
    return texts_;
  }

 private:
  mutable std::mutex mutex_;
  std::vector<Kind> kinds_;
  std::vector<std::string> texts_;
};

}  // namespace molvolt
