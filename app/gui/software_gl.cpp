#include "app/gui/software_gl.hpp"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <string>

namespace molvolt {
namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

// EGL reads its list of drivers once, when it is first used, so the process must start anew.
void restart_with_software_gl(char** argv) {
  constexpr const char* kDrivers = "__EGL_VENDOR_LIBRARY_FILENAMES";
  const std::string cache =
      variable("XDG_CACHE_HOME").empty() ? variable("HOME") + "/.cache" : variable("XDG_CACHE_HOME");
  const std::string driver = cache + "/molvolt/software-gl/driver.json";
  if (std::error_code ignored; !std::filesystem::exists(driver, ignored) || variable(kDrivers) == driver) return;
  if (setenv(kDrivers, driver.c_str(), 1) == 0) execv("/proc/self/exe", argv);
}

}  // namespace molvolt
