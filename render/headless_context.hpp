#pragma once

#include <functional>
#include <memory>

namespace molvolt {

// A HeadlessContext is an OpenGL context that draws on no screen, and is current on its thread for as long as it lives.
// Its constructor throws NoOpenGl if there is none to be had.
class HeadlessContext {
 public:
  // A Lender supplies the contexts while there is a window, since NVIDIA's driver gives no EGL context to a process
  // that has a GLX one. A lent context is current until its lease is dropped.
  struct Lender {
    std::function<std::shared_ptr<void>()> lease;
    void* (*find)(const char* function) = nullptr;
  };
  static void borrow_from(Lender lender);  // an empty one goes back to EGL

  HeadlessContext();

  template <class Pointer>
  static Pointer function(const char* name) {
    return reinterpret_cast<Pointer>(find(name));
  }

 private:
  static void* find(const char* name);

  std::shared_ptr<void> context_;
};

}  // namespace molvolt
