#include "compute/platform/user_folders.hpp"

#include <cstdlib>

namespace molvolt {
namespace {

std::filesystem::path user_folder(const char* variable, const char* within_home) {
  const char* named = std::getenv(variable);
  const char* home = std::getenv("HOME");
  using std::filesystem::path;
  return (named != nullptr && *named == '/' ? named : path(home != nullptr ? home : ".") / within_home) / "molvolt";
}

}  // namespace

std::filesystem::path config_folder() { return user_folder("XDG_CONFIG_HOME", ".config"); }
std::filesystem::path state_folder() { return user_folder("XDG_STATE_HOME", ".local/state"); }
std::filesystem::path cache_folder() { return user_folder("XDG_CACHE_HOME", ".cache"); }

}  // namespace molvolt
