#include "app/state/workspace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "compute/io/file_set.hpp"
#include "compute/io/formats.hpp"

namespace molvolt {
namespace fs = std::filesystem;
namespace {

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
  const Origin alone{.files = with_companion(paths), .map_unit = shown.origin.map_unit};
  if (shown.origin.files.empty() || std::ranges::any_of(alone.files, has_atoms)) return open_document(alone);

  const FileSet before = sort_files(shown.origin.files);
  if (before.atoms.empty()) return open_document(alone);
  const bool only_a_map = paths.size() == 1 && format_of(paths[0])->read_map != nullptr;
  Origin joined = shown.origin;
  joined.files = only_a_map ? before.coordinates : std::vector<fs::path>{};
  if (std::ranges::count(joined.files, before.atoms) == 0) joined.files.push_back(before.atoms);
  joined.files.insert(joined.files.end(), paths.begin(), paths.end());
  Document document = open_document(joined);
  return !only_a_map || overlaps(document.map->grid, bounding_box(document.molecule->positions)) ? document
                                                                                                 : open_document(alone);
}

}  // namespace

Workspace::Workspace(Document document, const Settings& settings, GridBudget budget, const TuningStore* tuning)
    : document_(std::move(document)),
      settings_(settings),
      budget_(std::move(budget)),
      tuning_(tuning),
      task_(plan_sum(settings_, document_, budget_)) {}

LiveRequest Workspace::request() const {
  return {.structure = document_.molecule,
          .task = task_,
          .levels = wanted_levels(settings_),
          .dynamics = settings_.dynamics,
          .minimise_first = minimisation_steps(settings_, structure()),
          .transport = settings_.transport,
          .frame = settings_.film.frame,
          .map = settings_.shows_file_map ? document_.map : nullptr};
}

// Launch settings that the user has not touched are the remembered ones for whatever the job becomes.
void Workspace::retune(Settings& settings, SumTask& task, const Structure& structure) const {
  if (tuning_ == nullptr) return;
  const bool untouched = task.kernel == task_.kernel &&
                         task.kernel.launch == tuning_->recall(task_, std::ssize(this->structure().atoms)).launch;
  if (untouched || task.kernel.variant != task_.kernel.variant)
    task.kernel.launch = tuning_->recall(task, std::ssize(structure.atoms)).launch;
  settings.kernel = task.kernel;
}

void Workspace::change(Settings wanted) {
  if (wanted == settings_) return;
  const Model model = wanted.potential.model;
  if (model != settings_.potential.model || wanted.shows_file_map != settings_.shows_file_map)
    set_level(wanted, default_level(wanted, structure()));
  if (const auto obstacle = wanted.kernel.obstacle(model)) {
    complain(fmt::format("the launch settings went back to their defaults: in this model, {}", *obstacle));
    wanted.kernel = with_defaults(*wanted.kernel.variant);
  }
  if (wanted.shows_file_map) wanted.film = {.frames_per_second = wanted.film.frames_per_second};
  // Dynamics starts from the frame on show, so the two never play at once.
  const bool film_moved = wanted.film.frame != settings_.film.frame || (wanted.film.playing && !settings_.film.playing);
  if (film_moved || wanted.shows_file_map || dynamics_obstacle(structure(), wanted.dynamics.solvent))
    wanted.transport.playing = false;
  if (!film_moved && wanted.transport != settings_.transport) wanted.film.playing = false;
  if (wanted.transport.playing && !settings_.transport.playing) {
    ++wanted.transport.plays;
    dismiss_message();
  }
  try {
    SumTask task = plan_sum(wanted, document_, budget_);
    retune(wanted, task, structure());
    task_ = task;
    settings_ = wanted;
  } catch (const std::runtime_error& error) {
    complain(error.what());
  }
}

void Workspace::open(std::vector<fs::path> paths) {
  start_opening([paths = std::move(paths)](const Document& shown) { return open_beside(shown, paths); });
}

void Workspace::open(const Sample& sample) {
  start_opening([&sample](const Document&) { return open_document({.sample = &sample}); });
}

void Workspace::prepare(const PreparationSettings& preparation) {
  if (is_opening()) return;  // it was meant for the document that is about to go
  start_opening([preparation](Document shown) {
    shown.origin.preparation = preparation;
    return open_document(shown.origin);
  });
}

void Workspace::start_opening(Opener open) {
  if (is_opening()) {
    next_to_open_ = std::move(open);  // replacing the future would wait for it
  } else {
    opening_ = std::async(std::launch::async, std::move(open), document_);
  }
}

bool Workspace::finish_opening() {
  if (!is_opening() || opening_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
  const bool changed = adopt(std::move(opening_));
  if (next_to_open_) start_opening(std::exchange(next_to_open_, {}));
  return changed;
}

bool Workspace::adopt(std::future<Document> finished) {
  try {
    Document document = finished.get();
    Settings fresh = settings_;
    fresh.transport.playing = false;
    const bool only_prepared = document.origin.files == document_.origin.files &&
                               document.origin.sample == document_.origin.sample &&
                               document.origin.preparation != document_.origin.preparation;
    if (!only_prepared) {
      fresh.grid = {.spacing = settings_.grid.spacing, .padding = settings_.grid.padding};
      fresh.shows_file_map = document.map != nullptr;
    }
    fresh.film = {.frames_per_second = fresh.film.frames_per_second};
    if ((fresh.potential.model == Model::vacuum && !only_prepared) || fresh.shows_file_map != settings_.shows_file_map)
      set_level(fresh, default_level(fresh, *document.molecule));
    SumTask task = plan_sum(fresh, document, budget_);
    retune(fresh, task, *document.molecule);
    task_ = task;
    document_ = std::move(document);
    settings_ = fresh;
    dismiss_message();
    return true;
  } catch (const std::exception& error) {
    complain(error.what());
    return false;
  }
}

void Workspace::complain(const std::string& problem) {
  if (problem != message_) fmt::print(stderr, "molvolt: {}\n", problem);
  message_ = problem;
}

}  // namespace molvolt
