// Limited-memory BFGS (Nocedal, Math. Comp. 35:773, 1980) with a backtracking line search.
#include "compute/dynamics/minimise.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

namespace molvolt {
namespace {

using Vectors = std::vector<Vec3d>;

constexpr std::size_t kMemory = 10;
constexpr double kLongestMove = 0.2;    // Å, so that a clash cannot throw an atom through its neighbours
constexpr double kShortestMove = 1e-7;  // Å; below it, rounding hides any gain

double inner(const Vectors& a, const Vectors& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += dot(a[i], b[i]);
  return sum;
}

Vectors plus(Vectors a, double factor, const Vectors& b) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] += b[i] * factor;
  return a;
}

double longest(const Vectors& vectors) {
  double most = 0;
  for (const Vec3d& vector : vectors) most = std::max(most, length(vector));
  return most;
}

// A Curvature is one pair of L-BFGS's history: a move s, the change y in the gradient, and s·y.
struct Curvature {
  Vectors move, gradient_change;
  double product;
};

// The two-loop recursion: the forces times the estimated inverse Hessian.
Vectors search_direction(const Vectors& forces, const std::deque<Curvature>& history) {
  if (history.empty()) return forces;
  Vectors direction = forces;
  std::vector<double> alpha(history.size());
  for (std::size_t n = history.size(); n-- > 0;) {
    alpha[n] = inner(history[n].move, direction) / history[n].product;
    direction = plus(std::move(direction), -alpha[n], history[n].gradient_change);
  }
  const double scale = history.back().product / inner(history.back().gradient_change, history.back().gradient_change);
  for (Vec3d& component : direction) component = component * scale;
  for (std::size_t n = 0; n < history.size(); ++n) {
    const double beta = inner(history[n].gradient_change, direction) / history[n].product;
    direction = plus(std::move(direction), alpha[n] - beta, history[n].move);
  }
  return direction;
}

}  // namespace

Vectors minimise(Stepper& stepper, DynamicsState start, std::span<const int> fixed, Index steps,
                 const Progress& progress) {
  Vectors positions = start.positions;
  start.listed.clear();
  const auto forces_at = [&](const Vectors& at) {
    start.positions = at;
    stepper.set_state(start);
    Forces forces = stepper.forces();
    for (const int atom : fixed) forces.on_atoms[atom] = {};
    return forces;
  };
  Forces here = forces_at(positions);
  std::deque<Curvature> history;
  Vectors direction = here.on_atoms;
  double reach = std::min(longest(direction), kLongestMove);

  for (Index step = 0; step < steps && progress(static_cast<double>(step) / static_cast<double>(steps)); ++step) {
    if (!(reach > kShortestMove)) {
      if (history.empty()) break;
      history.clear();
      direction = here.on_atoms;
      reach = std::min(longest(direction), kLongestMove);
      continue;
    }
    Vectors trial = plus(positions, reach / longest(direction), direction);
    Forces there = forces_at(trial);
    if (!(there.energy.total() < here.energy.total())) {
      reach /= 4;
      continue;
    }
    Curvature pair{plus(trial, -1, positions), plus(here.on_atoms, -1, there.on_atoms), 0};
    pair.product = inner(pair.move, pair.gradient_change);
    if (pair.product > 0) history.push_back(std::move(pair));
    if (history.size() > kMemory) history.pop_front();
    positions = std::move(trial);
    here = std::move(there);
    direction = search_direction(here.on_atoms, history);
    reach = std::min(longest(direction), kLongestMove);
  }
  return positions;
}

}  // namespace molvolt
