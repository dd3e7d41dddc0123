#include <fmt/format.h>

#include "app/drawing/drawing.hpp"
#include "app/gui/window.hpp"
#include "render/headless_context.hpp"
#include "render/interop/display_slot.hpp"

namespace molvolt {
namespace {

constexpr const char* kMesaAdvice =
    "Install your card's OpenGL driver, or Mesa: libegl-mesa0, libglx-mesa0, libgl1 and libgl1-mesa-dri on Debian and "
    "Ubuntu; mesa-libEGL, mesa-libGL and mesa-dri-drivers on Fedora. Commands that draw nothing work without.";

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

}  // namespace

// CUDA shares with only the first kind of context that a process has had, so the window's goes first.
void check_drawing(Devices& devices, std::vector<Diagnosis>& found, const std::function<void()>& on_no_driver) {
  std::optional<Diagnosis> interop;
  try {
    const Window window({64, 64});
    found.push_back(name_renderer("Window"));
    if (devices.has_gpu()) interop = try_interop(devices.chosen());
  } catch (const NoDisplay& error) {
    found.push_back({"Window", fmt::format("there is no display ({})", error.what()),
                     "Start molvolt on a desktop, or through ssh -X. molvolt render draws without a display."});
  } catch (const std::runtime_error& error) {
    found.push_back({"Window", error.what(), kMesaAdvice});
  }
  try {
    const HeadlessContext headless;
    found.push_back(name_renderer("Pictures"));
    if (devices.has_gpu() && !interop) interop = try_interop(devices.chosen());
  } catch (const std::runtime_error& error) {
    on_no_driver();
    found.push_back({"Pictures", error.what(), kMesaAdvice});
  }
  if (interop) found.push_back(*interop);
}

}  // namespace molvolt
