#include "app/cli/exit_report.hpp"

#include <cstdio>
#include <new>

#include "compute/core/errors.hpp"
#include "compute/platform/unfinished_file.hpp"

namespace molvolt::cli {

ExitReport exit_report_of(const std::function<void()>& work) {
  using std::string_literals::operator""s;
  try {
    remove_unfinished_files_on_signals();
    work();
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) return {kFailure, "standard output could not be written"};
    return {};
  } catch (const UsageError& error) {
    return {kBadOptions, error.what() + "\nRun with --help for the options."s};
  } catch (const NoOpenGl& error) {
    return {kNoOpenGl, error.what() + "; molvolt doctor says what to install"s};
  } catch (const DeviceFault& error) {
    return {kFailure, error.what() + "; --backend cpu does without it"s};
  } catch (const OutOfMemory& error) {
    return {kFailure, error.what() + (error.spacing > 0 ? ""s : "; a larger --spacing takes less"s)};
  } catch (const std::bad_alloc&) {
    return {kFailure, "out of memory"};
  } catch (const std::exception& error) {
    return {kFailure, error.what()};
  }
}

}  // namespace molvolt::cli
