#include <fmt/format.h>

#include <numbers>

#include "app/cli/analysis.hpp"
#include "app/cli/progress_bar.hpp"
#include "app/gui/figure.hpp"
#include "compute/core/text.hpp"
#include "compute/io/output_file.hpp"
#include "compute/io/png.hpp"
#include "render/headless_context.hpp"
#include "render/interop/display_buffers.hpp"

namespace molvolt::cli {
namespace fs = std::filesystem;
namespace {

Camera camera_for(const Options& options, const RenderData& frame, const Look& look) {
  Camera camera = options.scene ? options.scene->viewing.camera : default_camera(frame, look);
  if (options.turn != glm::vec2(0))
    camera.turn = glm::normalize(glm::quat(glm::radians(glm::vec3(options.turn.y, 0, 0))) *
                                 glm::quat(glm::radians(glm::vec3(0, options.turn.x, 0))) * camera.turn);
  if (options.zoom != 1) camera.zoom(options.zoom);
  return camera;
}

class PictureWriter {
 public:
  explicit PictureWriter(const Options& options) : options_(options), analysis_(options, false, drawing_budget) {}

  void take_picture() {
    show(analysis_.compute());
    write(options_.output);
  }

  // Returns how many frames there are.
  Index make_film() {
    const Structure& structure = *analysis_.document.molecule;
    const Settings& settings = analysis_.settings();
    const bool of_frames = plays_frames(settings, structure) && (settings.controls.playing || !options_.viewer.spin);
    if (!of_frames && !settings.controls.playing && !options_.viewer.spin)
      throw UsageError("--frames needs a trajectory, --play or --spin");
    const Index count = of_frames ? std::min(options_.film_frames, structure.frame_count) : options_.film_frames;
    std::optional<Simulation> run;
    if (!of_frames && settings.controls.playing) {
      run.emplace(analysis_.context.chosen(), structure, settings.dynamics, settings.playback.frame);
      run->minimise(minimisation_steps(settings, structure), ProgressBar("minimising").callback());
    }
    ProgressBar bar("filming");
    for (Index n = 0; n < count; ++n) {
      bar.show(static_cast<double>(n) / static_cast<double>(count));
      if (run) {
        if (n > 0) run->advance(options_.every);
        show(analysis_.compute(settings.playback.frame, std::make_shared<const std::vector<PointCharge>>(run->atoms()),
                               run->cell(), {1, n}));
      } else if (of_frames || n == 0) {
        show(of_frames ? analysis_.compute(n) : analysis_.compute());
      }
      write(numbered(options_.output, n + 1));
      if (options_.viewer.spin) camera_.value().spin(2 * std::numbers::pi_v<float> / static_cast<float>(count));
    }
    return count;
  }

 private:
  void show(const std::vector<RenderData>& frames) {
    sides_.clear();
    for (int side = 0; side < std::ssize(frames); ++side) {
      if (!buffers_[side]) buffers_[side].emplace(analysis_.context.chosen(), options_.viewer.allow_interop);
      analysis_.maker(side).write(frames[side], buffers_[side].value().open(frames[side].bytes()));
      sides_.push_back(buffers_[side].value().show(frames[side]));
    }
    if (!camera_) camera_ = camera_for(options_, frames[0], analysis_.settings().look);
  }

  void write(const fs::path& path) {
    const bool as_saved = options_.scene && options_.figure.size == options_.scene->viewing.size;
    const Image image =
        figures_.draw({analysis_.document, analysis_.settings(), sides_, camera_.value()}, options_.figure,
                      as_saved ? std::optional(options_.scene->viewing.type_scale) : std::nullopt);
    write_file(path, [&](std::ostream& out) { write_png(out, image); });
  }

  const Options& options_;
  HeadlessContext context_;
  Analysis analysis_;
  std::array<std::optional<DisplayBuffers>, 2> buffers_;
  std::vector<RenderView> sides_;
  FigureMaker figures_;
  std::optional<Camera> camera_;
};

// These need no OpenGL.
void write_meshes_or_scene(const Options& options) {
  require_writable(options.output);
  if (options.film_frames > 0) throw UsageError("--frames writes only .png files");
  Analysis analysis(options, false);
  const RenderData& frame = analysis.compute()[0];
  if (is_mesh_name(options.output) && frame.has_second)
    throw UsageError("meshes are of one picture; give --view other or difference");
  if (is_mesh_name(options.output)) return export_meshes(options.output, analysis.source());
  if (options.figure != FigureSettings{options.figure.size, Background::dark, 1})
    analysis.setup.settings.figure = options.figure;
  const glm::ivec2 side(options.figure.size.x / AnalysisPipeline::sides(analysis.analysis), options.figure.size.y);
  save_scene(
      options.output, analysis.document, analysis.settings(),
      {camera_for(options, frame, analysis.settings().look), options.figure.size, FigureMaker::type_scale_for(side)});
}

}  // namespace

void run_render(const Options& options) {
  const std::string name = options.output.string();
  Index frames = 0;
  if (is_mesh_name(options.output) || is_scene(options.output)) {
    write_meshes_or_scene(options);
  } else if (in_capitals(options.output.extension().string()) != ".PNG") {
    throw UsageError(fmt::format("-o {}: the name must end in .png, .glb, .ply or {}", name, kSceneExtension));
  } else {
    require_writable(options.output);
    PictureWriter writer(options);
    options.film_frames > 0 ? void(frames = writer.make_film()) : writer.take_picture();
  }
  if (options.json) {
    print_json({{"picture", name},
                {"size", {options.figure.size.x, options.figure.size.y}},
                {"frames", std::max<Index>(frames, 1)}});
  } else {
    fmt::print("wrote {}\n", frames == 0 ? name
                                         : fmt::format("{} to {}", numbered(options.output, 1).string(),
                                                       numbered(options.output, frames).string()));
  }
}

}  // namespace molvolt::cli
