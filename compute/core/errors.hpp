#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "compute/core/vec3.hpp"

namespace molvolt {

// A file that cannot be used. Reads "FILE:LINE: what", or "FILE: what" where no line is at fault.
class InputError : public std::runtime_error {
 public:
  InputError(const std::string& file, const std::string& what);
  InputError(const std::string& file, Index line, const std::string& what);
};

// A setting that makes no sense, whatever the input.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The caller's progress function has said to stop.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("the work was cancelled") {}
};

// A kernel that does not compile, faults, hangs or is wrong. The device is still fit for others.
class KernelFault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// No OpenGL 3.3 context could be made.
class NoOpenGl : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// After this the GPU takes no more work from the process.
class DeviceFault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Of a GPU, or for a grid that would not fit. With a spacing, a grid that coarse is worth trying.
class OutOfMemory : public std::runtime_error {
 public:
  explicit OutOfMemory(const std::string& what, double coarser = 0) : std::runtime_error(what), spacing(coarser) {}
  double spacing;
};

// A piece of a user's file, made fit for a message: quoted, short, with no control characters.
std::string excerpt(std::string_view text);

}  // namespace molvolt
