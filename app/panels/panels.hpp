#pragma once

#include <optional>
#include <span>
#include <string>

#include "engine/input/document.hpp"
#include "engine/live/live.hpp"
#include "engine/settings/controls.hpp"
#include "engine/settings/defaults.hpp"

// Each panel edits plain values, or returns what was asked for. The viewer acts on that.
namespace molvolt::ui {

// A FileChoice says what the user has asked for in the file panel.
struct FileChoice {
  bool browse = false, save = false, undo = false, redo = false;
  std::optional<WaterModel> water;
  bool prepare = false;  // prepare the molecule, or show how it was prepared
  const Sample* sample = nullptr;
  std::optional<PreparationSettings> remedy;  // of a warning
};

FileChoice file_panel(const Document& document, bool can_undo, bool can_redo);
// The warnings, each with its remedy as a button, which changes the settings; and below them the harmless notes.
void warning_rows(PreparationSettings& settings, const Structure& structure, std::size_t most_warnings,
                  bool with_notes);
// Returns whether to browse for a ligand's file.
bool preparation_panel(PreparationSettings& settings, const Structure& structure, const PreparationReport& report);
void map_panel(Settings& settings, const Document& document);
void trajectory_panel(SceneState& state, const Structure& structure);
// Returns another model for the water that molvolt has added, if one is chosen.
std::optional<WaterModel> dynamics_panel(MotionSettings& motion, Controls& controls, const Document& document,
                                         const LiveStatus& status);
void field_panel(Settings& settings, const Structure& structure, const Grid& grid, const SolveReport& solved);
void pb_rows(Settings& settings, const Structure& structure, const SolveReport& solved);
void solver_panel(PbLaunch& launch, MethodSettings& method, bool on_gpu);
void selection_panel(Settings& settings, const Structure& structure);
void method_panel(MethodSettings& settings);
void kernel_panel(KernelChoice& choice, const Ladder& ladder, PairLaw law);

bool step_panel(LaunchSettings& launch);  // returns whether it is open

// A slider for a potential's size, shown in the user's unit. `sign` is that of the value.
void potential_slider(const char* label, float& kcal, float sign, const PotentialSettings& potential, const char* help);
// The value changes only if `check` throws no UsageError. If it does, the field shows why.
void checked_field(const char* label, std::string& value, const char* hint, const std::string& help,
                   const std::function<void(const std::string&)>& check, float indent = 0);
void selection_field(const char* label, std::string& value, const Structure& structure, const char* hint,
                     const std::string& help, bool may_be_none = false);

// RaceDevices describe, for the timing panel, the hardware whose times it compares.
struct RaceDevices {
  bool has_gpu;
  std::string kernel, device;  // the names of those that compute the map
  std::string cpu_resources;   // threads and instruction set
  std::string why_no_gpu;
  bool sums_directly;
  bool solves_pb = false, races_pb = false;
};

// Names label the two bars of a race: the chosen device's or kernel's, and its rival's.
struct Names {
  std::string own, rival;
};

void kernel_race(const LiveStatus& status, const Names& names, double accuracy = 0);
void timing_panel(const LiveStatus& status, Backend backend, double accuracy, const RaceDevices& devices);

// The map's time, and how that compares with the CPU's. It is empty until one has been measured.
std::string timing_line(const LiveStatus& status, Backend backend, double accuracy, const RaceDevices& devices);

// A StatusLine is what the bar at the window's foot shows.
struct StatusLine {
  std::string device;
  std::string timing, rates;
  const char* activity = nullptr;
  double progress = 0;  // negative where it is not known
  std::string warning, news;
};

void status_bar(const StatusLine& line);

}  // namespace molvolt::ui
