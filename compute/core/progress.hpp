#pragma once

#include <chrono>
#include <functional>
#include <utility>

namespace molvolt {

// Long work calls this with the share that is done, and gives up when it returns false.
using Progress = std::function<bool(double done)>;

inline bool ignore_progress(double /*done*/) { return true; }

// This is a good time between two calls, if they only feed a display of progress.
constexpr double kProgressSeconds = 0.1;

// A Stopwatch measures the wall-clock time since it was made.
class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }
  double lap() { return std::exchange(*this, {}).seconds(); }  // and starts again

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

// For a piece of work that takes the whole from one share to another. It must not outlive the whole's function.
inline Progress part_of(const Progress& whole, double from, double to) {
  return [&whole, from, to](double done) { return whole(from + (to - from) * done); };
}

}  // namespace molvolt
