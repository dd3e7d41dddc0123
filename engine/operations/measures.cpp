// The operations that do what a Measure page does.
#include <fmt/format.h>

#include "compute/analysis/cavities.hpp"
#include "compute/analysis/patches.hpp"
#include "compute/analysis/persistence.hpp"
#include "compute/core/errors.hpp"
#include "engine/operations/analysis.hpp"
#include "engine/output/captions.hpp"
#include "engine/output/tables.hpp"

namespace molvolt {
namespace {

// In the pb model a closed cavity has no salt, so its wall has a strong potential.
void note_cavities(Job& job, Analysis& analysis, const RenderData& data) {
  const PotentialSettings& potential = analysis.task.potential;
  if (!potential.has_boundary() || analysis.task.file_map || potential.pb.fills_cavities) return;
  const SurfaceMesh mesh = analysis.maker(0).download_surface(data);
  const SurfaceTotals outer =
      sum_surface(mesh.vertices, vertex_areas(mesh.vertices, without_cavities(mesh.vertices, mesh.triangles)),
                  job.settings.measure.patch_level, data.of_other ? nullptr : analysis.request.over);
  const auto strength = [](const SurfaceTotals& sums) { return sums.positive_integral - sums.negative_integral; };
  if (const double share = 1 - strength(outer) / strength(data.measures->tables.value().totals); share > 0.1)
    job.note(fmt::format("closed cavities give {:.0f} % of the two integrals; --fill-cavities leaves them out",
                         100 * share));
}

}  // namespace

SurfaceResult Engine::surface(const Arguments& arguments, bool is_for_mesh) {
  Job job(*state_, arguments);
  job.settle_field(false);
  require_atoms(job.document);
  AnalysisRequest wanted = plan_map(job.settings, job.selected);
  wanted.surface = job.settings.measure.surface;
  wanted.patch_level = job.settings.measure.patch_level;
  Analysis analysis(job, wanted, {.reports_potential = true, .has_colours = is_for_mesh, .draws_atoms = true});

  const RenderData& data = analysis.compute()[0];
  if (!data.measures->tables) throw std::runtime_error("the surface has no triangles; use a smaller --surface-spacing");
  const SurfaceTables& tables = *data.measures->tables;
  double covered = 0;
  for (const Region& region : tables.residues) covered += region.area;
  if (covered < 0.999 * tables.area)
    job.note(fmt::format("{:.0f} Å² of the surface lie outside the map, and are in no table", tables.area - covered));
  note_cavities(job, analysis, data);

  const PotentialSettings& units = job.settings.field.potential;
  SurfaceTotals totals = tables.totals;
  totals.positive_integral *= units.units_per_kcal();
  totals.negative_integral *= units.units_per_kcal();
  return job.finish(SurfaceResult{analysis.result(), tables.area,
                                  job.settings.measure.patch_level * units.units_per_kcal(),
                                  patch_table(*data.structure, tables, units, data.measures->centre),
                                  residue_table(*data.structure, tables, units), totals});
}

LinesResult Engine::lines(const Arguments& arguments) {
  Job job(*state_, arguments);
  job.settle_field(false);
  AnalysisRequest wanted = plan_map(job.settings, job.selected);
  wanted.lines = line_count_for(job.settings);
  Analysis analysis(job, wanted, {.fills_grid = true, .reports_potential = true});
  analysis.compute();
  LinesResult result{analysis.result()};
  result.points = line_table(read_part<LinePoint>(result.data, result.read, kLinesPart), job.settings.field.potential,
                             result.data.measures->centre);
  return job.finish(std::move(result));
}

HistogramResult Engine::histogram(const Arguments& arguments) {
  Job job(*state_, arguments);
  job.settle_field(false);
  AnalysisRequest wanted = plan_map(job.settings, job.selected);
  wanted.histogram = true;
  Analysis analysis(job, wanted, {.fills_grid = true, .reports_potential = true});
  const Table bins = histogram_table(analysis.compute()[0].measures->histogram.value(), job.settings.field.potential);
  return job.finish(HistogramResult{analysis.result(), bins});
}

ComparisonResult Engine::compare(const Arguments& arguments) {
  Job job(*state_, arguments);
  job.settings.picture.view = View::difference;
  if (job.settings.comparison.with == Compared::none) job.settings.comparison.with = Compared::map;
  job.settle_field(false);
  if (!job.selected.other) throw UsageError(kNothingToCompare);
  Analysis analysis(job, plan_map(job.settings, job.selected),
                    {.fills_grid = true, .reports_potential = true, .states_temperature = true});
  const Measures& measures = *analysis.compute()[0].measures;
  Similarity similarity = measures.similarity.value_or(Similarity{NAN, NAN, NAN, 0});
  similarity.rms_difference *= job.settings.field.potential.units_per_kcal();
  return job.finish(ComparisonResult{analysis.result(), measures.other->title, similarity});
}

IonsResult Engine::ions(const Arguments& arguments) {
  Job job(*state_, arguments);
  job.settings.comparison.with = Compared::ions;
  job.settle_field(false);
  Analysis analysis(job, plan_map(job.settings, job.selected), {.fills_grid = true});
  const Measures& measures = *analysis.compute()[0].measures;
  return job.finish(
      IonsResult{analysis.result(), ion_table(measures, measures.centre), net_charge(*measures.other->structure)});
}

TextResult Engine::methods(const Arguments& arguments) {
  Job job(*state_, arguments);
  job.settle_picture();
  AnalysisRequest wanted = plan_map(job.settings, job.selected);
  const Look& look = job.settings.picture.look;
  // The text describes a grid and a method even if that grid is too large to solve.
  Analysis analysis(job, wanted,
                    {.fills_grid = true,
                     .makes_surface = look.has_surface(),
                     .reports_potential = look.has_surface(),
                     .has_colours = look.has_surface(),
                     .draws_atoms = job.is_given("layer"),
                     .states_temperature = true},
                    [](Devices&) { return any_grid(); });

  // A multilevel map may miss the accuracy, which only making it can show.
  const FieldTask& task = analysis.task;
  job.pipeline().place({job.pose.frame}, wanted);
  Field& field = job.pipeline().field();
  const bool can_try = fits(task.grid.shape.as<double>(), analysis_budget(job.context()));
  const std::optional<Method> method = can_try ? field.settle_method(task) : field.expected_method(task);
  return job.finish(TextResult{{},
                               methods_of(job.document, job.settings, job.pose, task.grid, method, wanted.other.get(),
                                          job.structure().frame_count, job.selected.enclosure.absent)});
}

}  // namespace molvolt
