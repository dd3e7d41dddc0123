#pragma once

#include <filesystem>
#include <vector>

#include "compute/dynamics/simulation.hpp"
#include "compute/io/json.hpp"
#include "compute/io/output_file.hpp"

// A checkpoint's file is a line of JSON, then the positions, the velocities and the neighbour list's positions as
// little-endian float64, then the CRC-32 of all that in ten decimal digits.
namespace molvolt {

// A checkpoint holds all that a run needs to go on, and all that shows it to be the same run.
struct Checkpoint {
  Json subject;  // what the run is of; it goes on only if that is the same
  std::string device;
  LaunchSettings launch;
  RunState run;
  Index frames = 0;  // that the outputs hold
  std::vector<OutputFile::Mark> marks;
  bool keeps_first_rules = false;            // as in Structure
  std::optional<unsigned long> force_field;  // a checksum of that and of the pins; the first release wrote none
};

// The part of a subject that the table of parameters decides: each setting of dynamics that a run's path depends on.
Json subject_of(const DynamicsSettings& settings);

void save_checkpoint(const std::filesystem::path& path, const Checkpoint& checkpoint);
// Only what its first line says. This is for opening the input as the run did.
Checkpoint read_checkpoint_header(const std::filesystem::path& path);
// Refuses one that is damaged, or of another subject.
Checkpoint load_checkpoint(const std::filesystem::path& path, const Json& subject, const System& system);

}  // namespace molvolt
