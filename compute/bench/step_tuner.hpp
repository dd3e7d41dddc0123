#pragma once

#include "compute/bench/tuner.hpp"
#include "compute/dynamics/simulation.hpp"

namespace molvolt {

// The launch settings of a GPU's pair kernels. Each may also be 0, for a default that follows the system's size.
const std::vector<Tunable>& step_tunables();
bool is_step_launch(const LaunchSettings& launch);

// The seconds of one step, at best, in a few short batches.
double time_step(Simulation& run);

// Times every setting on the run, each once its forces agree with float64's. The fastest comes first.
std::vector<Trial> tune_step(Simulation& run, CpuDevice& cpu, const Tuner::Listener& listener);

}  // namespace molvolt
