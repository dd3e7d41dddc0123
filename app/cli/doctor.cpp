// Tries each thing that molvolt leans on, and says what to do about those that fail.
#include <fmt/format.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "app/cli/common.hpp"
#include "app/gui/software_gl.hpp"
#include "compute/bench/bench.hpp"
#include "compute/device/cuda_device.hpp"
#include "compute/field/accuracy.hpp"
#include "compute/platform/optional_libraries.hpp"
#include "compute/platform/user_folders.hpp"
#include "render/headless_context.hpp"
#include "render/interop/display_slot.hpp"

namespace molvolt::cli {
namespace {

struct Diagnosis {
  std::string subject, found;
  std::string advice;  // empty if all is well
};

constexpr const char* kDriverAdvice =
    "With an NVIDIA card, install driver 580 or later and check that nvidia-smi lists the card. With none, the CPU "
    "does all the work, and --backend gl sums on an AMD or Intel card.";
constexpr const char* kMesaAdvice =
    "Install your card's OpenGL driver, or Mesa: libegl-mesa0, libglx-mesa0, libgl1 and libgl1-mesa-dri on Debian and "
    "Ubuntu; mesa-libEGL, mesa-libGL and mesa-dri-drivers on Fedora. Commands that draw nothing work without.";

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

Diagnosis name_renderer(const char* subject) {
  if (!gl::renders_in_software()) return {subject, gl::renderer_name()};
  return {subject, gl::renderer_name() + ", in software",
          "Pictures are right but slow. If there is a graphics card, install its OpenGL driver."};
}

Diagnosis try_interop(Device& gpu) {
  const Route route = choose_route(gpu, true);
  return {"Interop", route.description,
          route.interop ? ""
                        : "All works, more slowly. On a laptop with two GPUs, start molvolt with "
                          "__NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia. WSL 2 and remote X have no "
                          "interop."};
}

// CUDA shares with only the first kind of context that a process has had, so the window's goes first.
void try_drawing(ComputeContext& context, std::vector<Diagnosis>& all, char** argv) {
  std::optional<Diagnosis> interop;
  try {
    const Window window({64, 64});
    all.push_back(name_renderer("Window"));
    if (context.has_gpu()) interop = try_interop(context.chosen());
  } catch (const NoDisplay& error) {
    all.push_back({"Window", fmt::format("there is no display ({})", error.what()),
                   "Start molvolt on a desktop, or through ssh -X. molvolt render draws without a display."});
  } catch (const std::runtime_error& error) {
    all.push_back({"Window", error.what(), kMesaAdvice});
  }
  try {
    const HeadlessContext headless;
    all.push_back(name_renderer("Pictures"));
    if (context.has_gpu() && !interop) interop = try_interop(context.chosen());
  } catch (const std::runtime_error& error) {
    restart_with_software_gl(argv);  // as any command would
    all.push_back({"Pictures", error.what(), kMesaAdvice});
  }
  if (interop) all.push_back(*interop);
}

Diagnosis try_folder(const char* subject, const std::filesystem::path& folder, const char* variable) {
  std::filesystem::path nearest = std::filesystem::absolute(folder);
  for (std::error_code ignored; !exists(nearest, ignored) && nearest.has_relative_path();)
    nearest = nearest.parent_path();
  if (access((nearest / "").c_str(), W_OK | X_OK) == 0) return {subject, folder};
  return {subject, folder.string() + " cannot be written", fmt::format("Mend that, or set {}.", variable)};
}

}  // namespace

void run_doctor(const Options& options, char** argv) {
  ComputeContext context(std::nullopt, 0);
  std::vector<Diagnosis> all{try_sum("CPU", context.cpu(), context.cpu().name())};
  if (const std::string driver = describe_cuda_driver(); !driver.empty()) all.push_back({"Driver", driver});
  if (context.has_gpu()) {
    all.insert(all.end(),
               {try_sum("GPU", context.chosen(), context.chosen().name()), try_library(kCufft), try_library(kNvrtc)});
  } else {
    all.push_back({"GPU", context.why_no_gpu(), kDriverAdvice});
  }
  try_drawing(context, all, argv);
  all.push_back(context.tuning.problem().empty()
                    ? try_folder("Settings", config_folder(), "XDG_CONFIG_HOME")
                    : Diagnosis{"Settings", context.tuning.problem(), "Delete that file, or run molvolt tune."});
  all.push_back(try_folder("Recovery", state_folder(), "XDG_STATE_HOME"));

  Json checks = Json::array();
  for (const auto& [subject, found, advice] : all) {
    checks.push_back({{"subject", subject}, {"ok", advice.empty()}, {"found", found}, {"advice", advice}});
    if (options.json) continue;
    fmt::print("{:<3}{:<10}{}\n", advice.empty() ? "ok" : "!", subject, found);
    if (!advice.empty()) fmt::print("{:13}{}\n", "", advice);
  }
  if (options.json) print_json({{"checks", checks}});
}

}  // namespace molvolt::cli
