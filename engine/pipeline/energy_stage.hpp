#pragma once

#include <memory>
#include <optional>
#include <tuple>

#include "compute/analysis/scanner.hpp"
#include "compute/field/field.hpp"

namespace molvolt {

// The energy stage of the analysis pipeline gives the binding energy of the atoms on show, and carries out scans. What
// is up to date is not done again.
class EnergyStage {
 public:
  EnergyStage(Device& device, const Structure& structure) : device_(device), structure_(structure) {}

  // Returns false if told to give up. A scan then goes on with the next call.
  bool update(Field& field, const Atoms& atoms, const FieldTask& task, const AnalysisRequest& analysis,
              const Progress& progress);
  bool is_scanning() const { return scanner_.has_value(); }
  void add_to(Measures& measures) const;

 private:
  void update_binding(Field& field, const Atoms& atoms, FieldTask task, const AnalysisRequest& analysis,
                      const Progress& progress);
  void update_scan(const std::shared_ptr<const ScanJob>& job, const Progress& progress);

  Device& device_;
  const Structure& structure_;
  std::optional<SoluteSolver> solver_;
  std::tuple<Atoms, SharedGrid, Mask, Mask> bound_;  // what binding_ is of
  std::shared_ptr<const BindingEnergy> binding_;
  std::vector<Interaction> interactions_;
  std::optional<Scanner> scanner_;
  std::shared_ptr<const ScanResult> scan_;
};

}  // namespace molvolt
