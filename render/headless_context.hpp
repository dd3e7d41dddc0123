#pragma once

#include <functional>
#include <memory>

namespace molvolt {

// An OpenGL context that draws on no screen, current on this thread for as long as it lives. Throws
// NoOpenGl if there is none to be had.
class HeadlessContext {
 public:
  // NVIDIA's driver gives no EGL context to a process that has a GLX one. So while there is a window, contexts come
  // from it. One is current until the lease is dropped.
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
