#pragma once

#include "app/cli/options.hpp"
#include "app/lab/machine.hpp"
#include "compute/lab/json.hpp"
#include "compute/team/team.hpp"

// The devices that a command computes on: one, those of --devices, or one for each rank.
namespace molvolt::cli {

Machine open_machine(const Options& options);  // of the first worker
int workers_here(const Options& options);      // on this machine
Team make_team(const Options& options, Machine& machine);

inline bool is_shared(const Options& options) { return options.ranks != nullptr || !options.devices.empty(); }
inline bool leads(const Options& options) { return options.ranks == nullptr || options.ranks->place().rank == 0; }

// Of a shared job: each worker's tasks and time, on standard error and as JSON.
Json report_shifts(const Options& options, std::span<const Shift> shifts, const char* task);

}  // namespace molvolt::cli
