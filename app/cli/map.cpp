#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/cli/analysis.hpp"
#include "app/cli/progress_bar.hpp"
#include "compute/engine/accuracy.hpp"
#include "compute/io/formats.hpp"
#include "compute/io/output_file.hpp"

namespace molvolt::cli {
namespace {

// Adds how it went to `report`.
Map compute_map(const Options& options, const Document& document, Json& report) {
  const Structure& structure = *document.molecule;
  require_field(structure);
  Machine devices(options.backend, options.threads);
  tell_device(devices, options);
  const auto [settings, selected] = set_up(options, devices, document);
  const SumTask task = plan_sum(settings, document, selected, devices.grid_budget(sizeof(float), sizeof(float)));
  const KernelVariant& kernel = *task.kernel.variant;
  const Grid grid = grid_for(settings, document, selected, any_grid());
  DirectSum sum(devices.home_of(kernel), centred_charges(with_charges_of(structure, selected.charged)));
  const double seconds = sum.sum_in_pieces(task, kProgressSeconds, ProgressBar("summing").callback()).value_or(0);
  Map map{
      .grid = grid, .values = sum.download_values(), .model = describe(settings.potential), .source = structure.source};
  if (!options.kernel_file.empty()) {
    const auto error =
        Verifier(devices.cpu().pool(), sum.download_charges(), task.grid, task.potential).error_of(map.values);
    if (is_wrong(error)) throw InputError(options.kernel_file.string(), describe_wrong(error.value_or(0)));
  }
  report = {{"model", info(settings.potential.model).name},
            {"method", "direct"},
            {"backend", name_of(kernel.backend)},
            {"kernel", kernel.name},
            {"seconds", seconds}};
  return map;
}

// Whatever the window would show: a frame, a statistic, a difference or a whole box.
void map_scene(const Options& options) {
  Analysis analysis(options, true);
  analysis.compute();
  const Exhibit exhibit = analysis.exhibit();
  export_map(options.output, exhibit);
  Json report = to_json(exhibit.frame.grid.seen_from(-exhibit.centre()));
  report["units"] = info(options.settings.potential.unit).name;
  options.json ? print_json(report) : fmt::print("wrote {}\n", options.output.string());
}

}  // namespace

void run_map(const Options& options) {
  const Format& format =
      output_format("-o", options.output, [](const Format& candidate) { return candidate.write_map != nullptr; });
  require_writable(options.output);
  if (options.scene || options.summed == Summed::box) return map_scene(options);
  const Document document = open_one_frame(options);
  Json report = Json::object();
  Map map = document.map ? *document.map : compute_map(options, document, report);
  map.unit = options.settings.potential.unit;
  map.temperature = options.settings.potential.temperature;
  write_file(options.output, [&](std::ostream& out) {
    format.write_map(out, map, *document.molecule, ProgressBar("writing").callback());
  });

  if (options.json) {
    report.update(to_json(map.grid));
    report["units"] = info(map.unit).name;
    print_json(report);
    return;
  }
  const Vec3<Index>& shape = map.grid.shape;
  fmt::print("wrote {}: {} × {} × {} points in {}, {}\n", options.output.string(), shape.x, shape.y, shape.z,
             info(map.unit).name,
             document.map ? "converted from " + map.source
                          : fmt::format("model {}; the sum took {:.3g} s", map.model, report["seconds"].get<double>()));
}

}  // namespace molvolt::cli
