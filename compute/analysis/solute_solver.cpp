#include "compute/analysis/solute_solver.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "compute/core/errors.hpp"

namespace molvolt {
namespace {

double volume_of(const Box& box) {
  const Vec3d size = box.high - box.low;
  return size.x * size.y * size.z;
}

Grid lattice_over(const Box& box, Grid lattice) {
  for (int axis = 0; axis < 3; ++axis) {
    const auto place = [&](const Vec3d& point) { return (point[axis] - lattice.origin[axis]) / lattice.spacing[axis]; };
    const double first = std::floor(place(box.low));
    lattice.shape[axis] = static_cast<Index>(std::ceil(place(box.high)) - first) + 1;
    lattice.origin[axis] += first * lattice.spacing[axis];
  }
  return lattice;
}

}  // namespace

Box with_room(const Box& box) {
  constexpr double kLeast = 0.5, kStep = 2;  // Å
  Box rounded = widened(box, kLeast);
  for (int axis = 0; axis < 3; ++axis) {
    rounded.low[axis] = kStep * std::floor(rounded.low[axis] / kStep);
    rounded.high[axis] = kStep * std::ceil(rounded.high[axis] / kStep);
  }
  return rounded;
}

FieldTask for_energies(FieldTask task) {
  task.sliced = Sliced::potential;
  task.kernel = {};
  return task;
}

ChargeSet& SoluteSolver::upload(const Solute& solute) {
  if (!charges_) return charges_.emplace(device_, solute.atoms, solute.radii);
  charges_->upload(solute.atoms);
  charges_->set_radii(solute.radii);
  return *charges_;
}

// A solute needs only the fine nodes near it. Where it reaches the side of the shared grid, it keeps that side, so that
// the error there still cancels.
std::vector<PbResponse> SoluteSolver::respond(const Solute& solute, const SharedGrid& grid, PbQuery query,
                                              const Progress& progress) {
  constexpr double kAroundSmall = 6, kSmallShare = 0.4;
  Box own = with_room(widened(solute.box(), kAroundSmall));
  for (int axis = 0; axis < 3; ++axis) {
    own.low[axis] = std::max(own.low[axis], grid.covers.low[axis]);
    own.high[axis] = std::min(own.high[axis], grid.covers.high[axis]);
  }
  const bool is_small = !grid.focuses && volume_of(own) < kSmallShare * volume_of(grid.covers);
  const Box covers = grid.focuses ? grid.covers : own;
  query.covers = covers;
  if (query.atoms.empty()) {
    query.atoms.resize(solute.size());
    std::iota(query.atoms.begin(), query.atoms.end(), 0);
  }
  FieldTask task = grid.task;
  if (!grid.focuses) task.grid = lattice_over(covers, task.grid);
  ChargeSet& charges = upload(solute);
  charges.origin = grid.origin;
  try {
    std::optional<PbResponses> responses =
        (is_small ? small_solver_ : solver_).respond(charges, task, query, {progress});
    if (!responses) throw Cancelled();
    report.add(responses->report);
    return std::move(responses->of_sets);
  } catch (const AtomError& error) {
    throw AtomError(error.atom < 0 ? error.atom : solute.sources[error.atom], error.what());
  }
}

PbResponse SoluteSolver::alone(const Solute& solute, const SharedGrid& grid, const Progress& progress) {
  constexpr std::size_t kMostKnown = 24;
  const auto found = std::ranges::find_if(
      known_, [&](const Known& known) { return known.grid == grid && known.solute.has_same_atoms(solute); });
  if (found != known_.end()) {
    std::rotate(known_.begin(), found, found + 1);
  } else {
    known_.push_front({solute, grid, respond(solute, grid, {}, progress)[0]});
    if (known_.size() > kMostKnown) known_.pop_back();
  }
  return known_.front().response;
}

std::vector<double> SoluteSolver::coulomb_at(const Solute& from, const Solute& at, const FieldTask& task) {
  return solver_.coulomb().potentials_at(upload(from), kCoulomb / task.potential.pb.inner_dielectric, at.positions());
}

std::vector<double> SoluteSolver::coulomb_energies(const Solute& solute, const FieldTask& task) {
  return solver_.coulomb().energies(upload(solute), kCoulomb / task.potential.pb.inner_dielectric);
}

double energy_of(const Solute& solute, const PbResponse& to_own_charges) {
  double sum = to_own_charges.of_salt;
  for (int i = 0; i < solute.size(); ++i) sum += solute.atoms[i].charge * to_own_charges.at_atoms[i] / 2;
  return sum;
}

}  // namespace molvolt
