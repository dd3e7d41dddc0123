#include "render/headless_context.hpp"

#include "render/gl.hpp"
//
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>
#include <vector>

namespace molvolt {
namespace {

// One display for each EGL device. NVIDIA's come first, and Mesa's software renderer last.
std::vector<EGLDisplay> candidate_displays() {
  const auto query_devices = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  std::array<EGLDeviceEXT, 64> devices{};
  EGLint count = 0;
  if (query_devices == nullptr || query_devices(devices.size(), devices.data(), &count) == EGL_FALSE) count = 0;
  std::vector<EGLDisplay> displays(count);
  for (int n = 0; n < count; ++n) displays[n] = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[n], nullptr);
  return displays;
}

bool make_context_current(EGLDisplay display) {
  constexpr std::array kConfig{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
  constexpr std::array kVersion{
      EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
      EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
  EGLConfig config = nullptr;
  EGLint count = 0;
  if (eglBindAPI(EGL_OPENGL_API) == EGL_FALSE ||
      eglChooseConfig(display, kConfig.data(), &config, 1, &count) == EGL_FALSE || count == 0)
    return false;
  EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, kVersion.data());
  return context != EGL_NO_CONTEXT && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE;
}

}  // namespace

void HeadlessContext::Terminate::operator()(void* display) const {
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglTerminate(display);
}

HeadlessContext::HeadlessContext() {
  for (EGLDisplay display : candidate_displays()) {
    if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE) continue;
    display_.reset(display);
    if (!make_context_current(display)) continue;
    gl::load_functions(reinterpret_cast<GLADloadproc>(eglGetProcAddress));
    return;
  }
  throw gl::NoDriver("no EGL driver with OpenGL 3.3 was found");
}

}  // namespace molvolt
