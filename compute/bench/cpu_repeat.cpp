#include "compute/bench/cpu_repeat.hpp"

#include "compute/bench/solver_bench.hpp"
#include "compute/cpu/stepper.hpp"
#include "compute/field/accuracy.hpp"

namespace molvolt {
namespace {

constexpr double kSampleSeconds = 0.02;

constexpr Index kMostSamplePoints = 1 << 23;  // of a multilevel sum, and of a mesh

// Times the isosurfaces. For a large map, the time is estimated from its middle planes.
double time_meshing(CpuDevice& cpu, MeshJob job) {
  const Index all = job.grid.shape.x;
  const Index planes = std::min(all, std::max<Index>(4 * kMostSamplePoints / job.grid.plane_points(), 2));
  job.values += job.grid.offset((all - planes) / 2, 0, 0);
  job.grid = job.grid.planes((all - planes) / 2, planes);
  const auto mesher = cpu.make_mesher();
  MeshSize size;
  const double counting = cpu.timed([&] { size = mesher->count(job); });
  std::vector<MeshVertex> vertices(size.vertices);
  std::vector<Triangle> triangles(size.triangles);
  const double writing = cpu.timed([&] { mesher->write(vertices.data(), triangles.data()); });
  return (counting + writing) * static_cast<double>(all) / static_cast<double>(planes);
}

SumTiming time_rival(CpuDevice& cpu, const SumSnapshot& snapshot) {
  const SumTask& task = snapshot.rival_task;
  StandaloneSum sum(cpu, snapshot.charges);
  if (snapshot.rival_plan.method() == Method::multilevel)
    return time_slab(cpu, sum, task, snapshot.rival_plan, kMostSamplePoints);
  const double share = time_part(sum, task, kSampleSeconds).share;
  // Again, now that the memory is mapped and the threads are awake.
  return {sum.sum_at_once({sum.map.grid(), task.potential, task.kernel}) / share, share};
}

}  // namespace

SumComparison compare_sum(CpuDevice& cpu, const SumSnapshot& snapshot) {
  const SumTask& task = snapshot.rival_task;
  return {
      .timing = time_rival(cpu, snapshot),
      .mesh_seconds = snapshot.levels ? time_meshing(cpu, {snapshot.values.data(), task.grid, *snapshot.levels}) : 0,
      .error = Verifier(cpu, snapshot.charges, task.grid, task.potential).error_of(snapshot.values.data())};
}

SumComparison compare_solve(CpuDevice& cpu, const SolveSnapshot& snapshot) {
  // The first solve maps the memory, as the window's first did.
  Field field(cpu, *snapshot.structure, *(snapshot.atoms_before ? snapshot.atoms_before : snapshot.atoms));
  field.charges().origin = snapshot.origin;
  const Pacing pacing{.follows_last = snapshot.atoms_before != nullptr};
  field.solve(snapshot.task, pacing);
  field.charges().upload(*snapshot.atoms);
  field.solve(snapshot.task, pacing);
  const double seconds = field.report().seconds;
  return {{seconds, 1},
          snapshot.levels ? time_meshing(cpu, {snapshot.values.data(), snapshot.task.grid, *snapshot.levels}) : 0,
          error_outside(snapshot.values, field, snapshot.task, pacing)};
}

StepComparison compare_step(CpuDevice& cpu, const StepSnapshot& snapshot) {
  const auto stepper_in = [&](cpu::Precision precision) {
    auto stepper = cpu::make_stepper(
        cpu.pool(), {snapshot.structure->topology.value(), snapshot.settings, snapshot.first_cell}, precision);
    stepper->set_clusters(snapshot.clusters);
    stepper->set_state(snapshot.run.state);
    return stepper;
  };
  auto rival = stepper_in(cpu::Precision::float64);
  const double error = relative_error(snapshot.run.forces.on_atoms, rival->forces().on_atoms);
  if (!snapshot.rival_in_float64) rival = stepper_in(cpu::Precision::float32);

  std::vector<double> seconds;
  for (const Stopwatch watch; seconds.empty() || watch.seconds() < kSampleSeconds;)
    seconds.push_back(cpu.timed([&] { rival->advance(1, step_parameters(snapshot.settings)); }));
  return {median(seconds), error};
}

}  // namespace molvolt
