#pragma once

#include <optional>
#include <span>
#include <string>

#include "app/state/molecule.hpp"
#include "app/state/settings.hpp"
#include "compute/engine/live.hpp"

// Each panel edits plain values, or returns what was asked for. The viewer acts on that.
namespace molvolt::ui {

struct FileChoice {
  bool browse = false;
  bool prepare = false;  // or show how it was prepared
  const Sample* sample = nullptr;
};

FileChoice file_panel(const Structure& structure);
// Returns whether to browse for a ligand's file.
bool preparation_panel(PreparationSettings& settings, const Structure& structure, const PreparationReport& report);
void map_panel(Settings& settings, const Document& document);
void trajectory_panel(Settings& settings, const Structure& structure);
void dynamics_panel(Settings& settings, const Structure& structure, const LiveStatus& status);
void field_panel(Settings& settings, const Grid& grid);
void display_panel(Settings& settings);
void kernel_panel(KernelChoice& choice, const Ladder& ladder, Model model);

struct Contestants {
  bool has_gpu;
  std::string device;         // of the chosen kernel
  std::string cpu_resources;  // threads and instruction set
  std::string why_no_gpu;
};

struct Names {
  std::string own, rival;
};

void kernel_race(const LiveStatus& status, const Names& names);
void timing_panel(const LiveStatus& status, const KernelChoice& kernel, const Contestants& contestants);

struct StatusLine {
  std::string device;
  std::string rates;
  const char* activity = nullptr;
  double progress = 0;  // negative where it is not known
  std::string warning;
};

void status_bar(const StatusLine& line);

}  // namespace molvolt::ui
