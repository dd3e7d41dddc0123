#include "compute/parallel/device_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "compute/device/cuda_device.hpp"
#include "compute/io/fields.hpp"

namespace molvolt {

std::vector<DeviceName> parse_devices(std::string_view list) {
  std::vector<DeviceName> names;
  for (const std::string_view typed : split(list, ", ;")) {
    const std::string word = in_capitals(typed);
    const std::string_view digits = std::string_view(word).substr(word.starts_with("CUDA:") ? 5 : 0);
    int number = -1;
    if (word == "CPU" || word == "CUDA") {
      names.push_back({word == "CPU" ? Backend::cpu : Backend::cuda});
    } else if (word == "ALL") {
      // With no GPU, this still names GPU 0, whose failure to open says why.
      for (number = 0; number < std::max(count_cuda_devices(), 1); ++number) names.push_back({Backend::cuda, number});
    } else if (std::from_chars(digits.begin(), digits.end(), number).ptr == digits.end() && number >= 0) {
      names.push_back({Backend::cuda, number});
    } else {
      throw UsageError(fmt::format("{} is not a GPU's number, cpu or all", excerpt(typed)));
    }
  }
  if (names.empty() || names.size() > kMostWorkers)
    throw UsageError(fmt::format("name from 1 to {} devices, as in 0,1,cpu", kMostWorkers));
  return names;
}

std::string describe(const DeviceName& name) {
  return name.backend == Backend::cpu ? "CPU" : fmt::format("GPU {}", name.number);
}

}  // namespace molvolt
