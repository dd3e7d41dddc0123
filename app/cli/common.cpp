#include "app/cli/common.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "compute/io/fields.hpp"
#include "compute/io/output_file.hpp"
#include "compute/model/errors.hpp"

namespace molvolt::cli {

void tell(const std::string& news) { fmt::print(stderr, "molvolt: {}\n", news); }

void tell_notes(const Structure& structure) {
  for (const std::string& note : structure.notes) tell(fmt::format("{}: {}", structure.source, note));
}

void tell_device(Devices& devices, const Options& options) {
  if (options.backend) return;
  tell(devices.has_gpu()
           ? fmt::format("computing with CUDA on the {}", devices.chosen().name())
           : fmt::format("{}; computing on the CPU ({})", devices.why_no_gpu(), devices.cpu().resources()));
}

void print_json(const Json& object) { fmt::print("{}\n", object.dump(-1, ' ', false, Json::error_handler_t::replace)); }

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

Settings picture_settings(const Options& options, Device& device, const Structure& structure) {
  Settings settings = settings_for(options, device);
  set_level(settings, options.level ? *options.level / settings.potential.units_per_kcal()
                                    : default_level(settings.potential, structure));
  return settings;
}

Molecule open_molecule(const Options& options) {
  Molecule molecule = options.files.empty() ? open_sample(kSamples.front()) : open_files(options.files);
  tell_notes(*molecule);
  return molecule;
}

void check_output(const char* flag, const std::filesystem::path& path, const char* extension) {
  if (in_capitals(path.extension().string()) != in_capitals(extension))
    throw UsageError(fmt::format("{} {}: the name must end in {}", flag, path.string(), extension));
  require_writable(path);
}

}  // namespace molvolt::cli
