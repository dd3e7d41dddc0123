#pragma once

#include <filesystem>

// molvolt's own folders, by the XDG Base Directory Specification. They may not exist yet.
namespace molvolt {

std::filesystem::path config_folder();  // tuning
std::filesystem::path state_folder();   // unsaved scenes
std::filesystem::path cache_folder();   // what ./run fetches

}  // namespace molvolt
