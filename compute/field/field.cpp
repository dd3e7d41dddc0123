#include "compute/field/field.hpp"

#include <fmt/format.h>

#include "compute/core/errors.hpp"
#include "compute/field/file_map_solver.hpp"
#include "compute/field/multilevel_solver.hpp"
#include "compute/field/periodic_solver.hpp"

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

std::vector<float> radii_of(const Structure& structure) {
  std::vector<float> radii;
  radii.reserve(structure.atoms.size());
  for (const Atom& atom : structure.atoms) radii.push_back(static_cast<float>(atom.radius));
  return radii;
}

}  // namespace

Field::Field(Device& device, const Structure& structure, std::span<const PointCharge> atoms)
    : device_(device), source_(structure.source), charges_(device, atoms, radii_of(structure)), map_(device) {
  charges_.cell = structure.cell;
}

FieldSolver& Field::solver_for(const FieldTask& task) {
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
    throw InputError(source_, "a frame has no periodic box, so the whole box cannot be summed");
  const std::optional<SolveReport> report = solver_for(task).solve(charges_, task, map_, pacing);
  if (report) report_ = *report;
  return report.has_value();
}

}  // namespace molvolt
