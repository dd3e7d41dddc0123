#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/cli/common.hpp"
#include "app/cli/progress_bar.hpp"
#include "compute/io/formats.hpp"
#include "compute/io/output_file.hpp"
#include "compute/model/errors.hpp"

namespace molvolt::cli {

void run_map(const Options& options) {
  const Format* format = format_of(options.output);
  if (format == nullptr || format->write_map == nullptr || is_gzip_name(options.output))
    throw UsageError(fmt::format("-o {}: a map's name must end in .dx", options.output.string()));
  require_writable(options.output);
  const Structure structure = read_charged(options.files);
  tell_notes(structure);
  Devices devices(options.backend, options.threads);
  tell_device(devices, options);
  const Settings settings = settings_for(options, devices.chosen());

  Map map{.grid = plan_grid(settings.grid, bounding_box(structure.positions),
                            devices.grid_budget(sizeof(float), sizeof(float))),
          .settings = settings.potential,
          .source = structure.source};
  const Grid& grid = map.grid;
  DirectSum sum(devices.chosen(), centred_charges(structure));
  const SumTask task{grid.seen_from(centroid(structure.positions)), resolve(settings.potential), settings.kernel};
  const double seconds = sum.sum_in_pieces(task, kProgressSeconds, ProgressBar("summing").callback()).value_or(0);
  map.values = sum.download_values();
  write_file(options.output,
             [&](std::ostream& out) { format->write_map(out, map, ProgressBar("writing").callback()); });

  const char* unit = info(settings.potential.unit).name;
  if (options.json) {
    print_json({{"shape", {grid.shape.x, grid.shape.y, grid.shape.z}},
                {"origin", to_json(grid.origin)},
                {"spacing", to_json(grid.spacing)},
                {"model", info(settings.potential.model).name},
                {"units", unit},
                {"method", "direct"},
                {"backend", name_of(devices.chosen().backend())},
                {"kernel", settings.kernel.variant->name},
                {"seconds", seconds}});
  } else {
    fmt::print("wrote {}: {} × {} × {} points in {}, model {}; the sum took {:.3g} s\n", options.output.string(),
               grid.shape.x, grid.shape.y, grid.shape.z, unit, describe(settings.potential), seconds);
  }
}

}  // namespace molvolt::cli
