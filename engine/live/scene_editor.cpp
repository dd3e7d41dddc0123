#include "engine/live/scene_editor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "compute/core/errors.hpp"
#include "compute/io/file_set.hpp"
#include "compute/io/formats.hpp"

namespace molvolt {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kMostSteps = 200;

bool overlaps(const Grid& grid, const Box& box) {
  for (int axis = 0; axis < 3; ++axis)
    if (box.high[axis] < grid.origin[axis] || box.low[axis] > grid.last_point()[axis]) return false;
  return true;
}

// A map that overlaps the user's structure opens beside it, and bare coordinates become its frames.
Document open_beside(const Document& shown, const std::vector<fs::path>& paths) {
  const auto has_atoms = [](const fs::path& path) {
    return format_of(path) == nullptr || format_of(path)->read_structure != nullptr;
  };
  const InputSpec alone{.files = with_companion(paths), .map_unit = shown.input.map_unit};
  if (shown.input.files.empty() || std::ranges::any_of(alone.files, has_atoms)) return open_document(alone);

  const FileSet before = sort_files(shown.input.files);
  if (before.atoms.empty()) return open_document(alone);
  const bool only_a_map = paths.size() == 1 && is_map(paths[0]);
  InputSpec joined = shown.input;
  joined.others.clear();
  joined.files = only_a_map ? before.coordinates : std::vector<fs::path>{};
  if (std::ranges::count(joined.files, before.atoms) == 0) joined.files.push_back(before.atoms);
  joined.files.insert(joined.files.end(), paths.begin(), paths.end());
  Document document = open_document(joined);
  return !only_a_map || overlaps(document.map->grid, bounding_box(document.molecule->positions)) ? document
                                                                                                 : open_document(alone);
}

// A file's map, a statistic and a comparison each take the map's place, so the one just asked for ends the others.
void keep_newest_map(Settings& wanted, const Settings& old) {
  const bool file = wanted.shows_file_map && !old.shows_file_map;
  const bool statistic = !file && wanted.statistic != Statistic::none && old.statistic == Statistic::none;
  const bool comparison = !file && !statistic && wanted.comparison.with != Compared::none;
  if (file || comparison) wanted.statistic = Statistic::none;
  if (file || statistic) wanted.comparison.with = Compared::none;
  if (statistic || comparison) wanted.shows_file_map = false;
  if (wanted.summed == Summed::box && old.summed != Summed::box) wanted.comparison.with = Compared::none;
  if (wanted.summed == Summed::box && wanted.comparison.with != Compared::none) wanted.summed = Summed::solute;
}

// Dynamics starts from the frame on show, so the two never play at once.
void settle_motion(Settings& wanted, const Settings& old, const Structure& structure) {
  if (wanted.shows_file_map) wanted.playback = {.frames_per_second = wanted.playback.frames_per_second};
  const bool frame_moved =
      wanted.playback.frame != old.playback.frame || (wanted.playback.playing && !old.playback.playing);
  if (frame_moved || wanted.shows_file_map || dynamics_obstacle(structure, wanted.dynamics))
    wanted.controls.playing = false;
  if (!frame_moved && wanted.controls != old.controls) wanted.playback.playing = false;
  if (frame_moved || wanted.shows_file_map || wanted.controls.resets != old.controls.resets) wanted.pose.reset();
  if (!wanted.pose) wanted.pose_cell.reset();
  if (wanted.controls.playing && !old.controls.playing) ++wanted.controls.plays;
  RunControls unwound = wanted.controls;
  unwound.rewind = old.controls.rewind;
  unwound.playing = old.controls.playing;
  if (frame_moved || unwound != old.controls || wanted.dynamics.fixed_in_a_run() != old.dynamics.fixed_in_a_run())
    wanted.controls.rewind = 0;
}

// With the parts that undo leaves alone as they are in `now`.
Settings with_running_parts(Settings settings, const Settings& now) {
  settings.kernel = now.kernel;
  settings.controls = now.controls;
  settings.playback = now.playback;
  settings.pose = now.pose;
  settings.pose_cell = now.pose_cell;
  settings.dynamics.launch = now.dynamics.launch;
  settings.tool = now.tool;
  settings.restraints.grab = now.restraints.grab;
  return settings;
}

}  // namespace

SceneEditor::SceneEditor(Document document, const Settings& settings, GridBudget budget, const TuningStore* tuning,
                         Ladder ladder)
    : budget_(std::move(budget)), tuning_(tuning), ladder_(std::move(ladder)), now_{std::move(document), settings} {
  now_.selected = select_all(settings, now_.document);
  make_fit(now_.settings, now_.document, now_.selected);
  now_.task = plan_field(now_.settings, now_.document, now_.selected, budget_);
  step_ = now_;
}

// A molecule that is too large for the grid's spacing opens on a coarser one.
void SceneEditor::make_fit(Settings& settings, const Document& document, const Selected& selected) {
  try {
    grid_for(settings, document, selected, budget_);
  } catch (const OutOfMemory& error) {
    settings.grid = with_spacing(settings.grid, error.spacing);
    complain(fmt::format("{}, so that is used", error.what()));
  }
}

LiveRequest SceneEditor::request() const {
  return {.structure = now_.document.molecule,
          .task = now_.task,
          .analysis = plan_analysis(settings(), selected()),
          .dynamics = settings().dynamics,
          .minimise_first = settings().pose ? 0 : minimisation_steps(settings(), structure()),
          .controls = settings().controls,
          .pose = {settings().playback.frame, settings().pose, settings().pose_cell},
          .restraints = settings().restraints};
}

// Throws, with nothing changed, if they cannot be computed.
void SceneEditor::become(Document document, Settings settings, Selected selected) {
  if (const auto obstacle = settings.kernel.obstacle(info(settings.potential.model).law.value())) {
    complain(fmt::format("the launch settings went back to their defaults: in this model, {}", *obstacle));
    settings.kernel = with_defaults(*settings.kernel.variant);
  }
  FieldTask task = plan_field(settings, document, selected, budget_);
  // Launch settings that the user has not touched are the remembered ones for whatever the job becomes.
  if (tuning_ != nullptr) {
    const bool untouched =
        task.kernel == now_.task.kernel &&
        task.kernel.launch == tuning_->recall(now_.task.model_sum().value(), std::ssize(structure().atoms)).launch;
    if (untouched || task.kernel.variant != now_.task.kernel.variant)
      task.kernel.launch = tuning_->recall(task.model_sum().value(), std::ssize(document.molecule->atoms)).launch;
    settings.kernel = task.kernel;
  }
  now_ = {std::move(document), std::move(settings), std::move(selected), task};
  ++revision_;
}

void SceneEditor::change(Settings wanted) {
  const Settings& old = settings();
  if (wanted == old) return;
  if (const Solvent solvent = wanted.dynamics.solvent;
      (solvent == Solvent::pme) != (old.dynamics.solvent == Solvent::pme)) {
    wanted.dynamics.solvent = old.dynamics.solvent;  // until the molecule has gained or lost its water
    change_water(solvent);
  }
  if (wanted.kernel != old.kernel) wanted.method.method = Method::direct;  // whoever picks a kernel wants it to run
  keep_newest_map(wanted, old);
  settle_motion(wanted, old, structure());
  if (wanted.potential.model != old.potential.model || wanted.shows_file_map != old.shows_file_map)
    set_level(wanted, default_level(wanted, structure()));
  if (wanted.controls.plays != old.controls.plays) dismiss_message();
  try {
    become(document(), wanted, select_all(wanted, document(), &old, selected()));
  } catch (const OutOfMemory& error) {
    complain(error.what());
    offered_spacing_ = error.spacing;
  } catch (const std::runtime_error& error) {
    complain(error.what());
  }
}

void SceneEditor::end_step() {
  const Document& before = step_.document;
  const bool same_document =
      before.molecule == document().molecule && before.other == document().other && before.map == document().map;
  if (!same_document || with_running_parts(step_.settings, settings()) != settings()) {
    // Only one molecule is held beside the one on show.
    if (before.molecule != document().molecule)
      std::erase_if(past_, [&](const State& state) { return state.document.molecule != before.molecule; });
    if (past_.size() == kMostSteps) past_.erase(past_.begin());
    past_.push_back(step_);
    future_.clear();
  }
  step_ = now_;
}

void SceneEditor::travel(std::vector<State>& from, std::vector<State>& to) {
  end_step();
  if (from.empty()) return;
  const State& goal = from.back();
  Settings wanted = with_running_parts(goal.settings, settings());
  if (goal.document.molecule != document().molecule || wanted.shows_file_map) {
    wanted.playback = goal.settings.playback;
    wanted.pose = goal.settings.pose;
    wanted.pose_cell = goal.settings.pose_cell;
    wanted.restraints.grab.reset();
    wanted.controls.rewind = 0;
    wanted.controls.playing = wanted.playback.playing = false;
  }
  if (dynamics_obstacle(*goal.document.molecule, wanted.dynamics)) wanted.controls.playing = false;
  become(goal.document, wanted, goal.selected);
  from.pop_back();
  to.push_back(std::exchange(step_, now_));
}

void SceneEditor::open(std::vector<fs::path> paths) {
  start_opening([paths = std::move(paths)](const Document& shown) -> Opened {
    if (std::ranges::none_of(paths, is_scene)) return {open_beside(shown, paths)};
    Scene scene = load_scene(paths);
    Document document = open_document(scene.input);
    require_fit(scene, document);
    return {std::move(document), std::move(scene)};
  });
}

void SceneEditor::open(const Sample& sample) {
  start_opening([&sample](const Document&) { return Opened{open_document({.sample = &sample})}; });
}

void SceneEditor::compare_with(std::vector<fs::path> paths) {
  if (is_opening()) return;  // it was meant for the document that is about to go
  start_opening([paths = std::move(paths)](const Document& shown) {
    return Opened{with_others(shown, with_companion(paths)), std::nullopt,
                  is_map(paths[0]) ? Compared::map : Compared::structure};
  });
}

void SceneEditor::prepare(const PreparationSettings& preparation) {
  if (is_opening()) return;
  start_opening([preparation](Document shown) {
    shown.input.preparation = preparation;
    return Opened{open_document(shown.input)};
  });
}

void SceneEditor::change_water(Solvent solvent) {
  if (is_opening()) return;
  start_opening([solvent](Document shown) {
    shown.input.solvation = solvent == Solvent::pme ? std::optional(Solvation{}) : std::nullopt;
    return Opened{.document = open_document(shown.input), .dry_solvent = solvent};
  });
}

void SceneEditor::start_opening(Opener open) {
  if (is_opening()) {
    next_to_open_ = std::move(open);  // replacing the future would wait for it
  } else {
    opening_ = std::async(std::launch::async, std::move(open), document());
  }
}

bool SceneEditor::finish_opening() {
  if (!is_opening() || opening_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
  bool changed = false;
  try {
    adopt(opening_.get());
    changed = true;
  } catch (const MissingInput& missing) {
    complain(missing.what());
    incomplete_scene_ = missing;
  } catch (const std::exception& error) {
    complain(error.what());
  }
  if (next_to_open_) start_opening(std::exchange(next_to_open_, {}));
  return changed;
}

Settings SceneEditor::settings_for(const Opened& opened) const {
  const Settings& old = settings();
  Settings fresh = opened.scene ? opened.scene->settings : old;
  fresh.controls = old.controls;
  if (opened.to_compare != Compared::none) {
    fresh.comparison.with = opened.to_compare;
    keep_newest_map(fresh, old);
    return fresh;
  }
  fresh.controls.playing = false;
  fresh.controls.rewind = 0;
  if (opened.scene) {
    fresh.kernel = kernel_of(*opened.scene, ladder_, old.kernel.variant->backend).value_or(old.kernel);
    return fresh;
  }

  const InputSpec& origin = opened.document.input;
  const bool only_prepared =
      origin.files == document().input.files && origin.sample == document().input.sample &&
      (origin.preparation != document().input.preparation || origin.solvation != document().input.solvation);
  if (!only_prepared) {
    fresh.grid = {.spacing = old.grid.spacing, .padding = old.grid.padding};
    fresh.shows_file_map = opened.document.map != nullptr;
    fresh.statistic = Statistic::none;
  }
  // These name atoms, which are now others.
  fresh.selections = {};
  fresh.probes.clear();
  fresh.comparison = {};
  fresh.pose.reset();
  fresh.pose_cell.reset();
  fresh.restraints = {};
  const Structure& molecule = *opened.document.molecule;
  fresh.summed = molecule.cell ? Summed::solute : Summed::all;
  DynamicsSettings& dynamics = fresh.dynamics;
  if (dynamics.solvent == Solvent::pme) dynamics.solvent = opened.dry_solvent;
  if (usual_solvent(molecule) == Solvent::pme) dynamics.solvent = Solvent::pme;
  if (origin.solvation != document().input.solvation) dynamics.pressure_bar = origin.solvation ? 1 : 0;
  dynamics.launch = tuning_ != nullptr ? tuning_->recall_step(dynamics.solvent, molecule.charged()) : LaunchSettings{};
  fresh.playback = {.frames_per_second = fresh.playback.frames_per_second};
  if ((fresh.potential.model == Model::vacuum && !only_prepared) || fresh.shows_file_map != old.shows_file_map)
    set_level(fresh, default_level(fresh, *opened.document.molecule));
  return fresh;
}

void SceneEditor::adopt(Opened opened) {
  Settings fresh = settings_for(opened);
  Selected selected = select_all(fresh, opened.document);
  dismiss_message();
  make_fit(fresh, opened.document, selected);
  become(std::move(opened.document), fresh, std::move(selected));
  if (opened.scene) camera_ = opened.scene->viewing.camera;
}

void SceneEditor::complain(const std::string& problem) {
  if (problem != message_) fmt::print(stderr, "molvolt: {}\n", problem);
  message_ = problem;
  offered_spacing_.reset();
}

void SceneEditor::complain_of_memory(const std::string& problem) {
  constexpr double kCoarser = 1.4;  // for about a third of the points
  complain(problem);
  if (!settings().shows_file_map) offered_spacing_ = next_round_number(kCoarser * settings().grid.spacing);
}

void SceneEditor::take_offer() {
  Settings wanted = settings();
  wanted.grid = with_spacing(wanted.grid, offered_spacing_.value_or(wanted.grid.spacing));
  dismiss_message();
  change(wanted);
}

}  // namespace molvolt
