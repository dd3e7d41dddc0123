#include "compute/bench/solver_bench.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "compute/bench/bench.hpp"
#include "compute/field/accuracy.hpp"

namespace molvolt {

std::optional<double> error_outside(std::span<const float> values, Field& field, FieldTask task, const Pacing& pacing) {
  task.method.accuracy = kFinestAccuracy;
  task.sliced = Sliced::dielectric;
  field.solve(task, pacing);
  const std::vector<float> converged = field.map().download(), dielectrics = field.sliced()->download();
  const double inner = task.potential.pb.inner_dielectric;
  Misfit misfit;
  for (std::size_t n = 0; n < values.size(); ++n)
    if (std::abs(dielectrics[n] - inner) > 1e-5 * inner) misfit.add_point(values[n], converged[n]);
  return misfit.relative();
}

SolveReport bench_solve(Field& field, const FieldTask& task, const Progress& progress) {
  field.solve(task);  // loads the kernels, and maps the memory
  const int runs =
      static_cast<int>(std::clamp(4 * BenchLimits{}.enough_seconds / field.report().seconds, 3.0, 25.0)) | 1;
  std::vector<double> seconds;
  for (int n = 0; n < runs; ++n) {
    progress(static_cast<double>(n + 1) / (runs + 1));
    field.solve(task);
    seconds.push_back(field.report().seconds);
  }
  SolveReport report = field.report();
  report.seconds = median(seconds);
  report.error = error_outside(field.map().download(), field, task);
  return report;
}

}  // namespace molvolt
