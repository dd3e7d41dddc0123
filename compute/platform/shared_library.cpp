#include "compute/platform/shared_library.hpp"

#include <dlfcn.h>
#include <link.h>

#include <filesystem>

namespace molvolt {

void* load_library(const char* file) { return dlopen(file, RTLD_NOW); }

void* load_own_library(const char* file) {
  static const char inside = 0;
  Dl_info info;
  link_map* code = nullptr;
  if (dladdr1(&inside, &info, reinterpret_cast<void**>(&code), RTLD_DL_LINKMAP) == 0) return nullptr;
  std::error_code error;
  const std::filesystem::path folder =
      std::filesystem::canonical(*code->l_name == 0 ? "/proc/self/exe" : code->l_name, error).parent_path();
  for (const std::filesystem::path& path : {folder / file, folder / "../lib/molvolt" / file})
    if (exists(path, error)) return load_library(path.c_str());
  return nullptr;
}

void* find_function(void* library, const char* name) { return library == nullptr ? nullptr : dlsym(library, name); }

}  // namespace molvolt
