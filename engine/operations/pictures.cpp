// The operations that lead to a picture: drawn by the host, kept as meshes or a scene, or live in a window.
#include <numbers>

#include "compute/core/errors.hpp"
#include "engine/operations/analysis.hpp"
#include "engine/output/framing.hpp"
#include "engine/settings/defaults.hpp"

namespace molvolt {
namespace {

// For a window or a scene, in which the user may later switch anything on.
constexpr Workload kKeptForLater{.computes_field = true,
                                 .lays_grid = true,
                                 .makes_surface = true,
                                 .traces_lines = true,
                                 .computes_forces = true,
                                 .takes_steps = true,
                                 .reports_potential = true,
                                 .has_colours = true,
                                 .draws_atoms = true,
                                 .has_picture = true,
                                 .keeps_settings = true};

Camera camera_for(const Job& job, const RenderData& data) {
  const ShotSettings& shot = job.request.shot;
  Camera camera = job.scene != nullptr ? job.scene->viewing.camera : default_camera(data, job.settings.picture.look);
  if (const auto side = buried_side(*data.measures); side && job.scene == nullptr) camera.face(*side);
  if (shot.turn != glm::vec2(0))
    camera.turn = glm::normalize(glm::quat(glm::radians(glm::vec3(shot.turn.y, 0, 0))) *
                                 glm::quat(glm::radians(glm::vec3(0, shot.turn.x, 0))) * camera.turn);
  if (shot.zoom != 1) camera.zoom(shot.zoom);
  return camera;
}

enum class Motion : std::uint8_t { none, frames, dynamics };

// What moves from one picture of a film to the next, beside the camera.
Motion motion_in_film(const Job& job) {
  const ShotSettings& shot = job.request.shot;
  if (shot.film_frames == 0) return Motion::none;
  if (plays_frames(job.settings, job.structure()) && (shot.plays || !shot.spins)) return Motion::frames;
  if (!shot.plays && !shot.spins) throw UsageError("--frames needs a trajectory, --play or --spin");
  return shot.plays ? Motion::dynamics : Motion::none;
}

void start_playing(SceneState& state, const Document& document) {
  const Structure& structure = *document.molecule();
  if (state.settings.field.shows_file_map)
    throw InputError(document.map()->source, "cannot play: a map from a file does not follow the atoms");
  if (plays_frames(state.settings, structure)) {
    state.controls.playback.playing = true;
  } else if (const auto obstacle = dynamics_obstacle(structure, state.settings.motion.dynamics)) {
    throw InputError(structure.source, "cannot play: " + *obstacle);
  } else {
    state.controls.run.playing = true;
  }
}

SceneState state_of(const Job& job, const KernelChoice& kernel) {
  SceneState state{job.settings, job.pose, {.kernel = kernel, .pb_launch = job.request.compute.pb_launch}};
  if (job.scene != nullptr) state.controls.playback.frames_per_second = job.scene->frames_per_second;
  return state;
}

}  // namespace

PictureResult Engine::draw(const Arguments& arguments, GridBudget (*budget)(Devices&),
                           const std::function<void(const PictureToDraw&)>& draw_one) {
  Job job(*state_, arguments);
  job.settle_field(true);
  const ShotSettings& shot = job.request.shot;
  const Look& look = job.settings.picture.look;
  const Motion motion = motion_in_film(job);
  const bool runs = motion == Motion::dynamics;
  const bool has_colours = look.shows_map() || look.surface;
  Analysis analysis(job, plan_picture(job.settings, job.selected),
                    {.picks_frame = motion != Motion::frames,
                     .lays_grid = look.clip,
                     .fills_grid = look.shows_map(),
                     .computes_forces = runs,
                     .takes_steps = runs,
                     .reports_potential = has_colours || !job.settings.measure.probes.empty(),
                     .has_colours = has_colours,
                     .draws_atoms = true,
                     .has_picture = true,
                     .records_steps = runs},
                    budget);

  std::optional<Simulation> run;
  if (runs) {
    run.emplace(job.context().chosen(), job.structure(), job.settings.motion.dynamics, job.pose.frame);
    run->minimise(minimisation_steps(job.settings, job.structure()), job.progress("minimising"));
  }
  const Index count =
      motion == Motion::frames ? std::min(shot.film_frames, job.structure().frame_count) : shot.film_frames;
  PictureToDraw picture{.document = job.document,
                        .settings = job.settings,
                        .device = job.context().chosen(),
                        .allow_interop = job.request.compute.allow_interop,
                        .figure = shot.figure};
  if (job.scene != nullptr && shot.figure.size == job.scene->viewing.size)
    picture.type_scale = job.scene->viewing.type_scale;

  const Progress progress = job.progress("filming");
  for (Index n = 0; n < std::max<Index>(count, 1); ++n) {
    if (n > 0) progress(static_cast<double>(n) / static_cast<double>(count));
    picture.write = {};
    if (n == 0 || motion != Motion::none) {
      if (run && n > 0) run->advance(job.request.run.every);
      picture.sides = run ? analysis.compute(run->pose(job.pose.frame), {1, n})
                          : analysis.compute(motion == Motion::frames ? Pose{n} : job.pose);
      picture.write = [&](int side, const RenderMemory& memory) {
        analysis.maker(side).write(picture.sides[side], memory);
      };
    }
    if (n == 0) picture.camera = camera_for(job, picture.sides[0]);
    if (n > 0 && shot.spins) picture.camera.spin(2 * std::numbers::pi_v<float> / static_cast<float>(count));
    picture.number = count > 0 ? n + 1 : 0;
    draw_one(picture);
  }
  return job.finish(PictureResult{{}, shot.figure.size, count});
}

PictureResult Engine::write_meshes(const std::filesystem::path& path, const Arguments& arguments) {
  Job job(*state_, arguments);
  if (job.request.shot.film_frames > 0) throw UsageError("--frames writes only .png files");
  job.settle_field(true);
  const Look& look = job.settings.picture.look;
  AnalysisRequest wanted = plan_picture(job.settings, job.selected);
  wanted.lines = 0;
  if (AnalysisPipeline::sides(wanted) == 2)
    throw UsageError("meshes are of one picture; give --view other or difference");
  Analysis analysis(job, wanted,
                    {.fills_grid = look.isosurface,
                     .reports_potential = true,
                     .has_colours = look.isosurface || look.surface,
                     .draws_atoms = look.surface || look.cartoon});
  analysis.compute();
  AnalysisResult result = analysis.result();
  result.has_cartoon = look.cartoon;
  export_meshes(path, result.source());
  if (const std::string missing = missing_from_meshes(look); !missing.empty()) job.note(missing);
  return job.finish(PictureResult{{}, job.request.shot.figure.size});
}

PictureResult Engine::write_scene(const std::filesystem::path& path, const Arguments& arguments) {
  Job job(*state_, arguments);
  const FigureSettings& figure = job.request.shot.figure;
  if (job.request.shot.film_frames > 0) throw UsageError("--frames writes only .png files");
  job.settle_field(true);
  Workload work = kKeptForLater;
  work.fills_grid = job.settings.picture.look.shows_map();
  Analysis analysis(job, plan_picture(job.settings, job.selected), work);
  const RenderData& data = analysis.compute()[0];

  SceneState state = state_of(job, analysis.task.kernel);
  FigureSettings plain = ShotSettings{}.figure;
  plain.size = figure.size;
  if (figure != plain) state.settings.figure = figure;
  const glm::ivec2 side(figure.size.x / AnalysisPipeline::sides(analysis.request), figure.size.y);
  save_scene(path, job.document, state, {camera_for(job, data), figure.size, type_scale_for(side)});
  return job.finish(PictureResult{{}, figure.size});
}

WindowStart Engine::prepare_window(const Arguments& arguments) {
  Job job(*state_, arguments);
  job.settle_field(true);
  const FieldTask task = job.field_task(any_grid());
  Workload work = kKeptForLater;
  work.picks_frame = !task.file_map;
  work.lays_grid = !task.file_map && !(job.selected.other && job.selected.other->map);
  work.fills_grid = true;
  work.kernel = task.kernel.variant;
  job.note_unused(work);

  WindowStart start{{}, job.shared_context(), job.document, state_of(job, task.kernel)};
  if (task.file_map) start.state.pose.frame = 0;
  if (job.scene != nullptr) start.camera = job.scene->viewing.camera;
  if (job.request.shot.plays) start_playing(start.state, job.document);
  return job.finish(std::move(start));
}

}  // namespace molvolt
