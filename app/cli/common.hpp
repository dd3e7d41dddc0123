#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "app/cli/options.hpp"
#include "app/state/molecule.hpp"
#include "compute/engine/devices.hpp"

// The steps that several commands start or end with.
namespace molvolt::cli {

using Json = nlohmann::ordered_json;

void tell(const std::string& news);  // on standard error
void tell_notes(const Structure& structure);
void tell_device(Devices& devices, const Options& options);  // unless the user named it
std::string to_text(const Json& value);
void print_json(const Json& object);
Json to_json(const Vec3d& vector);
Json to_json(const Grid& grid);

// The options' settings, with the kernel that they name on this device.
Settings settings_for(const Options& options, Device& device);
// The same, with the isosurfaces' level too.
Settings picture_settings(const Options& options, Device& device, const Document& document);

// From the files, or the first sample if there are none. They tell what the user should know of it.
Document open_all_frames(const Options& options);
Document open_one_frame(const Options& options);
Molecule open_for_forces(const Options& options);

// Refuses, before any work is done, an output with another extension or with no place to go.
void check_output(const char* flag, const std::filesystem::path& path, const char* extension);

}  // namespace molvolt::cli
