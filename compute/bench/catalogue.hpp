#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "compute/bench/run.hpp"
#include "compute/core/structure.hpp"

namespace molvolt::lab {

// This says how much of the kernel choice an experiment's result depends on, and so when it must be run again.
enum class DependsOn : std::uint8_t { all_kernels, chosen_kernel, chosen_settings };

// An Experiment is a row of the lab's table. The tabs of the lab, and the `lab` command, both loop over these.
struct Experiment {
  const char* name;
  const char* title;
  const char* question;
  bool needs_cuda;
  DependsOn depends_on;
  void (*conduct)(const Run&);
};

constexpr const char* kSolverExperiment = "solver";  // the one that needs no sum over pairs

// The lab's pages stand in a few groups. Each page is an experiment's name, or that of the user's own kernel.
struct PageGroup {
  const char* title;
  const char* explanation;
  std::array<const char*, 4> pages;
};
std::span<const PageGroup> page_groups();
const char* find_page(std::string_view name);  // by its name or its title, in any letter case; null if there is none

std::span<const Experiment> experiments();
const Experiment* find_experiment(std::string_view name);

// Runs the experiment and names the job in its result. A failure is not thrown but told in the summary; only Cancelled
// gets through.
void conduct(const Experiment& experiment, const Run& run, const std::string& job);

std::string describe_machine(Devices& devices);
std::string describe_job(const Structure& structure, const SumTask& task);

}  // namespace molvolt::lab
