#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/operations/engine.hpp"

namespace molvolt {

// A call is all that one command was given, on the command line or by a program. Settings are among the arguments; the
// other members are for the command itself, such as where its results go.
struct Call {
  std::vector<std::filesystem::path> files;
  Arguments arguments;
  Ranks* ranks = nullptr;  // under mpirun

  std::filesystem::path output, residue_table, patch_table, share_table, contact_table, curve_table, deviation_map;
  RunFiles run_files;
  BatchFiles batch_files;

  std::filesystem::path points;
  ProbeSites probe_sites;
  std::string selection;
  std::vector<std::string> experiments;

  bool leads() const { return ranks == nullptr || ranks->place().rank == 0; }
};

}  // namespace molvolt
