#include "engine/operations/analysis.hpp"

#include "engine/output/captions.hpp"
#include "engine/settings/defaults.hpp"

namespace molvolt {

GridBudget analysis_budget(Devices& devices) {
  constexpr Index kBytesPerPoint = 32;
  return devices.grid_budget(kBytesPerPoint, kBytesPerPoint);
}

Analysis::Analysis(Job& job, AnalysisRequest wanted, Workload work, const Budget& budget)
    : request(std::move(wanted)), job_(job) {
  const FieldTask plain = plan_field(job.settings, job.document, job.selected, any_grid());
  const Counterpart* other = request.other.get();
  const bool has_statistic = request.statistic != Statistic::none;
  const bool other_needs_grid =
      other != nullptr && (request.view == View::difference || other->ions > 0 || other->map ||
                           (other->potential && !pair_potential_for(*other->potential)));
  is_whole_ = work.fills_grid || !plain.pair_sum() || has_statistic || other_needs_grid;
  task = job.field_task(!is_whole_ ? any_grid() : budget ? budget(job.context()) : analysis_budget(job.context()));

  work.computes_field = true;
  work.fills_grid = is_whole_ || work.keeps_settings;
  work.lays_grid = (work.lays_grid || work.fills_grid) && !task.file_map && !(other != nullptr && other->map);
  work.makes_surface = work.makes_surface || request.surface;
  work.traces_lines = work.traces_lines || request.lines > 0;
  if (work.fills_grid && task.pair_sum()) work.kernel = task.kernel.variant;
  if ((has_statistic || task.file_map) && !work.draws_atoms && !work.traces_lines) work.picks_frame = false;
  if (!has_statistic && job.request.shot.film_frames == 0) job.note_first_frame();
  if (request.surface && !other_needs_grid && colours_without_water(job.settings, job.structure()))
    job.note("the surface leaves water out, so its charges do not colour it");
  job.note_unused(work);
}

const std::vector<RenderData>& Analysis::compute(const Pose& pose, const AnalysisPipeline::RunStep& now) {
  const bool is_first = sides_.empty();
  FieldTask solved = task;
  if (!is_whole_) solved.grid = coarsened(task.grid, 1e12);  // its corners still place the camera and the cut
  sides_ = job_.pipeline().run(pose, solved, request, now, job_.progress("summing"));
  if (is_first) job_.note_method(report());
  if (is_first && report().method == Method::multilevel) job_.note("using " + describe_sum(report()));
  if (is_first)
    for (const RenderData& side : sides_) job_.note_solve(side.solved);
  return sides_;
}

PlacedMap map_in(Device& device, RenderDataMaker& maker, const ExportSource& source) {
  const auto read = [&](RenderPart, Index offset, Index bytes, void* to) {
    device.copy(to, reinterpret_cast<const char*>(maker.map().values) + offset, bytes);
  };
  return map_of({source.document, source.settings, source.data, read});
}

PlacedMap Analysis::map() {
  return map_in(job_.context().chosen(), maker(0), {job_.document, job_.settings, sides_.at(0)});
}

AnalysisResult Analysis::result() {
  return {{},           job_.shared_context(),    job_.document, job_.settings,
          sides_.at(0), maker(0).keep(sides_[0]), false,         report()};
}

}  // namespace molvolt
