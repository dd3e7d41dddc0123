#pragma once

#include "compute/bench/run.hpp"

// catalogue.cpp says which need a CUDA device.
namespace molvolt::lab {

// kernel_experiments.cpp
void climb_ladder(const Run& run);
void sweep_launch(const Run& run);
void tune_launch(const Run& run);  // the best is its first trial
void scale_threads(const Run& run);

// dynamics_experiments.cpp
void split_step(const Run& run);
void tune_dynamics(const Run& run);  // the best is its first trial

// card_experiments.cpp
void explain_occupancy(const Run& run);
void draw_roofline(const Run& run);
void trace_blocks(const Run& run);
void measure_energy(const Run& run);

// scale_experiments.cpp
void compare_methods(const Run& run);
void time_workers(const Run& run);

// solver_experiments.cpp
void study_solver(const Run& run);

// race_experiments.cpp
void run_race(const Run& run);
void time_transfers(const Run& run);
void find_crossover(const Run& run);

}  // namespace molvolt::lab
