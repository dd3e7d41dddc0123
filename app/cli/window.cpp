#include "app/gui/window.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "app/cli/console.hpp"
#include "app/gui/viewer.hpp"
#include "compute/io/output_file.hpp"
#include "compute/io/png.hpp"
#include "compute/platform/process.hpp"
#include "engine/commands/output_checks.hpp"
#include "engine/output/file_names.hpp"

namespace molvolt::cli {
namespace {

Json seconds_by_stage(std::span<const StageTime> stages) {
  Json seconds = Json::object();
  for (const StageTime& stage : stages) seconds[stage.name] = stage.seconds;
  return seconds;
}

void open_window(const Options& options) {
  if (!options.screenshot.empty()) require_extension("--screenshot", options.screenshot, ".png");
  if (!options.lab_results.empty()) lab::load_results(options.lab_results);
  Window::require_display();
  keep_freed_memory();

  std::optional<Window> window;  // it outlives the engine's devices
  Engine engine(console_host(options));
  engine.open(options.files, options.arguments, true);
  std::vector<std::filesystem::path> inputs = inputs_of(options, engine.document());
  inputs.push_back(options.lab_results);
  require_no_input(options.screenshot, inputs);
  Request request;
  options.arguments.apply(request);
  window.emplace(request.shot.figure.size);
  if (!options.arguments.has("size")) window->fit_to_screen();
  const WindowStart start =
      engine.prepare_window(options.arguments, options.quit_after || options.presents || !options.lab_page.empty());

  ViewerOptions viewer{.camera = start.camera,
                       .spin = request.shot.spins,
                       .allow_interop = request.compute.allow_interop,
                       .lab_results = options.lab_results,
                       .quit_after = options.quit_after};
  viewer.lab.open = options.presents || !options.lab_page.empty();
  viewer.lab.presenting = options.presents;
  if (!options.lab_page.empty()) viewer.lab.page = options.lab_page;
  viewer.lab.switches.workers = request.bench.lab_devices;
  const ViewerReport report = run_viewer(*window, *start.context, start.document, start.state, viewer);

  if (!options.screenshot.empty())
    write_file(options.screenshot, [&](std::ostream& out) { write_png(out, report.last_picture); });
  if (!options.json) return;
  print_json({{"frames_per_second", report.rates.frames_per_second},
              {"slowest_frame_ms", 1e3 * report.rates.slowest_frame_seconds},
              {"maps_per_second", report.rates.maps_per_second},
              {"triangles", report.rates.mean_triangles},
              {"steps_per_second", report.rates.steps_per_second},
              {"interop", report.interop},
              {"drawing_seconds", seconds_by_stage(report.drawing)},
              {"computing_seconds", seconds_by_stage(report.computing)}});
}

}  // namespace

void run_window(const Options& options) {
  try {
    open_window(options);
  } catch (const NoDisplay& error) {
    const char* picture = std::getenv("MOLVOLT_PICTURE");  // set by ./run
    if (picture == nullptr)
      throw NoDisplay(
          fmt::format("there is no display to open a window on ({}); molvolt render draws without one", error.what()));
    tell("there is no display, so the picture goes to a file");
    Options still = options;
    still.output = options.screenshot.empty() ? picture : options.screenshot;
    check_picture_output(still);
    require_no_input(still.output, {&options.lab_results, 1});
    run_render(still);
  }
}

}  // namespace molvolt::cli
