#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "compute/bench/run.hpp"

namespace molvolt::lab {

// What of the chosen kernel an experiment's result depends on.
enum class Studies : std::uint8_t { all_kernels, chosen_kernel, chosen_settings };

// The tabs of the lab, and the `lab` command, both loop over these.
struct Experiment {
  const char* name;
  const char* title;
  const char* question;
  bool needs_cuda;
  Studies studies;
  void (*conduct)(const Run&);
};

std::span<const Experiment> experiments();
const Experiment* find_experiment(std::string_view name);

// Says in the result what it is of, and in its summary why it failed, if it does. Only a cancellation gets through.
void conduct(const Experiment& experiment, const Run& run, const std::string& job);

std::string describe_machine(Devices& devices);
std::string describe_job(const Structure& structure, const SumTask& task);

}  // namespace molvolt::lab
