#include "app/cli/exit_report.hpp"

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>

#include "compute/core/errors.hpp"
#include "compute/platform/unfinished_file.hpp"

namespace molvolt::cli {

namespace {

// The JSON library takes memory as it frees its values. Where there is none, that cannot be caught.
void end_for_want_of_memory() {
  try {
    if (const std::exception_ptr cause = std::current_exception()) std::rethrow_exception(cause);
  } catch (const std::bad_alloc&) {
    std::fputs("molvolt: out of memory\n", stderr);
    std::_Exit(kFailure);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "molvolt: %s\n", error.what());
  }
  std::abort();
}

}  // namespace

ExitReport exit_report_of(const std::function<void()>& work) {
  using std::string_literals::operator""s;
  try {
    remove_unfinished_files_on_signals();
    std::set_terminate(end_for_want_of_memory);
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
