#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/gui/viewer.hpp"
#include "compute/cpu/partition.hpp"
#include "compute/device/device.hpp"
#include "compute/parallel/ranks.hpp"
#include "engine/stored/scene_file.hpp"

namespace molvolt::cli {

// What the command line said. Each command reads the fields of its own flags.
struct Options {
  InputSpec input;
  std::optional<Scene> scene;  // that the origin and the settings started from
  std::filesystem::path output, log, screenshot, points, kernel_file;
  std::filesystem::path residue_table, patch_table, share_table, deviation_map;
  std::vector<std::filesystem::path> run_outputs;
  bool json = false, names_frame = false;

  std::optional<Backend> backend;
  int threads = 0;
  std::string devices;  // a list
  cpu::Partition partition = cpu::Partition::dynamic;
  Ranks* ranks = nullptr;  // under mpirun
  std::string kernel;
  bool may_be_all = false;  // the kernel's name
  LaunchSettings launch;

  Settings settings;
  std::optional<double> level, colour_range, patch_level;  // in the chosen unit
  ViewerOptions viewer;
  FigureSettings figure{viewer.size, Background::dark, 1};
  Index film_frames = 0;
  glm::vec2 turn{0};  // degrees
  float zoom = 1;

  std::string selection;
  std::vector<std::string> probed_atoms;
  std::vector<std::pair<std::string, std::string>> probed_bonds;

  std::optional<Solvent> solvent;  // these three depend on the molecule, unless they are given
  std::optional<double> pressure_bar;
  std::optional<Summed> summed;
  bool draws = false;

  Index steps = 5000, every = 500;
  std::filesystem::path checkpoint;
  double checkpoint_seconds = 60;
  bool resume = false, tunes_step = false;
  Index random_atoms = 0;
  bool exhaustive = false;
  std::vector<std::string> experiments;
};

void run_window(const Options& options);
void run_info(const Options& options);
void run_map(const Options& options);
void run_probe(const Options& options);
void run_surface(const Options& options);
void run_lines(const Options& options);
void run_histogram(const Options& options);
void run_average(const Options& options);
void run_compare(const Options& options);
void run_ions(const Options& options);
void run_select(const Options& options);
void run_methods(const Options& options);
void run_prepare(const Options& options);
void run_energy(const Options& options);
void run_md(const Options& options);
void run_render(const Options& options);
void run_bench(const Options& options);
void run_tune(const Options& options);
void run_lab(const Options& options);
void run_doctor(const Options& options, char** argv);

}  // namespace molvolt::cli
