// The operations that lead to a picture: drawn by the host, kept as meshes or a scene, or live in a window.
#include <deque>
#include <numbers>

#include "compute/core/errors.hpp"
#include "engine/operations/analysis.hpp"
#include "engine/operations/shot.hpp"
#include "engine/output/shared_picture.hpp"
#include "engine/settings/defaults.hpp"
#include "engine/settings/further_entries.hpp"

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

// A PictureAnalysis computes every side of a job's picture: the first entry's one or two, and the further entries'.
class PictureAnalysis {
 public:
  PictureAnalysis(Job& job, const Workload& work, const Analysis::Budget& budget = {})
      : first(job, plan_picture(job.settings, job.selected), work, budget) {
    const GridBudget room = budget ? budget(job.context()) : analysis_budget(job.context());
    for (FurtherEntry& entry : plan_further_entries(job.settings, job.document, first.task, room)) {
      if (!work.fills_grid && entry.task.pair_sum()) entry.task.grid = coarsened(entry.task.grid, 1e12);
      AnalysisPipeline& pipeline = pipelines_.emplace_back(job.context().chosen(), entry.structure);
      further_.push_back(entry.compute(pipeline, job.progress("summing")));
      job.note_solve(further_.back().solved);
    }
  }

  Analysis first;
  std::vector<RenderData> sides;

  void compute(const Pose& pose, const AnalysisPipeline::RunStep& now = {}) {
    sides = first.compute(pose, now);
    sides.insert(sides.end(), further_.begin(), further_.end());
  }
  RenderDataMaker& maker(std::size_t side) {
    const std::size_t own = sides.size() - further_.size();
    return side < own ? first.maker(static_cast<int>(side)) : pipelines_[side - own].maker(0, {});
  }
  Sides all() const { return sides_in<RenderData>(sides); }

 private:
  std::deque<AnalysisPipeline> pipelines_;
  std::vector<RenderData> further_;
};

Workload workload_of_picture(const Settings& settings) {
  const Look& look = settings.picture.look;
  const bool has_colours = look.shows_map() || look.has_surface();
  return {.lays_grid = look.clip,
          .fills_grid = look.shows_map(),
          .reports_potential = has_colours || !settings.measure.probes.empty(),
          .has_colours = has_colours,
          .draws_atoms = true,
          .has_picture = true};
}

void refuse_film(const Job& job) {
  if (job.request.shot.film_frames > 0) throw UsageError("--frames writes only .png and .mp4 files");
}

// A window that is given nothing to say otherwise explores a user's own structure, and races a sample's direct sum.
void settle_arrangement(Job& job, bool keeps_released_defaults) {
  Settings& settings = job.settings;
  if (job.scene != nullptr) return;
  const bool names_sum = job.request.compute.names_kernel() || job.is_given("method") ||
                         job.request.compute.backend == Backend::gl || job.is_given("sum");
  if (job.document.input().files.empty() && !job.is_given("method") && !settings.has_boundary())
    settings.field.method.method = Method::direct;
  const bool explores = job.is_given("arrangement")
                            ? settings.picture.arrangement == Arrangement::explore
                            : !keeps_released_defaults && !names_sum && !job.document.input().files.empty();
  if (!explores) return;
  settings.picture.arrangement = Arrangement::explore;
  if (!can_explore(job.document.first())) return;
  if (!names_sum) job.default_to_pb();
  if (settings.has_boundary() && !job.is_given("radii") && !has_radii(job.structure())) {
    settings.field.potential.pb.radii = RadiusSet::mbondi2;
    job.note(job.structure().source + ": the file has no radii, so mbondi2 gives them by element");
  }
  if (!job.is_given("show") && !job.is_given("layer") && !job.is_given("level"))
    apply_preset(settings, Preset::surface, job.structure());
}

enum class Motion : std::uint8_t { none, frames, dynamics };

// What moves from one picture of a film to the next, beside the camera.
Motion motion_in_film(const Job& job) {
  const ShotSettings& shot = job.request.shot;
  if (shot.film_frames == 0) return Motion::none;
  if (plays_frames(job.settings, job.structure()) && (shot.plays || !shot.spins)) return Motion::frames;
  if (!shot.plays && !shot.spins && job.structure().frame_count > 1) return Motion::frames;  // an ensemble's models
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
                           const std::function<void(const PictureToDraw&)>& draw_one, bool writes_mp4) {
  Job job(*state_, arguments);
  settle_shot(job);
  const ShotSettings& shot = job.request.shot;
  if (writes_mp4 && shot.film_frames == 0)
    throw UsageError("an .mp4 file needs --frames, with --spin, --play or a trajectory");
  const Motion motion = motion_in_film(job);
  const bool runs = motion == Motion::dynamics;
  Workload work = workload_of_picture(job.settings);
  work.picks_frame = motion != Motion::frames;
  work.computes_forces = work.takes_steps = work.records_steps = runs;
  work.writes_mp4 = writes_mp4;
  PictureAnalysis analysis(job, work, budget);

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
                        .figure = shot.figure,
                        .frames_per_second = shot.frames_per_second};
  if (job.scene != nullptr && shot.figure.size == job.scene->viewing.size && shot.figure.dpi == 0)
    picture.type_scale = job.scene->viewing.type_scale;

  const Progress progress = job.progress("filming");
  for (Index n = 0; n < std::max<Index>(count, 1); ++n) {
    if (n > 0) progress(static_cast<double>(n) / static_cast<double>(count));
    picture.write = {};
    if (n == 0 || motion != Motion::none) {
      if (run && n > 0) run->advance(job.request.run.every);
      run ? analysis.compute(run->pose(job.pose.frame), {1, n})
          : analysis.compute(motion == Motion::frames ? Pose{n} : job.pose);
      picture.sides = analysis.sides;
      picture.write = [&](int side, const RenderMemory& memory) {
        analysis.maker(side).write(picture.sides[side], memory);
      };
    }
    if (n == 0) picture.camera = camera_for(job, analysis.all());
    if (n > 0 && shot.spins) picture.camera.spin(2 * std::numbers::pi_v<float> / static_cast<float>(count));
    picture.number = count > 0 ? n + 1 : 0;
    draw_one(picture);
  }
  return job.finish(PictureResult{{}, shot.figure.size, count});
}

PictureResult Engine::write_shared(const std::filesystem::path& path, const Arguments& arguments) {
  Job job(*state_, arguments);
  refuse_film(job);
  settle_shot(job);
  Workload work = workload_of_picture(job.settings);
  work.is_shared_file = true;
  work.fills_grid = work.fills_grid || is_script_name(path);
  PictureAnalysis analysis(job, work);
  analysis.compute(job.pose);
  SharedPicture picture{.camera = camera_for(job, analysis.all()), .figure = job.request.shot.figure};
  for (std::size_t side = 0; side < analysis.sides.size(); ++side)
    picture.sides.push_back(
        {job.document, job.settings, analysis.sides[side], analysis.maker(side).keep(analysis.sides[side]), true});
  for (const std::string& words : export_shared(path, picture)) job.note(words);
  return job.finish(PictureResult{{}, picture.figure.size});
}

// As the first release wrote it, a mesh's surface encloses ligands too, unless layers say otherwise.
PictureResult Engine::write_meshes(const std::filesystem::path& path, const Arguments& arguments) {
  Job job(*state_, arguments);
  refuse_film(job);
  job.settings.picture.look.layers.empty() ? job.settle_field(true) : job.settle_picture();
  if (!further_entries_shown(job.settings, job.document).empty())
    job.note("a file of meshes has only the first molecule");
  const Look& look = job.settings.picture.look;
  AnalysisRequest wanted = plan_picture(job.settings, job.selected);
  wanted.lines = 0;
  if (AnalysisPipeline::sides(wanted) == 2)
    throw UsageError("meshes are of one picture; give --view other or difference");
  Analysis analysis(job, wanted,
                    {.fills_grid = look.isosurface,
                     .reports_potential = true,
                     .has_colours = look.isosurface || look.has_surface(),
                     .draws_atoms = look.has_surface() || look.has_cartoon()});
  analysis.compute();
  AnalysisResult result = analysis.result();
  result.has_cartoon = look.has_cartoon();
  export_meshes(path, result.source());
  if (const std::string missing = missing_from_meshes(look); !missing.empty()) job.note(missing);
  return job.finish(PictureResult{{}, job.request.shot.figure.size});
}

PictureResult Engine::write_scene(const std::filesystem::path& path, const Arguments& arguments) {
  Job job(*state_, arguments);
  const FigureSettings& figure = job.request.shot.figure;
  refuse_film(job);
  settle_shot(job, true);
  Workload work = kKeptForLater;
  work.fills_grid = job.settings.picture.look.shows_map();
  PictureAnalysis analysis(job, work);
  analysis.compute(job.pose);

  SceneState state = state_of(job, analysis.first.task.kernel);
  FigureSettings plain = ShotSettings{}.figure;
  plain.size = figure.size;
  if (figure != plain) state.settings.figure = figure;
  const glm::ivec2 side(figure.size.x / AnalysisPipeline::sides(analysis.first.request), figure.size.y);
  save_scene(path, job.document, state, {camera_for(job, analysis.all()), figure.size, type_scale_for(side)});
  return job.finish(PictureResult{{}, figure.size});
}

WindowStart Engine::prepare_window(const Arguments& arguments, bool keeps_released_defaults) {
  Job job(*state_, arguments);
  settle_arrangement(job, keeps_released_defaults);
  job.settle_picture(true);
  const FieldTask task = job.field_task(any_grid());
  Workload work = kKeptForLater;
  work.picks_frame = !task.file_map;
  work.lays_grid = !task.file_map && !(job.selected.other && job.selected.other->map);
  work.fills_grid = true;
  work.kernel = task.kernel.variant;
  job.note_unused(work);

  WindowStart start{{}, job.shared_context(), job.document, state_of(job, task.kernel)};
  if (task.file_map) start.state.pose.frame = 0;
  if (keeps_scenes_camera(job)) start.camera = job.scene->viewing.camera;
  if (job.request.shot.plays) start_playing(start.state, job.document);
  return job.finish(std::move(start));
}

}  // namespace molvolt
