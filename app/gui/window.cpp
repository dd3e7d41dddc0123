#include "app/gui/window.hpp"

#include "render/gl.hpp"
//
#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "render/headless_context.hpp"

namespace molvolt {
namespace {

std::string last_error() {
  const char* description = nullptr;
  glfwGetError(&description);
  return description != nullptr ? description : "no reason was given";
}

void* find_function(const char* name) { return reinterpret_cast<void*>(glfwGetProcAddress(name)); }

GLFWwindow* create_window(glm::ivec2 size) {
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  for (const int bits : {GLFW_DEPTH_BITS, GLFW_STENCIL_BITS}) glfwWindowHint(bits, 0);  // the picture has its own
  for (const int name : {GLFW_X11_CLASS_NAME, GLFW_X11_INSTANCE_NAME, GLFW_WAYLAND_APP_ID})
    glfwWindowHintString(name, "molvolt");
  // The software driver that ./run fetches is reached through EGL.
  for (const int api : {GLFW_NATIVE_CONTEXT_API, GLFW_EGL_CONTEXT_API}) {
    glfwWindowHint(GLFW_CONTEXT_CREATION_API, api);
    GLFWwindow* window = glfwCreateWindow(size.x, size.y, "molvolt", nullptr, nullptr);
    if (window == nullptr) continue;
    glfwMakeContextCurrent(window);
    gl::load_functions(find_function);
    glfwSwapInterval(1);
    return window;
  }
  throw NoOpenGl(last_error());
}

bool start_glfw(int platform) {
  glfwInitHint(GLFW_PLATFORM, platform);
  return glfwInit() == GLFW_TRUE;
}

// A driver with no OpenGL under Wayland often has it under XWayland.
GLFWwindow* open_on_any_platform(glm::ivec2 size) {
  Window::require_display();
  try {
    return create_window(size);
  } catch (const NoOpenGl&) {
    if (glfwGetPlatform() != GLFW_PLATFORM_WAYLAND) throw;
    glfwTerminate();
    if (!start_glfw(GLFW_PLATFORM_X11)) throw;
  }
  return create_window(size);
}

// Like the last window made, but with compute shaders if the driver has them.
GLFWwindow* create_spare() {
  for (const int major : {4, 3}) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, major);
    if (GLFWwindow* window = glfwCreateWindow(1, 1, "", nullptr, nullptr)) return window;
  }
  throw NoOpenGl(last_error());
}

}  // namespace

// Only the first call that succeeds does anything.
void Window::require_display() {
  static const bool is_started = [] {
    // Left to itself GLFW tries Wayland first, which prints an error where there is none.
    if (!(std::getenv("WAYLAND_DISPLAY") != nullptr && start_glfw(GLFW_PLATFORM_WAYLAND)) &&
        !start_glfw(GLFW_PLATFORM_X11))
      throw NoDisplay(last_error());
    return std::atexit(glfwTerminate) == 0;
  }();
  static_cast<void>(is_started);
}

Window::Window(glm::ivec2 size) : handle_(open_on_any_platform(size)) {
  glfwSetWindowUserPointer(handle_.get(), this);
  glfwSetDropCallback(handle_.get(), [](GLFWwindow* window, int count, const char** paths) {
    static_cast<Window*>(glfwGetWindowUserPointer(window))->dropped_.assign(paths, paths + count);
  });
  for (Spare& spare : spares_) spare.handle.reset(create_spare());
  HeadlessContext::borrow_from({[this] { return lend_context(); }, find_function});
  ImGui_ImplGlfw_InitForOpenGL(handle_.get(), true);
}

Window::~Window() {
  HeadlessContext::borrow_from({});
  ImGui_ImplGlfw_Shutdown();
}

std::shared_ptr<void> Window::lend_context() {
  for (Spare& spare : spares_) {
    if (spare.lent.exchange(true)) continue;
    glfwMakeContextCurrent(spare.handle.get());
    return {&spare, [](Spare* lent) {
              glfwMakeContextCurrent(nullptr);
              lent->lent = false;
            }};
  }
  throw NoOpenGl("the window has no OpenGL context left to lend");
}

void Window::fit_to_screen() {
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  glm::ivec2 size, room{0}, before{0}, after{0};
  if (monitor != nullptr) glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.x, &room.y);
  glfwGetWindowSize(handle_.get(), &size.x, &size.y);
  glfwGetWindowFrameSize(handle_.get(), &before.x, &before.y, &after.x, &after.y);
  room -= before + after;
  if (room.x > 0 && room.y > 0 && glm::min(size, room) != size)
    glfwSetWindowSize(handle_.get(), std::min(size.x, room.x), std::min(size.y, room.y));
}

void Window::show() { glfwShowWindow(handle_.get()); }

void Window::Destroy::operator()(GLFWwindow* window) const { glfwDestroyWindow(window); }

void Window::wait_for_events(double at_most_seconds) {
  if (at_most_seconds > 0) {
    glfwWaitEventsTimeout(at_most_seconds);
  } else {
    glfwPollEvents();
  }
}

void Window::wake() { glfwPostEmptyEvent(); }

bool Window::should_close() const { return glfwWindowShouldClose(handle_.get()) == GLFW_TRUE; }

glm::ivec2 Window::pixels() const {
  glm::ivec2 size;
  glfwGetFramebufferSize(handle_.get(), &size.x, &size.y);
  return size;
}

void Window::set_title(const std::string& title) { glfwSetWindowTitle(handle_.get(), title.c_str()); }

std::vector<std::filesystem::path> Window::take_dropped_files() { return std::exchange(dropped_, {}); }

void Window::begin_frame(bool large_type) {
  ImGui_ImplGlfw_NewFrame();
  // The panels follow the display's scale and grow with a large window, but shrink to fit a small one.
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  const float for_display = ImGui_ImplGlfw_GetContentScaleForWindow(handle_.get());
  const float for_window = std::min(size.x / 1600, size.y / 900);
  constexpr float kLeastShare = 0.85F;  // of the display's own scale; at 1366 × 768 all then fits
  const float scale = std::min(std::max(kLeastShare * for_display, for_window), size.x / 1200);
  overlay_.set_scale(std::clamp(std::round(20 * scale * (large_type ? 1.5F : 1)) / 20, 0.6F, 4.0F));
  overlay_.begin();
}

void Window::present() { glfwSwapBuffers(handle_.get()); }

}  // namespace molvolt
