#pragma once

#include <filesystem>

namespace molvolt {

int process_id();
std::filesystem::path program_path();  // of the running program, with no links in it

// Replaces this process by a new run of the same program, with one environment variable set. Returns only on failure.
void restart_with_variable(const char* variable, const char* value, char** argv);

void die_with_parent();  // from now on, this process is killed when the thread that started it ends

[[noreturn]] void exit_without_cleanup(int status);  // runs no destructors and flushes nothing

// Has the allocator keep some freed memory. A loop that takes and frees megabytes then meets no fresh pages.
void keep_freed_memory();

}  // namespace molvolt
