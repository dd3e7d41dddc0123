#include "engine/pipeline/energy_stage.hpp"

#include <algorithm>

#include "compute/analysis/binding.hpp"
#include "compute/field/atom_errors.hpp"

namespace molvolt {

bool EnergyStage::update(Field& field, const Atoms& atoms, const FieldTask& task, const AnalysisRequest& analysis,
                         const Progress& progress) {
  try {
    update_binding(field, atoms, task, analysis, progress);
    update_scan(analysis.scan, progress);
    return true;
  } catch (const Cancelled&) {
    return false;
  }
}

void EnergyStage::update_binding(Field& field, const Atoms& atoms, FieldTask task, const AnalysisRequest& analysis,
                                 const Progress& progress) {
  constexpr double kWidestSpacing = 1;  // Å; a preview's grid may be too coarse to see an atom
  if (!analysis.part) {
    binding_.reset();
    solver_.reset();
    return;
  }
  if (Grid& grid = task.grid; grid.spacing.x > kWidestSpacing) {
    grid.shape = (grid.shape.as<double>() * (grid.spacing.x / kWidestSpacing)).as<Index>();
    grid.spacing = {kWidestSpacing, kWidestSpacing, kWidestSpacing};
  }
  const SharedGrid grid{.task = for_energies(task), .origin = field.charges().origin, .focuses = analysis.focuses};
  const std::tuple subject{atoms, grid, analysis.part, analysis.partner};
  if (binding_ && bound_ == subject) return;
  const std::vector<float>& radii = *field.radii(task.potential.pb.radii);
  SoluteSolver& solver = solver_ ? *solver_ : solver_.emplace(device_);
  binding_ = std::make_shared<const BindingEnergy>(naming_atoms(structure_, [&] {
    return binding_energy(solver, {*atoms, radii, analysis.part}, {*atoms, radii, analysis.partner}, grid,
                          std::ssize(*atoms), progress);
  }));
  interactions_ = find_interactions(structure_, *atoms, analysis.part, analysis.partner);
  bound_ = subject;
}

void EnergyStage::update_scan(const std::shared_ptr<const ScanJob>& job, const Progress& progress) {
  if (scan_ && scan_->job != job) scan_.reset();
  if (scanner_ && scanner_->result().job != job) scanner_.reset();
  if (!job || scan_) return;
  Scanner& scanner = scanner_ ? *scanner_ : scanner_.emplace(device_, job);
  scanner.run(progress);
  scan_ = std::make_shared<const ScanResult>(scanner.result());
  scanner_.reset();
}

void EnergyStage::add_to(Measures& measures) const {
  measures.scan = scan_;
  if (!binding_) return;
  measures.binding = binding_;
  measures.part = std::get<2>(bound_);
  measures.interactions = interactions_;
}

}  // namespace molvolt
