#include "compute/platform/shared_library.hpp"

#include <dlfcn.h>

namespace molvolt {

void* load_library(const char* file) { return dlopen(file, RTLD_NOW); }

void* find_function(void* library, const char* name) { return library == nullptr ? nullptr : dlsym(library, name); }

}  // namespace molvolt
