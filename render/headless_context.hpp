#pragma once

#include <memory>

namespace molvolt {

// An OpenGL context that needs no display, current on this thread for as long as it lives. Throws
// gl::NoDriver if there is none to be had.
class HeadlessContext {
 public:
  HeadlessContext();

  template <class Pointer>
  static Pointer function(const char* name) {
    return reinterpret_cast<Pointer>(find(name));
  }

 private:
  static void* find(const char* name);

  struct Destroy {
    void* display;
    void operator()(void* context) const;
  };

  std::unique_ptr<void, Destroy> context_;
};

}  // namespace molvolt
