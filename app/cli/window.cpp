#include "app/gui/window.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <utility>

#include "app/cli/common.hpp"
#include "compute/core/errors.hpp"
#include "compute/io/output_file.hpp"
#include "compute/io/png.hpp"

namespace molvolt::cli {
namespace {

void choose_what_plays(Settings& settings, const Document& document) {
  const Structure& structure = *document.molecule;
  if (settings.shows_file_map)
    throw InputError(document.map->source, "cannot play: a map from a file does not follow the atoms");
  if (plays_frames(settings, structure)) {
    settings.playback.playing = std::exchange(settings.controls.playing, false);
  } else if (const auto obstacle = dynamics_obstacle(structure, settings.dynamics)) {
    throw InputError(structure.source, "cannot play: " + *obstacle);
  }
}

void open_window(const Options& options) {
  if (!options.screenshot.empty()) require_extension("--screenshot", options.screenshot, ".png");
  if (!options.viewer.lab_results.empty()) lab::load_results(options.viewer.lab_results);
  Window::require_display();
  Options whole = options;
  if (!options.scene) whole.settings.playback.frame = std::exchange(whole.input.only_frame, std::nullopt).value_or(0);
  if (options.scene) whole.viewer.camera = options.scene->viewing.camera;
  const Document document = open_all_frames(whole);
  require_frame(*document.molecule, whole.settings.playback.frame);
  Window window(options.viewer.size);
  ComputeContext devices(options.backend, options.threads);
  tell_device(devices, options);

  Settings settings = set_up(whole, devices, document).settings;
  if (settings.shows_file_map) settings.playback.frame = 0;
  if (settings.controls.playing) choose_what_plays(settings, document);

  const ViewerReport report = run_viewer(window, devices, document, settings, whole.viewer);
  if (!options.screenshot.empty())
    write_file(options.screenshot, [&](std::ostream& out) { write_png(out, report.last_picture); });
  if (!options.json) return;
  print_json({{"frames_per_second", report.rates.frames_per_second},
              {"slowest_frame_ms", 1e3 * report.rates.slowest_frame_seconds},
              {"maps_per_second", report.rates.maps_per_second},
              {"triangles", report.rates.mean_triangles},
              {"steps_per_second", report.rates.steps_per_second},
              {"interop", report.interop}});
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
    run_render(still);
  }
}

}  // namespace molvolt::cli
