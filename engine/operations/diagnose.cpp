// The operation that tries each thing that molvolt leans on, and says what to do about those that fail.
#include <fmt/format.h>

#include "compute/device/cuda_device.hpp"
#include "compute/field/accuracy.hpp"
#include "compute/platform/file_access.hpp"
#include "compute/platform/optional_libraries.hpp"
#include "compute/platform/user_folders.hpp"
#include "engine/operations/job.hpp"

namespace molvolt {
namespace {

constexpr const char* kDriverAdvice =
    "With an NVIDIA card, install driver 580 or later and check that nvidia-smi lists the card. With none, the CPU "
    "does all the work, and --backend gl sums on an AMD or Intel card.";

Diagnosis try_sum(const char* subject, Device& device, const std::string& name) {
  const Grid grid{{32, 32, 32}, {-16, -16, -16}, {1, 1, 1}};
  const std::vector<PointCharge> charges = random_charges(200, grid);
  try {
    StandaloneSum sum(device, charges);
    sum.sum_at_once({grid, {}, with_defaults(device.fastest_kernel())});
    const double error = Verifier(device, sum.charges.on_device(), grid, {}).error_of(sum.map.values()).value_or(NAN);
    if (is_wrong(error)) throw std::runtime_error(describe_wrong(error));
    return {subject, fmt::format("{}; a test map has an error of {:.1e}", name, error)};
  } catch (const std::runtime_error& error) {
    return {subject, fmt::format("{}: {}", name, error.what()),
            "See whether other programs fill the device or fail on it. --backend picks another."};
  }
}

Diagnosis try_library(const OptionalLibrary& library) {
  if (library.is_there()) return {library.title, library.file};
  return {library.title, library.absence_note(),
          "Use molvolt's conda package, or install the CUDA 13 Toolkit and put its lib64 folder on LD_LIBRARY_PATH."};
}

Diagnosis try_folder(const char* subject, const std::filesystem::path& folder, const char* variable) {
  if (can_write_or_create_folder(folder)) return {subject, folder};
  return {subject, folder.string() + " cannot be written", fmt::format("Mend that, or set {}.", variable)};
}

}  // namespace

std::vector<Diagnosis> Engine::diagnose(const std::function<void(Devices&, std::vector<Diagnosis>&)>& check_drawing) {
  ComputeContext context(std::nullopt, 0, 0, state_->host.graphics);
  std::vector<Diagnosis> all{try_sum("CPU", context.cpu(), context.cpu().name())};
  if (const std::string driver = describe_cuda_driver(); !driver.empty()) all.push_back({"Driver", driver});
  if (context.has_gpu()) {
    all.insert(all.end(),
               {try_sum("GPU", context.chosen(), context.chosen().name()), try_library(kCufft), try_library(kNvrtc)});
  } else {
    all.push_back({"GPU", context.why_no_gpu(), kDriverAdvice});
  }
  if (check_drawing) check_drawing(context, all);
  all.push_back(context.tuning.problem().empty()
                    ? try_folder("Settings", config_folder(), "XDG_CONFIG_HOME")
                    : Diagnosis{"Settings", context.tuning.problem(), "Delete that file, or run molvolt tune."});
  all.push_back(try_folder("Recovery", state_folder(), "XDG_STATE_HOME"));
  return all;
}

}  // namespace molvolt
