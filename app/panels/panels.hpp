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

struct FileChoice {
  bool browse = false, save = false, undo = false, redo = false;
  bool prepare = false;  // or show how it was prepared
  const Sample* sample = nullptr;
};

FileChoice file_panel(const Document& document, bool can_undo, bool can_redo);
// Returns whether to browse for a ligand's file.
bool preparation_panel(PreparationSettings& settings, const Structure& structure, const PreparationReport& report);
void map_panel(Settings& settings, const Document& document);
void trajectory_panel(SceneState& state, const Structure& structure);
void dynamics_panel(MotionSettings& motion, Controls& controls, const Structure& structure, const LiveStatus& status);
void field_panel(Settings& settings, const Structure& structure, const Grid& grid);
void selection_panel(Settings& settings, const Structure& structure);
void display_panel(Settings& settings, const Histogram* histogram);
void method_panel(MethodSettings& settings);
void kernel_panel(KernelChoice& choice, const Ladder& ladder, PairLaw law);

bool step_panel(LaunchSettings& launch);  // returns whether it is open

// Of a potential's size, in the user's unit.
void potential_slider(const char* label, float& kcal, float sign, const PotentialSettings& potential, const char* help);
// The value changes only if `check` throws no UsageError. If it does, the field shows why.
void checked_field(const char* label, std::string& value, const char* hint, const std::string& help,
                   const std::function<void(const std::string&)>& check);
void selection_field(const char* label, std::string& value, const Structure& structure, const char* hint,
                     const std::string& help, bool may_be_none = false);

struct RaceDevices {
  bool has_gpu;
  std::string kernel, device;  // that run
  std::string cpu_resources;   // threads and instruction set
  std::string why_no_gpu;
  bool sums_directly;
};

struct Names {
  std::string own, rival;
};

void kernel_race(const LiveStatus& status, const Names& names, double accuracy = 0);
void timing_panel(const LiveStatus& status, Backend backend, double accuracy, const RaceDevices& devices);

struct StatusLine {
  std::string device;
  std::string rates;
  const char* activity = nullptr;
  double progress = 0;  // negative where it is not known
  std::string warning, news;
};

void status_bar(const StatusLine& line);

}  // namespace molvolt::ui
