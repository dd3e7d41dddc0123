#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "compute/core/choice.hpp"
#include "compute/cpu/partition.hpp"
#include "compute/device/kernel_table.hpp"

// Who is to work, and how the tasks are dealt out.
namespace molvolt {

// A DeviceName names the device of one worker: the CPU, or a GPU by its number.
struct DeviceName {
  Backend backend;
  int number = 0;  // of a GPU
  bool operator==(const DeviceName&) const = default;
};

constexpr int kMostWorkers = 64;  // in one process

// From a list such as "0,1,cpu", where "all" is every GPU. Throws UsageError.
std::vector<DeviceName> parse_devices(std::string_view list);

std::string describe(const DeviceName& name);  // as "GPU 0"

inline constexpr std::array<Choice<cpu::Partition>, 3> kPartitions{{
    {cpu::Partition::block, "block", "Each worker gets one run of tasks."},
    {cpu::Partition::cyclic, "cyclic", "The tasks are dealt out like cards."},
    {cpu::Partition::dynamic, "dynamic", "Whoever is free takes the next."},
}};

}  // namespace molvolt
