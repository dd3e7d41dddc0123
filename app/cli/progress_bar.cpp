#include "app/cli/progress_bar.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "compute/platform/standard_streams.hpp"

namespace molvolt::cli {

ProgressBar::~ProgressBar() {
  if (on_screen_) std::fputs("\r\033[K", stderr);
}

void ProgressBar::show(double done) {
  const double elapsed = watch_.seconds();
  if (elapsed < next_time_ || done <= 0) return;
  constexpr int kWidth = 30;
  const std::string bar =
      fmt::format("{} [{:<{}}] {:3.0f} %, about {:.0f} s left", label_,
                  std::string(static_cast<int>(done * kWidth), '#'), kWidth, 100 * done, elapsed * (1 - done) / done);
  on_screen_ = stderr_is_terminal();
  std::fputs((on_screen_ ? "\r" + bar + "\033[K" : bar + "\n").c_str(), stderr);
  next_time_ = on_screen_ ? elapsed + 0.1 : std::max(elapsed + 5, 1.25 * elapsed);
}

}  // namespace molvolt::cli
