#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "compute/device/devices.hpp"
#include "compute/field/field_task.hpp"

namespace molvolt {

// A TuningStore remembers the best launch settings that the tuner has found, for each device, kernel, pair law and size
// of job.
class TuningStore {
 public:
  // Reads $XDG_CONFIG_HOME/molvolt/tuning.json. A file that cannot be used counts as empty, and `problem` says why.
  static TuningStore load(Devices& devices);

  const std::string& problem() const { return problem_; }

  // The task's kernel with the remembered settings, if there are any and they still run; else with its defaults.
  KernelChoice recall(const SumTask& task, Index atoms) const;
  // Stores the task's launch settings here and in the file, beside whatever other runs have put there. Returns the
  // file's name.
  std::filesystem::path remember(const SumTask& task, Index atoms);

  // These two do the same for a step of dynamics. With nothing remembered, the settings are zeros.
  LaunchSettings recall_step(Solvent solvent, Index atoms) const;
  std::filesystem::path remember_step(Solvent solvent, Index atoms, const LaunchSettings& launch);

 private:
  explicit TuningStore(Devices& devices) : devices_(&devices) {}
  std::string key_of(const SumTask& task, Index atoms) const;
  std::string key_of(Solvent solvent, Index atoms) const;
  std::filesystem::path store(const std::string& key, const LaunchSettings& launch);

  Devices* devices_;
  std::map<std::string, LaunchSettings> best_;
  std::string problem_;
};

}  // namespace molvolt
