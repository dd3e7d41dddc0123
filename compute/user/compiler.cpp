#include "compute/user/compiler.hpp"

#include <fmt/format.h>
#include <nvrtc.h>

#include <array>
#include <memory>
#include <regex>

#include "assets/embedded.hpp"
#include "compute/core/errors.hpp"
#include "compute/physics/formulas.hpp"
#include "compute/platform/optional_libraries.hpp"

namespace molvolt::user {
namespace {

void* find_in_nvrtc(const char* name) {
  void* function = kNvrtc.find(name);
  if (function == nullptr) throw KernelFault(kNvrtc.absence_note());
  return function;
}

#define MOLVOLT_NVRTC(name) reinterpret_cast<decltype(&(name))>(find_in_nvrtc(#name))

void check(nvrtcResult result) {
  if (result != NVRTC_SUCCESS)
    throw KernelFault(fmt::format("NVRTC failed: {}", MOLVOLT_NVRTC(nvrtcGetErrorString)(result)));
}

std::string prelude(PairLaw law, const LaunchSettings& launch) {
  return fmt::format(
      "#define MOLVOLT_HOST_DEVICE __device__ __forceinline__\n"
      "enum class PairLaw {{ vacuum, distance, debye }};\n"
      "using Model = PairLaw;\n"  // the name that users' kernels know
      "#define MODEL Model::{}\n#define SOFTENING {:e}f\n"
      "#define BLOCK_SIZE {}\n#define TILE_ATOMS {}\n#define POINTS_PER_THREAD {}\n{}{}{}#line 1\n",
      name_of(law), kSoftening, launch.block_size, launch.tile_atoms, launch.points_per_thread,
      embedded("device_scalar.inc"), embedded("pair_potential.inc"), embedded("job.inc"));
}

}  // namespace

std::string compile(const std::string& file, const std::string& source, PairLaw law, const LaunchSettings& launch,
                    int architecture) {
  nvrtcProgram program = nullptr;
  check(MOLVOLT_NVRTC(nvrtcCreateProgram)(&program, (prelude(law, launch) + source).c_str(), file.c_str(), 0, nullptr,
                                          nullptr));
  const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program,
                                                                            MOLVOLT_NVRTC(nvrtcDestroyProgram));
  const std::string target = fmt::format("--gpu-architecture=sm_{}", architecture);
  const std::array options{target.c_str(), "--std=c++20", "--ftz=true"};
  const nvrtcResult result = MOLVOLT_NVRTC(nvrtcCompileProgram)(program, options.size(), options.data());

  std::size_t size = 0;
  if (result == NVRTC_ERROR_COMPILATION) {
    constexpr std::size_t kLongestLog = 1500;
    check(MOLVOLT_NVRTC(nvrtcGetProgramLogSize)(program, &size));
    std::string log(size, '\0');
    check(MOLVOLT_NVRTC(nvrtcGetProgramLog)(program, log.data()));
    log.resize(std::min(log.find_last_not_of(std::string_view("\n\0", 2)) + 1, kLongestLog));
    throw KernelFault(std::regex_replace(log, std::regex(R"(\((\d+)\): )"), ":$1: "));  // to FILE:LINE:
  }
  check(result);
  check(MOLVOLT_NVRTC(nvrtcGetCUBINSize)(program, &size));
  std::string cubin(size, '\0');
  check(MOLVOLT_NVRTC(nvrtcGetCUBIN)(program, cubin.data()));
  return cubin;
}

}  // namespace molvolt::user
