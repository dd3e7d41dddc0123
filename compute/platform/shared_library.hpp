#pragma once

namespace molvolt {

// Null if the library cannot be loaded. It is never unloaded.
void* load_library(const char* file);

// Null if the library is null, or lacks the function.
void* find_function(void* library, const char* name);

}  // namespace molvolt
