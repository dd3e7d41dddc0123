#include "compute/bench/tuning_store.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "compute/bench/step_tuner.hpp"
#include "compute/core/errors.hpp"
#include "compute/io/json.hpp"
#include "compute/platform/user_folders.hpp"

namespace molvolt {
namespace fs = std::filesystem;
namespace {

constexpr const char* kTuningFormat = "molvolt tuning";
constexpr int kTuningVersion = 1;

long power(Index count) { return std::lround(std::log2(std::max<Index>(count, 1))); }

fs::path store_path() { return config_folder() / "tuning.json"; }

}  // namespace

TuningStore TuningStore::load(Devices& devices) {
  TuningStore store(devices);
  if (std::error_code ignored; !fs::exists(store_path(), ignored)) return store;
  try {
    store.best_ = read_versioned(store_path(), kTuningFormat, kTuningVersion).at("best").get<decltype(best_)>();
  } catch (const InputError& error) {
    store.problem_ = error.what();
  } catch (const Json::exception&) {
    store.problem_ = store_path().string() + ": the file is damaged";
  }
  return store;
}

// Jobs whose atoms and points round to the same powers of two are of one size.
std::string TuningStore::key_of(const SumTask& task, Index atoms) const {
  return fmt::format("{}; {}; {}; 2^{} atoms; 2^{} points", devices_->name_of_device(*task.kernel.variant),
                     task.kernel.variant->name, name_of(task.potential.law), power(atoms), power(task.grid.points()));
}

KernelChoice TuningStore::recall(const SumTask& task, Index atoms) const {
  const KernelVariant& variant = *task.kernel.variant;
  const auto found = best_.empty() ? best_.end() : best_.find(key_of(task, atoms));
  try {
    return found == best_.end() ? with_defaults(variant) : configure(variant, found->second, task.potential.law);
  } catch (const UsageError&) {
    return with_defaults(variant);
  }
}

std::string TuningStore::key_of(Solvent solvent, Index atoms) const {
  return fmt::format("{}; step; {}; 2^{} atoms", devices_->chosen().name(), kSolvents[static_cast<int>(solvent)].name,
                     power(atoms));
}

LaunchSettings TuningStore::recall_step(Solvent solvent, Index atoms) const {
  const auto found = best_.find(key_of(solvent, atoms));
  return found != best_.end() && is_step_launch(found->second) ? found->second : LaunchSettings{};
}

fs::path TuningStore::remember(const SumTask& task, Index atoms) {
  return store(key_of(task, atoms), task.kernel.launch);
}

fs::path TuningStore::remember_step(Solvent solvent, Index atoms, const LaunchSettings& launch) {
  return store(key_of(solvent, atoms), launch);
}

fs::path TuningStore::store(const std::string& key, const LaunchSettings& launch) {
  const fs::path path = store_path();
  *this = load(*devices_);
  best_[key] = launch;
  fs::create_directories(path.parent_path());
  if (!std::exchange(problem_, "").empty()) fs::rename(path, fs::path(path).replace_extension(".unreadable.json"));
  write_versioned(path, kTuningFormat, kTuningVersion, {{"best", best_}});
  return path;
}

}  // namespace molvolt
