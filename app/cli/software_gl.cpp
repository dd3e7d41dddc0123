#include "app/cli/software_gl.hpp"

#include <cstdlib>
#include <filesystem>
#include <string>

#include "compute/platform/process.hpp"
#include "compute/platform/user_folders.hpp"

namespace molvolt {

// EGL reads its list of drivers once, when it is first used, so the process must start anew.
void restart_with_software_gl(char** argv) {
  constexpr const char* kDrivers = "__EGL_VENDOR_LIBRARY_FILENAMES";
  const std::string driver = cache_folder() / "software-gl/driver.json";
  const char* tried = std::getenv(kDrivers);
  if (std::error_code ignored; !std::filesystem::exists(driver, ignored) || (tried != nullptr && tried == driver))
    return;
  restart_with_variable(kDrivers, driver.c_str(), argv);
}

}  // namespace molvolt
