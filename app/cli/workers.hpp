#pragma once

#include "app/cli/options.hpp"
#include "app/lab/compute_context.hpp"
#include "compute/io/json.hpp"
#include "compute/parallel/worker_group.hpp"

// The devices that a command computes on: one, those of --devices, or one for each rank.
namespace molvolt::cli {

ComputeContext open_context(const Options& options);  // of the first worker
int workers_here(const Options& options);             // on this machine
WorkerGroup make_group(const Options& options, ComputeContext& context);

inline bool is_shared(const Options& options) { return options.ranks != nullptr || !options.devices.empty(); }
inline bool leads(const Options& options) { return options.ranks == nullptr || options.ranks->place().rank == 0; }

// Of a shared job: each worker's tasks and time, on standard error and as JSON.
Json report_timings(const Options& options, std::span<const WorkerTiming> timings, const char* task);

}  // namespace molvolt::cli
