#include "engine/live/scene_editor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "compute/io/file_set.hpp"
#include "compute/io/formats.hpp"
#include "engine/settings/defaults.hpp"
#include "engine/settings/dependence.hpp"
#include "engine/settings/further_entries.hpp"
#include "engine/settings/layer_plans.hpp"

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
    return format_of(path) == nullptr || input_format_of(path)->read_structure != nullptr;
  };
  InputSpec alone{.files = with_companion(paths), .map_unit = shown.input().map_unit};
  alone.servers = shown.input().servers;
  alone.titrator = shown.input().titrator;
  if (shown.input().files.empty() || std::ranges::any_of(alone.files, has_atoms)) return open_document(alone);

  const FileSet before = files_of(shown.input());
  if (before.atoms.empty()) return open_document(alone);
  const bool only_a_map = paths.size() == 1 && is_map(paths[0]);
  InputSpec joined = shown.input();
  joined.keeps_first_rules = joined.keeps_first_rules && only_a_map;
  joined.files = only_a_map ? before.coordinates : std::vector<fs::path>{};
  if (std::ranges::count(joined.files, before.atoms) == 0) joined.files.push_back(before.atoms);
  joined.files.insert(joined.files.end(), paths.begin(), paths.end());
  Document document = open_document(joined);
  return !only_a_map || overlaps(document.map()->grid, bounding_box(document.molecule()->positions))
             ? document
             : open_document(alone);
}

// A file's map, a statistic and a comparison each take the map's place, so the one just asked for ends the others.
void keep_newest_map(Settings& wanted, const Settings& old) {
  const bool file = wanted.field.shows_file_map && !old.field.shows_file_map;
  const bool statistic = !file && wanted.field.statistic != Statistic::none && old.field.statistic == Statistic::none;
  const bool comparison = !file && !statistic && wanted.comparison.with != Compared::none;
  if (file || comparison) wanted.field.statistic = Statistic::none;
  if (file || statistic) wanted.comparison.with = Compared::none;
  if (statistic || comparison) wanted.field.shows_file_map = false;
  if (wanted.field.summed == Summed::box && old.field.summed != Summed::box) wanted.comparison.with = Compared::none;
  if (wanted.field.summed == Summed::box && wanted.comparison.with != Compared::none)
    wanted.field.summed = Summed::solute;
}

// Dynamics starts from the frame on show, so the two never play at once.
void settle_motion(SceneState& wanted, const SceneState& old, const Structure& structure) {
  const bool shows_file_map = wanted.settings.field.shows_file_map;
  const DynamicsSettings& dynamics = wanted.settings.motion.dynamics;
  Playback& playback = wanted.controls.playback;
  RunControls& run = wanted.controls.run;
  const RunControls& old_run = old.controls.run;
  if (shows_file_map) {
    wanted.pose = {};
    playback.playing = false;
  }
  const bool frame_moved = wanted.pose.frame != old.pose.frame || (playback.playing && !old.controls.playback.playing);
  if (frame_moved || shows_file_map || dynamics_obstacle(structure, dynamics)) run.playing = false;
  if (!frame_moved && run != old_run) playback.playing = false;
  if (frame_moved || run.resets != old_run.resets) wanted.pose = {wanted.pose.frame};
  if (run.playing && !old_run.playing) ++run.plays;

  RunControls unwound = run;
  unwound.rewind = old_run.rewind;
  unwound.playing = old_run.playing;
  if (frame_moved || unwound != old_run || starts_new_run(old.settings.motion.dynamics, dynamics)) run.rewind = 0;
}

bool names_atom_numbers(const Selections& texts) {
  const std::string all =
      in_capitals(texts.drawn + texts.charged + texts.boxed + texts.aligned + texts.part + texts.partner + texts.over);
  return all.find("ATOM") != std::string::npos;
}

// The launch of dynamics' kernels is a setting, but one that undo leaves alone, as it does the sum's kernel.
Settings with_launch_of(Settings settings, const Settings& now) {
  settings.motion.dynamics.launch = now.motion.dynamics.launch;
  return settings;
}

}  // namespace

SceneEditor::SceneEditor(Document document, const SceneState& state, GridBudget budget, const TuningStore* tuning,
                         Ladder ladder)
    : budget_(std::move(budget)), tuning_(tuning), ladder_(std::move(ladder)), now_{std::move(document), state} {
  now_.selected = select_all(settings(), now_.document);
  make_fit(now_.state.settings, now_.document, now_.selected);
  now_.task = plan_field(settings(), now_.document, now_.selected, budget_);
  now_.task.kernel = state.controls.kernel;
  now_.task.pb_launch = state.controls.pb_launch;
  now_.further = plan_further_entries(settings(), now_.document, now_.task, budget_);
  step_ = now_;
}

// A molecule that is too large for the grid's spacing opens on a coarser one.
void SceneEditor::make_fit(Settings& settings, const Document& document, const Selected& selected) {
  try {
    grid_for(settings, document, selected, budget_);
  } catch (const OutOfMemory& error) {
    settings.field.grid = with_spacing(settings.field.grid, error.spacing);
    show_problem(fmt::format("{}, so that is used", error.what()));
  }
}

LiveRequest SceneEditor::request() const {
  LiveRequest request{.structure = document().molecule(),
                      .task = now_.task,
                      .analysis = plan_picture(settings(), selected()),
                      .further = now_.further,
                      .dynamics = settings().motion.dynamics,
                      .minimise_first = state().pose.atoms ? 0 : minimisation_steps(settings(), structure()),
                      .controls = controls().run,
                      .pose = state().pose,
                      .restraints = {settings().motion.pinned, controls().grab}};
  request.analysis.restarts = controls().run.restarts;
  return request;
}

// Throws, with nothing changed, if this state cannot be computed.
void SceneEditor::make_current(Document document, SceneState state, Selected selected) {
  document = at_temperature(std::move(document), state.settings.field.potential.temperature);
  FieldTask task = plan_field(state.settings, document, selected, budget_);
  KernelChoice& kernel = state.controls.kernel;
  if (std::optional<SumTask> sum = task.model_sum()) {
    if (const auto obstacle = kernel.obstacle(sum->potential.law)) {
      show_problem(fmt::format("the launch settings went back to their defaults: in this model, {}", *obstacle));
      kernel = with_defaults(*kernel.variant);
    }
    sum->kernel = kernel;
    // Launch settings that the user has not touched are the remembered ones for whatever the job becomes.
    if (const std::optional<SumTask> before = now_.task.model_sum(); tuning_ != nullptr && before) {
      const bool untouched =
          kernel == before->kernel && kernel.launch == tuning_->recall(*before, std::ssize(structure().atoms)).launch;
      if (untouched || kernel.variant != before->kernel.variant)
        kernel.launch = tuning_->recall(*sum, std::ssize(document.molecule()->atoms)).launch;
    }
  }
  task.kernel = kernel;
  task.pb_launch = state.controls.pb_launch;
  std::vector<FurtherEntry> further =
      plan_further_entries(state.settings, document, task, budget_,
                           document.entries == now_.document.entries ? &settings() : nullptr, now_.further);
  now_ = {std::move(document), std::move(state), std::move(selected), task, std::move(further)};
  ++revision_;
}

void SceneEditor::change(SceneState wanted) {
  if (wanted == state()) return;
  const Settings& old = settings();
  Settings& fresh = wanted.settings;
  if (const Solvent solvent = fresh.motion.dynamics.solvent;
      (solvent == Solvent::pme) != (old.motion.dynamics.solvent == Solvent::pme) &&
      (structure().is_solvated || !structure().cell)) {
    fresh.motion.dynamics.solvent = old.motion.dynamics.solvent;  // until the molecule has gained or lost its water
    change_water(solvent);
  }
  // Whoever picks a kernel wants it to run.
  if (wanted.controls.kernel != controls().kernel) fresh.field.method.method = Method::direct;
  keep_newest_map(fresh, old);
  settle_b_factor_ranges(fresh.picture.look, structure());
  if (Look& look = fresh.picture.look; look.clip && look.slab)
    old.picture.look.clip ? void(look.clip = false) : look.slab.reset();
  if (fresh.has_boundary() && structure().cell) fresh.field.summed = Summed::solute;
  settle_motion(wanted, state(), structure());
  if (fresh.field.potential.model != old.field.potential.model ||
      fresh.field.shows_file_map != old.field.shows_file_map)
    set_level(fresh, default_level(fresh, structure()));
  if (wanted.controls.run.plays != controls().run.plays) dismiss_message();
  try {
    make_current(document(), wanted, select_all(fresh, document(), &old, selected()));
  } catch (const OutOfMemory& error) {
    show_problem(error.what());
    offered_spacing_ = error.spacing;
  } catch (const std::runtime_error& error) {
    show_problem(error.what());
  }
}

void SceneEditor::end_step() {
  const Document& before = step_.document;
  const bool same_document = before.entries == document().entries;
  if (!same_document || with_launch_of(step_.state.settings, settings()) != settings()) {
    // Only one molecule is held beside the one on show.
    if (before.molecule() != document().molecule())
      std::erase_if(past_, [&](const Version& step) { return step.document.molecule() != before.molecule(); });
    if (past_.size() == kMostSteps) past_.erase(past_.begin());
    past_.push_back(step_);
    future_.clear();
  }
  step_ = now_;
}

void SceneEditor::restore_step(std::vector<Version>& from, std::vector<Version>& to) {
  end_step();
  if (from.empty()) return;
  const Version& goal = from.back();
  SceneState wanted{with_launch_of(goal.state.settings, settings()), state().pose, controls()};
  Controls& buttons = wanted.controls;
  if (goal.document.molecule() != document().molecule() || wanted.settings.field.shows_file_map) {
    wanted.pose = goal.state.pose;
    buttons.grab.reset();
    buttons.run.rewind = 0;
    buttons.run.playing = buttons.playback.playing = false;
  }
  if (dynamics_obstacle(*goal.document.molecule(), wanted.settings.motion.dynamics)) buttons.run.playing = false;
  make_current(goal.document, wanted, goal.selected);
  from.pop_back();
  to.push_back(std::exchange(step_, now_));
}

void SceneEditor::open(std::vector<fs::path> paths) {
  start_opening([paths = std::move(paths)](const Document& shown) -> Opened {
    if (std::ranges::none_of(paths, is_scene)) return {open_beside(shown, paths)};
    Scene scene = load_scene(paths);
    scene.input.servers = shown.input().servers;
    Document document = open_scene(scene);
    return {std::move(document), std::move(scene)};
  });
}

void SceneEditor::open(const Sample& sample) {
  start_opening([&sample](const Document& shown) {
    return Opened{open_document({.sample = &sample, .servers = shown.input().servers})};
  });
}

void SceneEditor::add(std::vector<fs::path> paths) {
  if (is_opening()) return;
  start_opening([paths = std::move(paths)](Document shown) {
    if (std::ranges::any_of(paths, is_scene))
      throw UsageError("a scene takes the place of all molecules, so it cannot be added");
    shown.add(open_like_first(shown, with_companion(paths)));
    return Opened{.document = std::move(shown), .is_added = true};
  });
}

// The entries after it move up, and so do the numbers that name them.
void SceneEditor::remove(Index entry) {
  if (is_opening()) return;
  Document rest = document();
  rest.entries.erase(rest.entries.begin() + entry);
  SceneState next = state();
  PictureSettings& picture = next.settings.picture;
  const auto number = static_cast<int>(entry + 1);
  std::erase(picture.hidden, number);
  for (int& hidden : picture.hidden) hidden -= hidden > number ? 1 : 0;
  std::erase_if(picture.look.layers, [&](const Layer& layer) { return layer.molecule == number; });
  for (Layer& layer : picture.look.layers) layer.molecule -= layer.molecule > number ? 1 : 0;
  if (std::optional<Index>& compared = next.settings.comparison.entry; compared == entry) {
    next.settings.comparison = {};
  } else if (compared > entry) {
    compared = compared.value_or(0) - 1;
  }
  if (further_entries_shown(next.settings, rest).empty()) std::erase(picture.hidden, 1);
  Selected selected = select_all(next.settings, rest);
  make_current(std::move(rest), next, std::move(selected));
}

void SceneEditor::compare_with(std::vector<fs::path> paths) {
  if (is_opening()) return;  // it was meant for the document that is about to go
  start_opening([paths = std::move(paths)](const Document& shown) {
    return Opened{with_compared_files(shown, with_companion(paths)), std::nullopt,
                  is_map(paths[0]) ? Compared::map : Compared::structure};
  });
}

void SceneEditor::prepare(const PreparationSettings& preparation) {
  if (is_opening()) return;
  start_opening([preparation, titrator = titrator()](const Document& shown) {
    InputSpec input = shown.input();
    input.preparation = preparation;
    input.preparation.at_ph.reset();
    input.titrator = titrator;
    input.keeps_first_rules = false;  // an old scene has now become a new one
    return Opened{reopened(shown, input)};
  });
}

void SceneEditor::set_ph(std::optional<double> ph, bool mean_charges) {
  start_opening([=, titrator = titrator()](Document shown) {
    shown.entries.front() = at_ph(shown.first(), ph, mean_charges && !shown.input().solvation, titrator);
    return Opened{with_compared_files(shown, shown.compared_files())};
  });
}

Titrator SceneEditor::titrator() const {
  const auto progress = [titrating = titrating_](double done) {
    titrating->done = done;
    return !titrating->stops;
  };
  const bool has_gpu = std::ranges::count(ladder_, Backend::cuda, &KernelVariant::backend) > 0;
  return {has_gpu ? Backend::cuda : Backend::cpu, threads, [progress] { return Progress(progress); }};
}

std::optional<double> SceneEditor::titration_progress() const {
  const double done = titrating_->done;
  return is_opening() && done >= 0 ? std::optional(done) : std::nullopt;
}

void SceneEditor::change_water(Solvent solvent) {
  if (is_opening()) return;
  start_opening([solvent](const Document& shown) {
    InputSpec input = shown.input();
    input.solvation = solvent == Solvent::pme ? std::optional(Solvation{}) : std::nullopt;
    return Opened{.document = reopened(shown, input), .dry_solvent = solvent};
  });
}

void SceneEditor::set_water_model(WaterModel model) {
  if (is_opening() || !structure().is_solvated) return;
  start_opening([model](const Document& shown) {
    InputSpec input = shown.input();
    input.solvation.value().water = model;
    return Opened{reopened(shown, input)};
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
  } catch (const Cancelled&) {
    next_to_open_ = {};
  } catch (const MissingInput& missing) {
    show_problem(missing.what());
    incomplete_scene_ = missing;
  } catch (const std::exception& error) {
    show_problem(error.what());
  }
  titrating_->done = -1;
  titrating_->stops = false;
  if (next_to_open_) start_opening(std::exchange(next_to_open_, {}));
  return changed;
}

// Layers, labels and views are of the molecule that was open.
void SceneEditor::start_picture_anew(Settings& fresh, const Document& opened) const {
  PictureSettings& picture = fresh.picture;
  Look& look = picture.look;
  if (!look.layers.empty()) {
    look.surface = look.has_surface();
    look.cartoon = look.has_cartoon();
    look.atoms = !look.surface && !look.cartoon;
    look.layers.clear();
  }
  look.focus.clear();
  look.slab.reset();
  look.hydrogen_bonds.clear();
  picture = {look, picture.levels, picture.line_count, picture.shows_histogram, picture.shows_solvent, picture.view};
  picture.arrangement = settings().picture.arrangement;
  const Structure& molecule = *opened.molecule();
  const bool is_sample = opened.input().files.empty();
  if (is_sample) fresh.field.method.method = Method::direct;
  if (keeps_arrangement) return take_ligands_out_of_surface(fresh, molecule);

  const bool was_sample = document().input().files.empty();
  if (was_sample && !is_sample) fresh.field.method.method = Method::automatic;
  if (is_sample && picture.arrangement == Arrangement::explore) {
    picture.arrangement = Arrangement::race;
    set_model(fresh.field.potential, PotentialSettings{}.model);
    apply_preset(fresh, Preset::field, molecule);
  } else if (can_explore(opened.first()) && (was_sample || picture.arrangement == Arrangement::explore)) {
    start_exploring(fresh, molecule);
  } else if (opened.map() && molecule.atoms.empty()) {
    apply_preset(fresh, Preset::field, molecule);
  }
  take_ligands_out_of_surface(fresh, molecule);
}

SceneState SceneEditor::state_for(const Opened& opened) const {
  const Settings& old = settings();
  SceneState next = state();
  if (opened.is_added) return next;
  Settings& fresh = next.settings;
  if (opened.to_compare != Compared::none) {
    fresh.comparison.with = opened.to_compare;
    fresh.comparison.entry.reset();
    keep_newest_map(fresh, old);
    return next;
  }

  Controls& buttons = next.controls;
  buttons.run.playing = buttons.playback.playing = false;
  buttons.run.rewind = 0;
  buttons.grab.reset();
  if (const std::optional<Scene>& scene = opened.scene) {
    fresh = scene->settings;
    next.pose = scene->pose;
    buttons.playback.frames_per_second = scene->frames_per_second;
    buttons.tool = Tool::turn;
    buttons.kernel = kernel_of(*scene, ladder_, buttons.kernel.variant->backend).value_or(buttons.kernel);
    return next;
  }

  const InputSpec& input = opened.document.input();
  const InputSpec& old_input = document().input();
  const bool only_prepared = input.files == old_input.files && input.sample == old_input.sample &&
                             (input.preparation != old_input.preparation || input.solvation != old_input.solvation);
  if (!only_prepared) {
    fresh.field.grid = {.spacing = old.field.grid.spacing, .padding = old.field.grid.padding};
    fresh.field.shows_file_map = opened.document.map() != nullptr;
    fresh.field.statistic = Statistic::none;
  }
  // These name atoms, which are now others. Another pH leaves the residues as they were.
  const bool is_other_ph = only_prepared && (input.preparation.ph != old_input.preparation.ph ||
                                             input.preparation.mean_charges != old_input.preparation.mean_charges);
  if (!is_other_ph || names_atom_numbers(fresh.selections)) fresh.selections = {};
  if (!is_other_ph) fresh.scan = {};
  fresh.measure.probes.clear();
  fresh.comparison = {};
  fresh.motion.pinned.clear();
  next.pose = {};

  const Structure& molecule = *opened.document.molecule();
  if (!only_prepared) start_picture_anew(fresh, opened.document);
  if (only_prepared) {  // these may name atoms by their numbers
    const auto is_numbered = [](const std::string& text) {
      return in_capitals(text).find("ATOM") != std::string::npos;
    };
    std::erase_if(fresh.picture.labels, [&](const Label& label) { return is_numbered(label.selection); });
    std::erase_if(fresh.picture.distances, [&](const Distance& one) { return is_numbered(one.from + one.to); });
  }
  fresh.field.summed = usual_summed(opened.document.first(), true);
  DynamicsSettings& dynamics = fresh.motion.dynamics;
  if (dynamics.solvent == Solvent::pme) dynamics.solvent = opened.dry_solvent;
  if (usual_solvent(molecule) == Solvent::pme) dynamics.solvent = Solvent::pme;
  if (input.solvation != old_input.solvation) dynamics.pressure_bar = usual_pressure(input);
  dynamics.launch = tuning_ != nullptr ? tuning_->recall_step(dynamics.solvent, molecule.charged()) : LaunchSettings{};
  const bool level_follows_charge = !info(fresh.field.potential.model).usual_level_kt;
  if ((level_follows_charge && !only_prepared) || fresh.field.potential.model != old.field.potential.model ||
      fresh.field.shows_file_map != old.field.shows_file_map)
    set_level(fresh, default_level(fresh, molecule));
  return next;
}

void SceneEditor::adopt(Opened opened) {
  SceneState next = state_for(opened);
  Selected selected = select_all(next.settings, opened.document);
  dismiss_message();
  make_fit(next.settings, opened.document, selected);
  make_current(std::move(opened.document), next, std::move(selected));
  if (opened.scene) camera_ = opened.scene->viewing.camera;
}

void SceneEditor::show_problem(const std::string& problem) {
  message_ = problem;
  offered_spacing_.reset();
}

void SceneEditor::show_lack_of_memory(const std::string& problem) {
  constexpr double kCoarser = 1.4;  // for about a third of the points
  show_problem(problem);
  if (!settings().field.shows_file_map) offered_spacing_ = next_round_number(kCoarser * settings().field.grid.spacing);
}

void SceneEditor::take_offer() {
  Settings wanted = settings();
  wanted.field.grid = with_spacing(wanted.field.grid, offered_spacing_.value_or(wanted.field.grid.spacing));
  dismiss_message();
  change(wanted);
}

}  // namespace molvolt
