#pragma once

#include <string>

#include "compute/core/progress.hpp"

namespace molvolt::cli {

// A progress bar appears on standard error once the work has turned out long: as a bar on a terminal, else a line now
// and then.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label) : label_(std::move(label)) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(double done);

 private:
  std::string label_;
  Stopwatch watch_;
  double next_time_ = 0.5;
  bool on_screen_ = false;
};

}  // namespace molvolt::cli
