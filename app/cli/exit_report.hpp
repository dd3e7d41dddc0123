#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace molvolt::cli {

enum ExitStatus : std::uint8_t { kSuccess = 0, kFailure = 1, kBadOptions = 2, kNoOpenGl = 3 };

struct ExitReport {
  ExitStatus status = kSuccess;
  std::string message;
};

// Runs a program's work, and puts what it throws into words.
ExitReport exit_report_of(const std::function<void()>& work);

}  // namespace molvolt::cli
