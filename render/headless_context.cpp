#include "render/headless_context.hpp"

#include "render/gl.hpp"
//
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace molvolt {
namespace {

// 0 for NVIDIA's, 1 for another card that the machine did not boot on, which is a laptop's discrete one, 2 for the
// rest, and 3 for a software renderer.
int rank_of(EGLDeviceEXT device) {
  const auto query = reinterpret_cast<PFNEGLQUERYDEVICESTRINGEXTPROC>(eglGetProcAddress("eglQueryDeviceStringEXT"));
  const auto text = [&](EGLint name) {
    const char* found = query != nullptr ? query(device, name) : nullptr;
    return std::string(found != nullptr ? found : "");
  };
  const std::string extensions = text(EGL_EXTENSIONS);
  if (extensions.find("EGL_NV_device_cuda") != std::string::npos) return 0;
  if (extensions.find("EGL_MESA_device_software") != std::string::npos) return 3;
  if (extensions.find("EGL_EXT_device_drm") == std::string::npos) return 2;
  const std::filesystem::path card = std::filesystem::path(text(EGL_DRM_DEVICE_FILE_EXT)).filename();
  return std::ifstream("/sys/class/drm" / card / "device/boot_vga").get() == '1' ? 2 : 1;
}

// One display for each EGL device, the fastest first.
std::vector<EGLDisplay> candidate_displays() {
  const auto query_devices = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  std::array<EGLDeviceEXT, 64> devices{};
  EGLint count = 0;
  if (query_devices == nullptr || query_devices(devices.size(), devices.data(), &count) == EGL_FALSE) count = 0;
  std::ranges::stable_sort(devices.begin(), devices.begin() + count, {}, rank_of);
  std::vector<EGLDisplay> displays(count);
  for (int n = 0; n < count; ++n) displays[n] = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[n], nullptr);
  return displays;
}

EGLContext make_context(EGLDisplay display) {
  constexpr std::array kConfig{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
  EGLConfig config = nullptr;
  EGLint count = 0;
  if (eglBindAPI(EGL_OPENGL_API) == EGL_FALSE ||
      eglChooseConfig(display, kConfig.data(), &config, 1, &count) == EGL_FALSE || count == 0)
    return EGL_NO_CONTEXT;
  for (const int major : {4, 3}) {  // 4.3 has compute shaders, and NVIDIA's driver gives no more than is asked for
    const std::array version{
        EGL_CONTEXT_MAJOR_VERSION,           major,   EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    if (EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, version.data())) return context;
  }
  return EGL_NO_CONTEXT;
}

std::shared_ptr<void> lease_from_egl() {
  for (EGLDisplay display : candidate_displays()) {
    if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE) continue;
    EGLContext context = make_context(display);
    if (context == EGL_NO_CONTEXT) continue;
    // The display stays initialised: other threads may have contexts on it.
    std::shared_ptr<void> lease(context, [display](EGLContext owned) {
      eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
      eglDestroyContext(display, owned);
    });
    if (eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE) return lease;
  }
  throw NoOpenGl("no EGL driver with OpenGL 3.3 was found");
}

HeadlessContext::Lender current_lender;

}  // namespace

void HeadlessContext::borrow_from(Lender lender) { current_lender = std::move(lender); }

HeadlessContext::HeadlessContext() : context_(current_lender.lease ? current_lender.lease() : lease_from_egl()) {
  gl::load_functions(find);
}

void* HeadlessContext::find(const char* name) {
  return current_lender.lease ? current_lender.find(name) : reinterpret_cast<void*>(eglGetProcAddress(name));
}

}  // namespace molvolt
