#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/cli/analysis.hpp"
#include "app/cli/progress_bar.hpp"
#include "app/cli/workers.hpp"
#include "compute/field/accuracy.hpp"
#include "compute/io/formats.hpp"
#include "compute/io/output_file.hpp"
#include "compute/parallel/shared_map.hpp"

namespace molvolt::cli {
namespace {

void report_map(const Options& options, const Grid& grid, Json report, const std::string& how) {
  const char* unit = info(options.settings.potential.unit).name;
  report.update(to_json(grid));
  report["units"] = unit;
  options.json ? print_json(report)
               : fmt::print("wrote {}: {} × {} × {} points in {}{}\n", options.output.string(), grid.shape.x,
                            grid.shape.y, grid.shape.z, unit, how);
}

void sum_to_file(const Options& options, const Document& document, const MapWriter& writer) {
  const Structure& structure = *document.molecule;
  require_field(structure);
  ComputeContext context = open_context(options);
  tell_device(context, options);
  WorkerGroup group = make_group(options, context);
  const auto [settings, selected] = set_up(options, context, document);
  const SumTask task = plan_field(settings, document, selected,
                                  group.leads() ? streaming_budget(context, writer, options.output) : any_grid())
                           .model_sum()
                           .value();
  const PotentialSettings& potential = settings.potential;
  const Map map{grid_for(settings, document, selected, any_grid()),
                {},
                describe(potential),
                potential.unit,
                potential.temperature,
                structure.source};
  std::vector<PointCharge> charges = centred_charges(structure);
  for (Index i = 0; i < std::ssize(charges); ++i)
    if (!holds(selected.charged, i)) charges[i].charge = 0;
  const auto approve = [&](const SolveReport& used) {
    if (!options.kernel_file.empty() && is_wrong(used.error))
      throw InputError(options.kernel_file.string(), describe_wrong(used.error.value_or(0)));
  };
  const MapReport done =
      share_map(group, {charges, task, map, structure, writer, options.output, options.partition, approve},
                ProgressBar("summing").callback());
  if (!group.leads()) return;

  const bool direct = done.used.method == Method::direct;
  tell_if_unmet(task.method, done.used);
  if (options.json && task.method.method != Method::direct) tell("using " + describe(done.used));
  const KernelVariant& kernel = *task.kernel.variant;
  Json report = to_json(done.used);
  report.update({{"model", info(potential.model).name},
                 {"backend", name_of(kernel.backend)},
                 {"kernel", direct ? kernel.name : name_of(done.used.method.value())},
                 {"seconds", done.seconds},
                 {"workers", report_timings(options, done.timings, "slab")}});
  report_map(options, map.grid, report,
             fmt::format(", model {}; {}, took {:.3g} s", map.model, describe(done.used), done.seconds));
}

void convert_map(const Options& options, const Document& document, const MapWriter& writer) {
  Map map = *document.map;
  map.unit = options.settings.potential.unit;
  map.temperature = options.settings.potential.temperature;
  write_file(options.output, [&](std::ostream& out) {
    write_map(out, writer, map, *document.molecule, ProgressBar("writing").callback());
  });
  report_map(options, map.grid, Json::object(), ", converted from " + map.source);
}

// Whatever the window would show: a frame, a statistic, a difference or a whole box.
void map_scene(const Options& options) {
  if (is_shared(options)) throw UsageError("the map of a scene, or of --sum box, is made on one device");
  Analysis analysis(options, true);
  analysis.compute();
  const ExportSource source = analysis.source();
  export_map(options.output, source);
  report_map(options, source.data.grid.seen_from(-source.centre()), analysis.with_method(Json::object()), "");
}

}  // namespace

void run_map(const Options& options) {
  const MapWriter& writer = map_writer_for("-o", options.output);
  if (leads(options)) require_writable(options.output);
  if (options.scene || options.summed == Summed::box) return map_scene(options);
  const Document document = open_one_frame(options);
  if (!document.map) return sum_to_file(options, document, writer);
  if (leads(options)) convert_map(options, document, writer);
}

}  // namespace molvolt::cli
