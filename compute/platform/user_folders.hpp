#pragma once

#include <filesystem>

// molvolt's own folders, by the XDG Base Directory Specification. They may not exist yet.
namespace molvolt {

std::filesystem::path config_folder();  // for stored tuning
std::filesystem::path state_folder();   // for unsaved scenes
std::filesystem::path cache_folder();   // for what ./run fetches

}  // namespace molvolt
