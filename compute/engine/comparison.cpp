#include "compute/engine/comparison.hpp"

#include "compute/cpu/stepper.hpp"
#include "compute/engine/accuracy.hpp"

namespace molvolt {
namespace {

constexpr double kSampleSeconds = 0.02;

double time_meshing(CpuDevice& cpu, const MeshJob& job) {
  const auto mesher = cpu.make_mesher();
  MeshSize size;
  const double counting = cpu.timed([&] { size = mesher->count(job); });
  std::vector<MeshVertex> vertices(size.vertices);
  std::vector<Triangle> triangles(size.triangles);
  return counting + cpu.timed([&] { mesher->write(vertices.data(), triangles.data()); });
}

}  // namespace

SumComparison compare_sum(CpuDevice& cpu, const SumSnapshot& snapshot) {
  const SumTask& task = snapshot.rival_task;
  DirectSum sum(cpu, snapshot.charges);
  SumTiming timing = time_part(sum, task, kSampleSeconds);
  // Again, now that the memory is mapped and the threads are awake.
  timing.seconds = sum.sum_at_once({sum.grid(), task.potential, task.kernel}) / timing.share;
  return {
      .timing = timing,
      .mesh_seconds = snapshot.levels ? time_meshing(cpu, {snapshot.values.data(), task.grid, *snapshot.levels}) : 0,
      .error = Verifier(cpu.pool(), snapshot.charges, task.grid, task.potential).error_of(snapshot.values)};
}

StepComparison compare_step(CpuDevice& cpu, const StepSnapshot& snapshot) {
  const auto stepper_in = [&](cpu::Precision precision) {
    auto stepper = cpu::make_stepper(
        cpu.pool(), {snapshot.structure->topology.value(), snapshot.settings, snapshot.first_cell}, precision);
    stepper->set_clusters(snapshot.clusters);
    stepper->set_state(snapshot.frame.state);
    return stepper;
  };
  auto rival = stepper_in(cpu::Precision::float64);
  const double error = relative_error(snapshot.frame.forces.on_atoms, rival->forces().on_atoms);
  if (!snapshot.rival_in_float64) rival = stepper_in(cpu::Precision::float32);

  std::vector<double> seconds;
  for (const Stopwatch watch; seconds.empty() || watch.seconds() < kSampleSeconds;)
    seconds.push_back(cpu.timed([&] { rival->advance(1, step_parameters(snapshot.settings)); }));
  return {median(seconds), error};
}

}  // namespace molvolt
