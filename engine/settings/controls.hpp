#pragma once

#include <array>
#include <optional>

#include "compute/core/point_charges.hpp"
#include "compute/device/kernel_table.hpp"
#include "compute/dynamics/simulation.hpp"
#include "engine/settings/settings.hpp"

namespace molvolt {

// These are the buttons of dynamics. A press counts up, so none is lost between two looks by the worker.
struct RunControls {
  bool playing = false;
  int plays = 0, steps = 0, resets = 0, minimisations = 0;
  int restarts = 0;  // of a statistic
  int rewind = 0;    // so many pictures back, while paused; a run goes on from there
  bool operator==(const RunControls&) const = default;
};

// These are the buttons of a trajectory, or of an ensemble of models.
struct Playback {
  bool playing = false;
  double frames_per_second = 15;
  bool operator==(const Playback&) const = default;
};

// What the left button does on an atom.
enum class Tool : std::uint8_t { turn, pull_atom, pull_residue, pin };

inline constexpr std::array<Choice<Tool>, 4> kTools{{
    {Tool::turn, "turn", "Dragging turns the view."},
    {Tool::pull_atom, "pull atom", "Drag an atom with a spring, and the run plays."},
    {Tool::pull_residue, "pull residue", "Drag a whole residue with a spring, and the run plays."},
    {Tool::pin, "pin", "Click an atom to hold it still, with its hydrogens; click again to release it."},
}};

// The controls are what the user is doing in the window. Undo leaves them alone.
struct Controls {
  RunControls run;
  Playback playback;
  Tool tool = Tool::turn;
  std::optional<Restraints::Grab> grab;
  KernelChoice kernel;
  PbLaunch pb_launch;
  bool operator==(const Controls&) const = default;
};

// A scene's state is all that the panels can edit.
struct SceneState {
  Settings settings;
  Pose pose;  // it has atoms if the scene was saved after a run
  Controls controls;
  bool operator==(const SceneState&) const = default;
};

}  // namespace molvolt
