#include <cstdio>
#include <new>

#include "app/cli/command_line.hpp"
#include "app/gui/software_gl.hpp"
#include "compute/model/errors.hpp"
#include "compute/user/user_kernel.hpp"
#include "render/gl.hpp"

namespace {

enum ExitStatus : std::uint8_t { kSuccess = 0, kFailure = 1, kBadOptions = 2, kNoOpenGl = 3 };

int fail(ExitStatus status, const char* what, const char* advice = "") {
  std::fprintf(stderr, "molvolt: %s%s\n", what, advice);
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc == 2 && argv[1] == std::string_view(molvolt::user::kSandboxFlag)) {
      molvolt::user::serve_sandbox();
      return kSuccess;
    }
    molvolt::cli::run(argc, argv);
    return std::fflush(stdout) == 0 ? kSuccess : fail(kFailure, "standard output could not be written");
  } catch (const molvolt::UsageError& error) {
    return fail(kBadOptions, error.what(), "\nRun with --help for the options.");
  } catch (const molvolt::gl::NoDriver& error) {
    molvolt::restart_with_software_gl(argv);
    return fail(kNoOpenGl, error.what(), "; ./run fetches a software OpenGL driver");
  } catch (const std::bad_alloc&) {
    return fail(kFailure, "out of memory");
  } catch (const std::exception& error) {
    return fail(kFailure, error.what());
  }
}
