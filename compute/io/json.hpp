#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>

#include "compute/core/sum_job.hpp"

// What molvolt's JSON files and its JSON output share.
namespace molvolt {

using Json = nlohmann::ordered_json;

std::string to_text(const Json& value, int indent = -1);

inline Json to_json(const Vec3d& vector) { return {vector.x, vector.y, vector.z}; }

// With the fields that are not 0.
void to_json(Json& json, const LaunchSettings& launch);
void from_json(const Json& json, LaunchSettings& launch);

// Refuses a file that is not of this format, or is of a later version of it.
Json read_versioned(const std::filesystem::path& path, const char* format, int version);
void write_versioned(const std::filesystem::path& path, const char* format, int version, const Json& contents);

}  // namespace molvolt
