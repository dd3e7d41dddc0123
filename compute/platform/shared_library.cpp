#include "compute/platform/shared_library.hpp"

#include <dlfcn.h>
#include <link.h>

namespace molvolt {
namespace {

constexpr const char* kThisProcess = "/proc/self/exe";

// The file that has this code.
std::filesystem::path own_file() {
  static const char inside = 0;
  Dl_info info;
  link_map* code = nullptr;
  const bool is_found = dladdr1(&inside, &info, reinterpret_cast<void**>(&code), RTLD_DL_LINKMAP) != 0;
  return is_found && *code->l_name != 0 ? code->l_name : kThisProcess;
}

// Beside that file, as in a build, or else in a folder of its installation.
std::filesystem::path find_own(const char* file, const char* folder_in_installation) {
  std::error_code ignored;
  const std::filesystem::path folder = std::filesystem::canonical(own_file(), ignored).parent_path();
  return is_regular_file(folder / file, ignored) ? folder / file : folder.parent_path() / folder_in_installation / file;
}

}  // namespace

void* load_library(const char* file) { return dlopen(file, RTLD_NOW); }

void* load_own_library(const char* file) { return load_library(find_own(file, "lib/molvolt").c_str()); }

std::filesystem::path own_program() { return own_file() == kThisProcess ? kThisProcess : find_own("molvolt", "bin"); }

void* find_function(void* library, const char* name) { return library == nullptr ? nullptr : dlsym(library, name); }

}  // namespace molvolt
