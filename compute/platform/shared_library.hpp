#pragma once

namespace molvolt {

// Null if the library cannot be loaded. It is never unloaded.
void* load_library(const char* file);

// The same for one of molvolt's own, which lies beside the running code, or in lib/molvolt of its installation.
void* load_own_library(const char* file);

// Null if the library is null, or lacks the function.
void* find_function(void* library, const char* name);

}  // namespace molvolt
