// The operations that give a map.
#include <fmt/format.h>

#include "compute/core/errors.hpp"
#include "compute/field/accuracy.hpp"
#include "compute/io/formats.hpp"
#include "compute/ops/device_op.hpp"
#include "compute/parallel/shared_map.hpp"
#include "engine/operations/analysis.hpp"
#include "engine/output/captions.hpp"
#include "engine/pipeline/shared_mean.hpp"

namespace molvolt {
namespace {

constexpr Workload kWholeMap{.fills_grid = true, .reports_potential = true, .states_temperature = true};

Analysis solved_whole(Job& job) {
  job.settle_field(false);
  const AnalysisRequest wanted = plan_map(job.settings, job.selected);
  const auto budget = [&](Devices& devices) {
    const bool is_plain = wanted.statistic == Statistic::none && !wanted.other;
    return is_plain ? devices.grid_budget(sizeof(float), 2 * sizeof(float)) : analysis_budget(devices);
  };
  Analysis analysis(job, wanted, kWholeMap, budget);
  analysis.compute();
  return analysis;
}

MapResult map_in_memory(Job& job) {
  Analysis analysis = solved_whole(job);
  return {{}, analysis.map(), analysis.report(), analysis.task.kernel.variant->backend};
}

const char* kernel_that_summed(const KernelVariant& kernel, const SolveReport& report) {
  return report.method == Method::direct ? kernel.name : name_of(Method::multilevel);
}

WrittenMap convert_map(Job& job, const std::filesystem::path& path) {
  job.settle_source(false);
  job.keep_only_pose();
  job.note_unused({.computes_field = true, .reports_potential = true, .states_temperature = true});
  PlacedMap placed{*job.document.map(), job.document.molecule()};
  placed.map.unit = job.settings.field.potential.unit;
  placed.map.temperature = job.settings.field.potential.temperature;
  if (job.leads()) export_map(path, placed, job.progress("writing"));
  return {{}, placed.map.grid, placed.map.unit, {}, std::nullopt, std::nullopt, placed.map.source};
}

WrittenMap sum_to_file(Job& job, const std::filesystem::path& path) {
  const MapWriter& writer = map_writer_for("the map", path);
  job.keep_only_pose();
  const Structure& structure = job.structure();
  WorkerGroup group = job.workers();
  job.settle_field(false);
  const SumTask task =
      job.field_task(group.leads() ? streaming_budget(job.context(), writer, path) : any_grid()).pair_sum().value();
  job.note_unused({.kernel = task.kernel.variant,
                   .computes_field = true,
                   .lays_grid = true,
                   .fills_grid = true,
                   .reports_potential = true,
                   .states_temperature = true});

  const PotentialSettings& potential = job.settings.field.potential;
  const Map map{grid_for(job.settings, job.document, job.selected, any_grid()),
                {},
                describe(potential),
                potential.unit,
                potential.temperature,
                structure.source};
  std::vector<PointCharge> charges = centred_charges(structure);
  for (Index i = 0; i < std::ssize(charges); ++i)
    if (!holds(job.selected.charged, i)) charges[i].charge = 0;

  const ComputeSettings& compute = job.request.compute;
  const auto approve = [&](const SolveReport& report) {
    if (!compute.kernel_file.empty() && is_wrong(report.error))
      throw InputError(compute.kernel_file.string(), describe_wrong(report.error.value_or(0)));
  };
  MapReport done = share_map(group, {charges, task, map, structure, writer, path, compute.partition, approve},
                             job.progress("summing"));
  done.solved.seconds = done.seconds;
  const KernelVariant& kernel = *task.kernel.variant;
  job.note_method(done.solved);
  job.note_workers(done.timings, "slab");
  return {
      {},
      map.grid,
      map.unit,
      done.solved,
      WrittenMap::Computed{potential.model, map.model, kernel.backend},
      WrittenMap::Slabs{kernel_that_summed(kernel, done.solved), done.timings, task.method.method != Method::direct}};
}

}  // namespace

MapResult Engine::map(const Arguments& arguments) {
  Job job(*state_, arguments);
  return job.finish(map_in_memory(job));
}

KeptMap Engine::keep_map(const Arguments& arguments) {
  Job job(*state_, arguments);
  if (job.is_shared())
    throw UsageError("a map in memory is made on one device; --devices is for one that goes to a file");
  Analysis analysis = solved_whole(job);
  const KernelVariant& kernel = *analysis.task.kernel.variant;
  Device& device = job.context().chosen();
  KeptMap kept{.placed = analysis.empty_map(),
               .gpu = device.backend() == Backend::cuda ? std::get<2>(state_->opened_as) : -1,
               .report = analysis.report(),
               .backend = kernel.backend};
  if (!analysis.task.file_map) kept.model = job.settings.field.potential.model;
  if (kept.report.method) kept.kernel = kernel_that_summed(kernel, kept.report);

  const Index points = kept.placed.map.grid.points();
  const std::shared_ptr<void> memory = device.allocate(points * Index{sizeof(float)});
  auto* values = static_cast<float*>(memory.get());
  device.timed([&] {  // which waits for the work
    device.apply({Scale{analysis.maker(0).map().values, values, kept.placed.map.units_per_kcal()}}, points);
  });
  kept.values = {memory, values};
  return job.finish(std::move(kept));
}

WrittenMap Engine::write_map(const std::filesystem::path& path, const Arguments& arguments) {
  Job job(*state_, arguments);
  const FieldSettings& field = job.settings.field;
  const bool is_plain = job.scene == nullptr && field.summed != Summed::box && field.statistic == Statistic::none &&
                        job.settings.comparison.with == Compared::none;
  if (is_plain && job.document.map()) return job.finish(convert_map(job, path));
  if (is_plain && info(field.potential.model).law) return job.finish(sum_to_file(job, path));

  if (job.is_shared())
    throw UsageError(is_plain
                         ? fmt::format("a map in the {} model is made on one device", info(field.potential.model).name)
                         : "the map of a scene, or of --sum box, is made on one device");
  const MapResult made = map_in_memory(job);
  export_map(path, made.placed, job.progress("writing"));
  WrittenMap written{{}, made.placed.map.grid, made.placed.map.unit, made.report};
  if (!field.shows_file_map) written.computed = {field.potential.model, describe(field.potential), made.backend};
  return job.finish(std::move(written));
}

AverageResult Engine::average(const Arguments& arguments) {
  Job job(*state_, arguments);
  job.settings.field.statistic = Statistic::mean;
  job.settings.comparison.with = Compared::none;
  job.settle_field(false);
  Analysis analysis(job, plan_map(job.settings, job.selected), kWholeMap,
                    [&](Devices& devices) { return mean_budget(devices, job.workers_here()); });
  AverageResult result{.frames = job.structure().frame_count};
  if (result.frames < 2) throw InputError(job.structure().source, "there is only one frame; give a trajectory too");

  WorkerGroup group = job.workers();
  result.workers = share_mean(group, job.request.compute.partition, job.pipeline(), analysis.task, analysis.request,
                              job.progress("averaging"));
  if (!group.leads()) return job.finish(result);
  job.note_workers(result.workers, "frame");
  analysis.compute({});
  result.mean = analysis.map();
  result.report = analysis.report();
  job.settings.field.statistic = analysis.request.statistic = Statistic::deviation;
  job.pipeline().derive(analysis.task, analysis.request, {}, ignore_progress);
  result.deviation = analysis.map();
  return job.finish(std::move(result));
}

}  // namespace molvolt
