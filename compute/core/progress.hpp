#pragma once

#include <chrono>
#include <functional>

namespace molvolt {

// Long work calls this with the share that is done, and gives up when it returns false.
using Progress = std::function<bool(double done)>;

inline bool ignore_progress(double /*done*/) { return true; }

// A good time between two calls, where someone only watches.
constexpr double kProgressSeconds = 0.1;

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace molvolt
