#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "compute/cpu/partition.hpp"
#include "compute/device/kernel_table.hpp"
#include "engine/settings/settings.hpp"

namespace molvolt {

// These settings say where a job is computed. They change its speed, and its result only by rounding.
struct ComputeSettings {
  std::optional<Backend> backend;  // nothing takes the GPU if there is one
  int threads = 0;                 // 0 for all cores
  std::string devices;             // a list such as "0,1,cpu", to share the work among
  cpu::Partition partition = cpu::Partition::dynamic;
  std::string kernel;
  std::filesystem::path kernel_file;
  LaunchSettings launch;
  PbLaunch pb_launch;
  bool allow_interop = true;

  bool names_kernel() const { return !kernel.empty() || !kernel_file.empty() || launch != LaunchSettings{}; }
};

// These settings say how long a run of dynamics is, and how often it is recorded.
struct RunSettings {
  Index steps = 5000, every = 500;
  double checkpoint_seconds = 60;
  bool resume = false;
};

enum class Orientation : std::uint8_t { front, back, left, right, top, bottom, principal, upright };

inline constexpr std::array<Choice<Orientation>, 8> kOrientations{{
    {Orientation::front, "front", "From +z, with y upwards."},
    {Orientation::back, "back", "From -z, with y upwards."},
    {Orientation::left, "left", "From -x, with y upwards."},
    {Orientation::right, "right", "From +x, with y upwards."},
    {Orientation::top, "top", "From +y, with x to the right."},
    {Orientation::bottom, "bottom", "From -y, with x to the right."},
    {Orientation::principal, "principal", "The longest axis across, and the shortest towards you."},
    {Orientation::upright, "upright", "Broadside, with z upwards, as for a membrane."},
}};

// These settings are for a picture or a film that is drawn now. A scene's own figure is in Settings.
struct ShotSettings {
  FigureSettings figure{{1600, 900}, Background::dark, 1};
  std::optional<Orientation> orientation;
  std::string stored_view;  // to start from
  glm::vec2 turn{0};        // degrees, rightwards and then downwards
  float zoom = 1;
  Index film_frames = 0;  // 0 for one picture
  double frames_per_second = 30;
  bool plays = false, spins = false;
};

// These settings are for the benchmarks, the tuner and the lab.
struct BenchSettings {
  Index random_atoms = 0;  // in place of a molecule
  bool exhaustive = false;
  bool tunes_step = false;  // of dynamics, in place of the sum
  std::string lab_devices;  // for the Workers page
};

// These settings are for pKa values, and for energies over a range of pH.
struct PhSettings {
  std::optional<glm::dvec2> range;
  double step = 1;
  std::uint64_t seed = 1;
  std::filesystem::path weights;
};

// A request holds the value of every parameter for one job. Each row of the table of parameters leads to a member.
struct Request {
  InputSpec input;
  std::vector<std::filesystem::path> compared_files;
  std::vector<std::string> added;  // further entries to open, as the flag --add gives them
  std::string pocket;              // a selection, for show_pocket
  bool wants_no_slab = false;
  bool names_parts = false;    // --show was given
  Index entry = 0;             // that the job is of
  std::optional<Index> frame;  // counting from 0
  Settings settings;
  ComputeSettings compute;
  RunSettings run;
  ShotSettings shot;
  BenchSettings bench;
  PhSettings ph;
  bool extrapolates = false;  // a solvation energy, to a spacing of zero
  std::vector<double> salts;  // mol/L; a binding energy is given at each of these too
  std::filesystem::path variants_file;
};

}  // namespace molvolt
