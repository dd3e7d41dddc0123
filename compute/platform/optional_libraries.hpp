#pragma once

#include <mutex>
#include <string>

#include "compute/platform/shared_library.hpp"

namespace molvolt {

// An OptionalLibrary is a large library that few jobs need. It is loaded only when it is first used, so that molvolt
// starts without it.
struct OptionalLibrary {
  const char* title;
  const char* file;
  const char* first_function;  // if this is found, the library is taken to be there
  const char* without_it;      // what follows from its absence, to end a sentence
  mutable std::once_flag opened{};
  mutable void* library = nullptr;

  void* find(const char* function) const {  // null if the library is not there
    std::call_once(opened, [this] { library = load_library(file); });
    return find_function(library, function);
  }
  bool is_there() const { return find(first_function) != nullptr; }
  std::string absence_note() const { return std::string(title) + " (" + file + ") was not found, so " + without_it; }
};

inline const OptionalLibrary kCufft{"cuFFT", "libcufft.so.12", "cufftPlan3d",
                                    "a periodic box has its Fourier transforms done by the CPU, which is slower"};
inline const OptionalLibrary kNvrtc{"NVRTC", "libnvrtc.so.13", "nvrtcCreateProgram",
                                    "your own kernels cannot be compiled"};
inline const OptionalLibrary kCurl{"libcurl", "libcurl.so.4", "curl_easy_init", "entries cannot be fetched by code"};

}  // namespace molvolt
