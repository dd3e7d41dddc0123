#include "compute/platform/host.hpp"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <thread>

namespace molvolt {
namespace {

// The rest of the first line that starts with `key`.
std::optional<std::string> value_in_file(const std::filesystem::path& file, const std::string& key) {
  std::ifstream in(file);
  for (std::string line; std::getline(in, line);)
    if (line.starts_with(key)) return line.substr(std::min(line.find_first_not_of(" \t:", key.size()), line.size()));
  return std::nullopt;
}

std::optional<Index> number_in_file(const std::filesystem::path& file, const std::string& key = "") {
  const std::string text = value_in_file(file, key).value_or("");
  if (text.empty() || text.find_first_of("0123456789") != 0) return std::nullopt;
  return std::stoll(text);
}

}  // namespace

std::string processor_name() { return value_in_file("/proc/cpuinfo", "model name").value_or("CPU"); }

int usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));  // too many cores for a cpu_set_t
}

Index available_memory() {
  Index bytes = std::numeric_limits<Index>::max();
  if (const auto kilobytes = number_in_file("/proc/meminfo", "MemAvailable")) bytes = *kilobytes * 1024;

  std::filesystem::path group = value_in_file("/proc/self/cgroup", "0::").value_or("/");
  for (bool at_root = false; !at_root; group = group.parent_path()) {
    const std::filesystem::path folder = "/sys/fs/cgroup" / group.relative_path();
    if (const auto limit = number_in_file(folder / "memory.max"))
      bytes = std::min(bytes, *limit - number_in_file(folder / "memory.stat", "anon ").value_or(0));
    at_root = !group.has_relative_path();
  }

  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
    bytes = std::min(
        bytes, static_cast<Index>(limit.rlim_cur) - number_in_file("/proc/self/status", "VmSize").value_or(0) * 1024);
  return std::max<Index>(bytes, 0);
}

}  // namespace molvolt
