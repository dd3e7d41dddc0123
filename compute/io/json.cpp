#include "compute/io/json.hpp"

#include <fmt/format.h>

#include <array>
#include <fstream>

#include "compute/core/errors.hpp"
#include "compute/io/output_file.hpp"

namespace molvolt {
namespace {

constexpr std::array<std::pair<const char*, int LaunchSettings::*>, 3> kLaunchKeys{
    {{"block_size", &LaunchSettings::block_size},
     {"tile_atoms", &LaunchSettings::tile_atoms},
     {"points_per_thread", &LaunchSettings::points_per_thread}}};

}  // namespace

std::string to_text(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

void to_json(Json& json, const LaunchSettings& launch) {
  json = Json::object();
  for (const auto& [key, field] : kLaunchKeys)
    if (launch.*field != 0) json[key] = launch.*field;
}

void from_json(const Json& json, LaunchSettings& launch) {
  for (const auto& [key, field] : kLaunchKeys) launch.*field = json.value(key, 0);
}

Json read_versioned(const std::filesystem::path& path, const char* format, int version) {
  constexpr std::uintmax_t kMaxBytes = 16 << 20;
  constexpr int kMaxDepth = 16;
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw InputError(path.string(), "cannot be opened: " + error.message());
  if (size > kMaxBytes)
    throw InputError(path.string(), fmt::format("the file is over the limit of {} MiB", kMaxBytes >> 20));
  const auto shallow = [&](int depth, Json::parse_event_t, const Json&) {
    if (depth > kMaxDepth) throw InputError(path.string(), "the JSON is nested too deeply");
    return true;
  };
  Json json;
  try {
    json = Json::parse(std::ifstream(path), shallow);
  } catch (const Json::exception& fault) {
    const std::string_view what = fault.what();
    throw InputError(path.string(), fmt::format("this is not a file of {}, or it is damaged ({})", format,
                                                what.substr(what.find(' ') + 1, 160)));
  }
  if (!json.is_object() || json["format"] != format)
    throw InputError(path.string(), fmt::format("this is not a file of {}, or it is damaged", format));
  if (!json["version"].is_number()) throw InputError(path.string(), "its version must be a number");
  if (json["version"] > version)
    throw InputError(path.string(), "a later molvolt wrote this file, in a format that this one does not know");
  return json;
}

void write_versioned(const std::filesystem::path& path, const char* format, int version, const Json& contents) {
  Json json{{"format", format}, {"version", version}};
  json.update(contents);
  write_file(path, [&](std::ostream& out) { out << to_text(json, 1) << '\n'; });
}

}  // namespace molvolt
