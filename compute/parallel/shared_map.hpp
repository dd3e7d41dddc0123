#pragma once

#include <filesystem>

#include "compute/core/structure.hpp"
#include "compute/field/field_task.hpp"
#include "compute/io/map_file.hpp"
#include "compute/parallel/worker_group.hpp"

namespace molvolt {

// A SharedMap describes a map that a group of workers sums in slabs, straight into its file. The map is never whole in
// any memory.
struct SharedMap {
  std::span<const PointCharge> charges;
  SumTask task;
  Map description;  // with no values
  const Structure& structure;
  const MapWriter& writer;
  std::filesystem::path path;  // empty to write nothing
  cpu::Partition partition;
  std::function<void(const SolveReport&)> approve;  // may throw, before the file gets its name
};

// A MapReport says how a shared map was summed, and how long each worker took.
struct MapReport {
  SolveReport solved;
  double seconds = 0;  // of the sum alone, on the device that spent longest on it
  std::vector<WorkerTiming> timings;
};

// The largest grid that the disk has room for, in slabs that the devices have room for.
GridBudget streaming_budget(Devices& devices, const MapWriter& writer, const std::filesystem::path& path);

// Only the leader gets the report.
MapReport share_map(WorkerGroup& group, const SharedMap& job, const Progress& progress);

}  // namespace molvolt
