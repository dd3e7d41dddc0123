#include "app/state/workspace.hpp"

#include <fmt/format.h>

#include <utility>

#include "compute/io/formats.hpp"

namespace molvolt {

Workspace::Workspace(Molecule molecule, const Settings& settings, GridBudget budget)
    : molecule_(std::move(molecule)),
      settings_(settings),
      budget_(std::move(budget)),
      task_(plan_sum(settings_, *molecule_, budget_)) {}

LiveRequest Workspace::request() const {
  return {molecule_,          task_, wanted_levels(settings_), settings_.dynamics, settings_.minimise_first,
          settings_.transport};
}

void Workspace::change(Settings wanted) {
  if (wanted == settings_) return;
  const Model model = wanted.potential.model;
  if (model != settings_.potential.model) set_level(wanted, default_level(wanted.potential, *molecule_));
  if (const auto obstacle = wanted.kernel.obstacle(model)) {
    complain(fmt::format("the launch settings went back to their defaults: in this model, {}", *obstacle));
    wanted.kernel = with_defaults(*wanted.kernel.variant);
  }
  if (dynamics_obstacle(*molecule_, wanted.dynamics.solvent)) wanted.transport.playing = false;
  if (wanted.transport.playing && !settings_.transport.playing) {
    ++wanted.transport.plays;
    dismiss_message();
  }
  try {
    task_ = plan_sum(wanted, *molecule_, budget_);
    settings_ = wanted;
  } catch (const std::runtime_error& error) {
    complain(error.what());
  }
}

void Workspace::open(std::vector<std::filesystem::path> paths) {
  start_opening([paths = std::move(paths)] { return open_files(with_companion(paths)); });
}

void Workspace::open(const Sample& sample) {
  start_opening([&sample] { return open_sample(sample); });
}

void Workspace::start_opening(std::function<Molecule()> read) {
  if (is_opening()) {
    next_to_open_ = std::move(read);  // replacing the future would wait for it
  } else {
    opening_ = std::async(std::launch::async, std::move(read));
  }
}

bool Workspace::finish_opening() {
  if (!is_opening() || opening_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
  std::future<Molecule> finished = std::move(opening_);
  if (next_to_open_) {
    start_opening(std::exchange(next_to_open_, {}));
    return false;
  }
  try {
    Molecule molecule = finished.get();
    Settings fresh = settings_;
    fresh.grid = {.spacing = settings_.grid.spacing, .padding = settings_.grid.padding};
    fresh.transport.playing = false;
    if (fresh.potential.model == Model::vacuum) set_level(fresh, default_level(fresh.potential, *molecule));
    task_ = plan_sum(fresh, *molecule, budget_);
    molecule_ = std::move(molecule);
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
