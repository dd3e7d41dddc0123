#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <future>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compute/bench/tuning_store.hpp"
#include "engine/live/live.hpp"
#include "engine/settings/selected.hpp"
#include "engine/stored/scene_file.hpp"

namespace molvolt {

// The scene editor holds the document on show and its state, which is always one that can be computed. It opens files
// on another thread, and keeps the steps to undo. A file or a change that cannot be used leaves all as it was, and sets
// a message.
class SceneEditor {
 public:
  SceneEditor(Document document, const SceneState& state, GridBudget budget, const TuningStore* tuning = nullptr,
              Ladder ladder = {});

  ~SceneEditor() { titrating_->stops = true; }

  const Document& document() const { return now_.document; }
  const Structure& structure() const { return *now_.document.molecule(); }
  const SceneState& state() const { return now_.state; }
  const Settings& settings() const { return now_.state.settings; }
  const Controls& controls() const { return now_.state.controls; }
  const Selected& selected() const { return now_.selected; }
  const std::vector<FurtherEntry>& further() const { return now_.further; }
  const Grid& grid() const { return now_.task.grid; }
  LiveRequest request() const;
  Index revision() const { return revision_; }  // counts the changes

  void change(SceneState wanted);
  void change(const Settings& wanted) { change({wanted, state().pose, controls()}); }
  void change(const Controls& wanted) { change({settings(), state().pose, wanted}); }

  // What has changed since the last call becomes one step to undo. The pose and the controls are no part of such a
  // step.
  void end_step();
  bool can_undo() const { return !past_.empty(); }
  bool can_redo() const { return !future_.empty(); }
  void undo() { restore_step(past_, future_); }
  void redo() { restore_step(future_, past_); }

  // Reading happens on another thread. finish_opening says whether the document has just changed.
  void open(std::vector<std::filesystem::path> paths);  // a map, or coordinates, may join the structure on show
  void open(const Sample& sample);
  void add(std::vector<std::filesystem::path> paths);           // one more molecule or map
  void remove(Index entry);                                     // any but the first
  void compare_with(std::vector<std::filesystem::path> paths);  // a structure, or a map
  void prepare(const PreparationSettings& preparation);
  void set_water_model(WaterModel model);                    // of a molecule that molvolt has solvated
  void set_ph(std::optional<double> ph, bool mean_charges);  // the first time, it titrates the molecule
  std::optional<double> titration_progress() const;          // while that is under way
  void stop_titrating() { titrating_->stops = true; }
  bool keeps_arrangement = false;  // else a user's own structure opens to be explored, and a sample to be raced
  int threads = 0;                 // that may titrate, or build mutants; 0 for all cores
  bool is_opening() const { return opening_.valid(); }
  bool finish_opening();
  // Each gives its value once: the camera of a scene that was just opened, and the input that a scene was found to
  // lack.
  std::optional<Camera> take_camera() { return std::exchange(camera_, std::nullopt); }
  std::optional<MissingInput> take_missing_input() { return std::exchange(incomplete_scene_, std::nullopt); }

  void show_problem(const std::string& problem);
  const std::string& message() const { return message_; }
  void show_lack_of_memory(const std::string& problem);  // and offers a coarser grid
  const std::optional<double>& offered_spacing() const { return offered_spacing_; }
  void take_offer();
  void dismiss_message() {
    message_.clear();
    offered_spacing_.reset();
  }

 private:
  // A Version is the scene at one moment, with the selections and the task that follow from it. Undo keeps these.
  struct Version {
    Document document;
    SceneState state;
    Selected selected;
    FieldTask task;
    std::vector<FurtherEntry> further;
  };
  // Opened is what the opening thread hands back.
  struct Opened {
    Document document;
    std::optional<Scene> scene;
    Compared to_compare = Compared::none;
    Solvent dry_solvent = Solvent::obc2;
    bool is_added = false;
  };
  // Titrating is shared with that thread.
  struct Titrating {
    std::atomic<double> done = -1;
    std::atomic<bool> stops = false;
  };
  using Opener = std::function<Opened(const Document& shown)>;

  void start_opening(Opener open);
  Titrator titrator() const;
  void change_water(Solvent solvent);
  void adopt(Opened opened);
  SceneState state_for(const Opened& opened) const;
  void start_picture_anew(Settings& fresh, const Document& opened) const;
  void make_current(Document document, SceneState state, Selected selected);
  void make_fit(Settings& settings, const Document& document, const Selected& selected);
  void restore_step(std::vector<Version>& from, std::vector<Version>& to);

  GridBudget budget_;
  const TuningStore* tuning_;
  Ladder ladder_;
  Version now_, step_;  // step_ is as it was when the last step ended
  std::vector<Version> past_, future_;
  Index revision_ = 0;

  std::shared_ptr<Titrating> titrating_ = std::make_shared<Titrating>();
  std::future<Opened> opening_;
  Opener next_to_open_;
  std::optional<MissingInput> incomplete_scene_;
  std::optional<Camera> camera_;
  std::string message_;
  std::optional<double> offered_spacing_;
};

}  // namespace molvolt
