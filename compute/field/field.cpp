#include "compute/field/field.hpp"

#include <fmt/format.h>

#include <utility>

#include "compute/core/errors.hpp"
#include "compute/field/atom_errors.hpp"
#include "compute/field/file_map_solver.hpp"
#include "compute/field/multilevel_solver.hpp"
#include "compute/field/periodic_solver.hpp"
#include "compute/topology/radii.hpp"

namespace molvolt {
namespace {

template <class Solver>
std::unique_ptr<FieldSolver> make_solver(Device& device) {
  return std::make_unique<Solver>(device);
}

SolverFactory factory_for(const FieldTask& task) {
  const ModelInfo& model = info(task.potential.model);
  if (task.file_map) return make_solver<FileMapSolver>;
  if (!model.law && task.whole_box)
    throw UsageError(fmt::format("the {} model is no sum over pairs, so it cannot sum a whole box", model.name));
  if (!model.law) return model.make_solver;
  if (task.whole_box) return make_solver<PeriodicSolver>;
  return task.method.method == Method::direct ? make_solver<DirectSolver> : make_solver<MultilevelSolver>;
}

}  // namespace

Field::Field(Device& device, const Structure& structure, std::span<const PointCharge> atoms)
    : device_(device), structure_(structure), charges_(device, atoms), map_(device) {
  charges_.cell = structure.cell;
  charges_.origin = centre_of(structure);
}

const Radii& Field::radii(RadiusSet set) {
  if (radius_set_ != set) {
    std::vector<float> radii = boundary_radii(structure_, set);
    for (Index i = 0; i < std::ssize(radii); ++i)
      if (!holds(present_, i)) radii[i] = 0;
    radii_ = std::make_shared<const std::vector<float>>(std::move(radii));
    charges_.set_radii(*radii_);
    radius_set_ = set;
  }
  return radii_;
}

void Field::set_present(const Mask& present) {
  if (std::exchange(present_, present) != present) radius_set_.reset();
}

FieldSolver& Field::solver_for(const FieldTask& task) {
  if (!task.file_map && !info(task.potential.model).law) radii(task.potential.pb.radii);
  if (const SolverFactory factory = factory_for(task); factory != made_by_) {
    made_by_ = nullptr;
    solver_.reset();  // so that its memory is free for the next
    solver_ = factory(device_);
    made_by_ = factory;
  }
  return *solver_;
}

bool Field::solve(const FieldTask& task, const Pacing& pacing) {
  if (task.whole_box && !charges_.cell)
    throw InputError(structure_.source, "a frame has no periodic box, so the whole box cannot be summed");
  const std::optional<SolveReport> report =
      naming_atoms(structure_, [&] { return solver_for(task).solve(charges_, task, map_, pacing); });
  if (report) report_ = *report;
  return report.has_value();
}

std::optional<SolvationEnergy> Field::solvation(const FieldTask& task, const Pacing& pacing) {
  return naming_atoms(structure_, [&] { return solver_for(task).solvation(charges_, task, pacing); });
}

}  // namespace molvolt
