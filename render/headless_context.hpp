#pragma once

#include <memory>

namespace molvolt {

// An OpenGL context that needs no display, current on this thread for as long as it lives. Throws
// gl::NoDriver if there is none to be had.
class HeadlessContext {
 public:
  HeadlessContext();

 private:
  struct Terminate {
    void operator()(void* display) const;
  };

  std::unique_ptr<void, Terminate> display_;  // an EGLDisplay; its context ends with it
};

}  // namespace molvolt
