// Limited-memory BFGS (Nocedal, Math. Comp. 35:773, 1980) with a backtracking line search.
#include "compute/dynamics/minimise.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>
#include <utility>

#include "compute/cpu/thread_pool.hpp"

namespace molvolt {
namespace {

using Vectors = std::vector<Vec3d>;

constexpr std::size_t kMemory = 10;
constexpr double kLongestMove = 0.2;    // Å, so that a clash cannot throw an atom through its neighbours
constexpr double kShortestMove = 1e-7;  // Å; below it, rounding hides any gain

// VectorAlgebra works on vectors that have an element for each atom. Beside a GPU's forces it would take nearly all of
// a large system's time, so it uses threads. They take fixed runs, so their number changes no result.
class VectorAlgebra {
 public:
  VectorAlgebra(Index atoms, int most_threads)
      : atoms_(atoms),
        results_(ceil_div(atoms, kRun)),
        pool_(static_cast<int>(std::clamp<Index>(std::ssize(results_), 1, most_threads))) {}

  double inner(const Vectors& a, const Vectors& b) {
    for_runs([&](double& sum, Index i) { sum += dot(a[i], b[i]); });
    return std::accumulate(results_.begin(), results_.end(), 0.0);
  }

  double longest(const Vectors& vectors) {
    for_runs([&](double& most, Index i) { most = std::max(most, length(vectors[i])); });
    return std::ranges::max(results_);
  }

  // result = a + factor × b
  void add(Vectors& result, const Vectors& a, double factor, const Vectors& b) {
    result.resize(atoms_);
    for_runs([&](double& /*unused*/, Index i) { result[i] = a[i] + b[i] * factor; });
  }

  void scale(Vectors& vectors, double factor) {
    for_runs([&](double& /*unused*/, Index i) { vectors[i] = vectors[i] * factor; });
  }

 private:
  static constexpr Index kRun = 1 << 12;

  template <class Work>
  void for_runs(Work work) {
    pool_.run(std::ssize(results_), [&](Index run) {
      double result = 0;
      for (Index i = run * kRun; i < std::min(atoms_, (run + 1) * kRun); ++i) work(result, i);
      results_[run] = result;
    });
  }

  Index atoms_;
  std::vector<double> results_;
  cpu::ThreadPool pool_;
};

// A Curvature is one pair of L-BFGS's history: a move s, the change y in the gradient, and s·y.
struct Curvature {
  Vectors move, gradient_change;
  double product;
};

// The two-loop recursion: the forces times the estimated inverse Hessian.
void find_direction(Vectors& direction, const Vectors& forces, const std::deque<Curvature>& history,
                    VectorAlgebra& algebra) {
  direction = forces;
  if (history.empty()) return;
  std::vector<double> alpha(history.size());
  for (std::size_t n = history.size(); n-- > 0;) {
    alpha[n] = algebra.inner(history[n].move, direction) / history[n].product;
    algebra.add(direction, direction, -alpha[n], history[n].gradient_change);
  }
  const Curvature& last = history.back();
  algebra.scale(direction, last.product / algebra.inner(last.gradient_change, last.gradient_change));
  for (std::size_t n = 0; n < history.size(); ++n) {
    const double beta = algebra.inner(history[n].gradient_change, direction) / history[n].product;
    algebra.add(direction, direction, alpha[n] - beta, history[n].move);
  }
}

}  // namespace

Vectors minimise(Stepper& stepper, DynamicsState start, std::span<const int> fixed, Index steps, int most_threads,
                 const Progress& progress) {
  Vectors positions = start.positions;
  Vectors& trial = start.positions;
  start.listed.clear();
  VectorAlgebra algebra(std::ssize(positions), most_threads);
  const auto forces_at_trial = [&] {
    stepper.set_state(start);
    Forces forces = stepper.forces();
    for (const int atom : fixed) forces.on_atoms[atom] = {};
    return forces;
  };
  Forces here = forces_at_trial();
  start.velocities.clear();  // which need not be sent again
  std::deque<Curvature> history;
  Curvature pair{};
  Vectors direction;
  double longest = 0, reach = 0;
  const auto set_out = [&] {
    find_direction(direction, here.on_atoms, history, algebra);
    longest = algebra.longest(direction);
    reach = std::min(longest, kLongestMove);
  };
  set_out();

  for (Index step = 0; step < steps && progress(static_cast<double>(step) / static_cast<double>(steps)); ++step) {
    if (!(reach > kShortestMove)) {
      if (history.empty()) break;
      history.clear();
      set_out();
      continue;
    }
    algebra.add(trial, positions, reach / longest, direction);
    Forces there = forces_at_trial();
    if (!(there.energy.total() < here.energy.total())) {
      reach /= 4;
      continue;
    }
    algebra.add(pair.move, trial, -1, positions);
    algebra.add(pair.gradient_change, here.on_atoms, -1, there.on_atoms);
    pair.product = algebra.inner(pair.move, pair.gradient_change);
    if (pair.product > 0) history.push_back(std::exchange(pair, {}));
    if (history.size() > kMemory) {
      pair = std::move(history.front());  // for its memory
      history.pop_front();
    }
    std::swap(positions, trial);
    here = std::move(there);
    set_out();
  }
  return positions;
}

}  // namespace molvolt
