#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "compute/core/vec3.hpp"

namespace molvolt {

// An InputError reports a file that cannot be used. Its text is "FILE:LINE: what", or "FILE: what" where no line is at
// fault.
class InputError : public std::runtime_error {
 public:
  InputError(const std::string& file, const std::string& what);
  InputError(const std::string& file, Index line, const std::string& what);
};

// An AtomError reports atoms that a solver cannot use. Whoever knows their file and their names turns it into an
// InputError.
class AtomError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  AtomError(Index number, const std::string& predicate) : std::runtime_error(predicate), atom(number) {}
  Index atom = -1;  // if one is at fault; the text then goes after its name
};

// A UsageError reports a setting that makes no sense, whatever the input.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Cancelled is thrown when the caller's progress function has said to stop.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("the work was cancelled") {}
};

// A KernelFault reports a kernel that does not compile, faults, hangs or is wrong. The device is still fit for others.
class KernelFault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// NoOpenGl is thrown when no OpenGL 3.3 context could be made.
class NoOpenGl : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A DeviceFault reports a failure after which the GPU takes no more work from the process.
class DeviceFault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// OutOfMemory is thrown when a GPU's memory runs out, or a grid would not fit. If `spacing` is not 0, a grid that
// coarse is worth trying.
class OutOfMemory : public std::runtime_error {
 public:
  explicit OutOfMemory(const std::string& what, double coarser = 0) : std::runtime_error(what), spacing(coarser) {}
  double spacing;
};

// A piece of a user's file, made fit for a message: quoted, short, with no control characters.
std::string excerpt(std::string_view text);

}  // namespace molvolt
