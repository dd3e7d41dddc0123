#pragma once

#include <array>
#include <atomic>
#include <filesystem>
#include <glm/glm.hpp>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "app/gui/overlay.hpp"

struct GLFWwindow;

namespace molvolt {

// NoDisplay is thrown where there is no display to open a window on.
class NoDisplay : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A Window is a desktop window with an OpenGL context and the overlay in it, hidden at first. It must outlive every
// HeadlessContext made meanwhile. Its constructor throws NoDisplay or NoOpenGl.
class Window {
 public:
  explicit Window(glm::ivec2 size);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  static void require_display();
  static void wait_for_events(double at_most_seconds);
  static void wake();  // from any thread

  void fit_to_screen();  // shrinks it to the part that panels and docks leave
  void show();
  bool should_close() const;
  glm::ivec2 pixels() const;
  void set_title(const std::string& title);
  std::vector<std::filesystem::path> take_dropped_files();

  void begin_frame(bool large_type);
  void draw_overlay() { overlay_.draw(); }
  void present();

 private:
  struct Destroy {
    void operator()(GLFWwindow* window) const;
  };
  using Handle = std::unique_ptr<GLFWwindow, Destroy>;
  // A Spare is a hidden window whose context another thread may borrow. Only the main thread can make one.
  struct Spare {
    Handle handle;
    std::atomic<bool> lent = false;
  };

  std::shared_ptr<void> lend_context();

  Handle handle_;
  std::array<Spare, 2> spares_;  // for the sum as a shader, and for timing an update
  Overlay overlay_;
  std::vector<std::filesystem::path> dropped_;
};

}  // namespace molvolt
