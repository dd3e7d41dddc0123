#pragma once

#include <filesystem>
#include <string>

// Entries that are named by their code in a database, as pdb:1aki or af:P04629.
namespace molvolt {

// Servers are where entries come from. An empty address stands for the environment's, or else the database's own. They
// are no part of what a scene or an input is, so all are equal.
struct Servers {
  std::string pdb, alphafold;
  bool operator==(const Servers& /*other*/) const { return true; }
};

bool is_entry_code(const std::filesystem::path& name);

// The entry's file in the user's cache. It is downloaded if it is not there, and kept only if it can be read.
std::filesystem::path fetch_entry(const std::string& code, const Servers& servers);

}  // namespace molvolt
