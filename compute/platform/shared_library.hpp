#pragma once

#include <filesystem>

namespace molvolt {

// Null if the library cannot be loaded. It is never unloaded.
void* load_library(const char* file);

// The same for one of molvolt's own, which lies beside the running code, or in lib/molvolt of its installation.
void* load_own_library(const char* file);

// The program that has the running code: this process's own, or for libmolvolt.so the molvolt that comes with it.
std::filesystem::path own_program();

// Null if the library is null, or lacks the function.
void* find_function(void* library, const char* name);

}  // namespace molvolt
