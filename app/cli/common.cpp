#include "app/cli/common.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "compute/io/fields.hpp"
#include "compute/io/output_file.hpp"
#include "compute/model/errors.hpp"
#include "compute/prepare/prepare.hpp"

namespace molvolt::cli {

void tell(const std::string& news) { fmt::print(stderr, "molvolt: {}\n", news); }

void tell_notes(const Structure& structure) {
  for (const std::string& note : structure.notes) tell(fmt::format("{}: {}", structure.source, note));
  if (!structure.report) return;
  tell(fmt::format("{}: prepared {}", structure.source, summary_of(structure, *structure.report)));
  for (const Finding& finding : structure.report->left_out)
    tell(fmt::format("{}: left out {}", structure.source, describe(finding)));
}

void tell_device(Devices& devices, const Options& options) {
  if (options.backend) return;
  tell(devices.has_gpu()
           ? fmt::format("computing with CUDA on the {}", devices.chosen().name())
           : fmt::format("{}; computing on the CPU ({})", devices.why_no_gpu(), devices.cpu().resources()));
}

std::string to_text(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

void print_json(const Json& object) { fmt::print("{}\n", to_text(object)); }

Json to_json(const Grid& grid) {
  return {{"shape", {grid.shape.x, grid.shape.y, grid.shape.z}},
          {"origin", to_json(grid.origin)},
          {"spacing", to_json(grid.spacing)}};
}

Json to_json(const Vec3d& vector) { return {vector.x, vector.y, vector.z}; }

Settings settings_for(const Options& options, Device& device) {
  const auto table = device.kernels();
  const KernelVariant* variant = options.kernel.empty() ? &table.front() : find_kernel(table, options.kernel);
  if (variant == nullptr) {
    std::vector<const char*> names;
    for (const KernelVariant& row : table) names.push_back(row.name);
    throw UsageError(fmt::format("--kernel {}: the {} back end has {}", excerpt(options.kernel),
                                 name_of(device.backend()), fmt::join(names, " and ")));
  }
  Settings settings = options.settings;
  settings.kernel = configure(*variant, options.launch, settings.potential.model);
  for (const Tunable& tunable : table.front().tunables) {
    if (options.launch.*tunable.field != 0 && settings.kernel.launch.*tunable.field == 0)
      tell(fmt::format("the {} kernel has no use for --{}", variant->name, tunable.flag));
  }
  return settings;
}

Settings picture_settings(const Options& options, Device& device, const Document& document) {
  Settings settings = settings_for(options, device);
  settings.shows_file_map = document.map != nullptr;
  set_level(settings, options.level ? *options.level / settings.potential.units_per_kcal()
                                    : default_level(settings, *document.molecule));
  return settings;
}

Document open_all_frames(const Options& options) {
  Document document = open_document(options.origin);
  tell_notes(*document.molecule);
  return document;
}

Document open_one_frame(const Options& options) {
  Document document = open_all_frames(options);
  if (const Structure& structure = *document.molecule; structure.frame_count > 1)
    tell(fmt::format("{}: using the first of {} frames; --frame picks another", structure.source,
                     structure.frame_count));
  return document;
}

Molecule open_for_forces(const Options& options) {
  const Document document = open_one_frame(options);
  if (document.map) throw InputError(document.map->source, "a structure is needed here, not a map");
  if (const Structure& structure = *document.molecule; structure.uncharged > 0)
    tell(fmt::format("{}: the {} with no charges cannot be simulated, for want of a force field", structure.source,
                     counted(structure.uncharged, "atom")));
  return document.molecule;
}

void check_output(const char* flag, const std::filesystem::path& path, const char* extension) {
  if (in_capitals(path.extension().string()) != in_capitals(extension))
    throw UsageError(fmt::format("{} {}: the name must end in {}", flag, path.string(), extension));
  require_writable(path);
}

}  // namespace molvolt::cli
