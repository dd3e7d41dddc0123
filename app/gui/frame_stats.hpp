#pragma once

#include <algorithm>

#include "compute/core/progress.hpp"
#include "compute/core/vec3.hpp"

namespace molvolt {

// Rates say how fast the window has drawn and computed. A frame here is one drawing of the window.
struct Rates {
  double frames_per_second = 0, slowest_frame_seconds = 0;
  double maps_per_second = 0, mean_triangles = 0;
  double steps_per_second = 0;
};

// FrameStats counts what the window has really drawn since the count began.
class FrameStats {
 public:
  explicit FrameStats(Index steps_so_far) : first_step_(steps_so_far) {}

  void add_frame(double seconds) {
    ++frames_;
    slowest_ = std::max(slowest_, seconds);
  }

  void add_map(Index triangles) {
    ++maps_;
    triangles_ += static_cast<double>(triangles);
  }

  double seconds() const { return watch_.seconds(); }

  Rates rates(Index steps_so_far) const {
    const double time = seconds();
    return {frames_ / time, slowest_, maps_ / time, triangles_ / std::max(maps_, 1.0),
            static_cast<double>(steps_so_far - first_step_) / time};
  }

 private:
  Stopwatch watch_;
  Index first_step_;
  double frames_ = 0, slowest_ = 0, maps_ = 0, triangles_ = 0;
};

}  // namespace molvolt
