#pragma once

namespace molvolt {

bool stderr_is_terminal();

// A SilencedOutput sends standard output and standard error to /dev/null. They stay so even after it is destroyed.
class SilencedOutput {
 public:
  SilencedOutput();
  SilencedOutput(const SilencedOutput&) = delete;
  SilencedOutput& operator=(const SilencedOutput&) = delete;
  ~SilencedOutput();

  void restore_stderr() const;

 private:
  int saved_stderr_;
};

}  // namespace molvolt
