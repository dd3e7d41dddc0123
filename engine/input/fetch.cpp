#include "engine/input/fetch.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <regex>

#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "compute/io/file_set.hpp"
#include "compute/io/json.hpp"
#include "compute/io/output_file.hpp"
#include "compute/platform/download.hpp"
#include "compute/platform/temporary_folder.hpp"
#include "compute/platform/user_folders.hpp"

namespace molvolt {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kMostDownloadedBytes = std::size_t{1} << 30;

// The wwPDB's files, as RCSB serves them.
std::string from_pdb(const std::string& server, const std::string& id) {
  return download(fmt::format("{}/download/{}.cif.gz", server, id), kMostDownloadedBytes);
}

// A model's file name has the database's version in it, so the server is asked for that. The answer lists isoforms too.
std::string from_alphafold(const std::string& server, const std::string& id) {
  const Json models =
      Json::parse(download(fmt::format("{}/api/prediction/{}", server, id), kMostDownloadedBytes), nullptr, false);
  if (models.is_discarded()) throw DownloadError("the server's answer is no list of models");
  const std::regex own_file(fmt::format("AF-{}-F1-model_v[0-9]+[.]cif", id));
  for (const Json& model : models) {
    if (!model.is_object() || !model.value("cifUrl", Json()).is_string()) continue;
    const std::string name = fs::path(model["cifUrl"].get<std::string>()).filename().string();
    if (name.size() < 100 && std::regex_match(name, own_file))
      return download(fmt::format("{}/files/{}", server, name), kMostDownloadedBytes);
  }
  throw DownloadError("", 404);
}

// A Database is one source of entries.
struct Database {
  const char *prefix, *title;
  const char *pattern, *example;  // of a code, in capitals
  std::string Servers::* server;
  const char *variable, *usual_server;
  const char* extension;
  std::string (*contents)(const std::string& server, const std::string& id);
};

constexpr std::array<Database, 2> kDatabases{{
    {"PDB:", "the Protein Data Bank", "(PDB_[0-9A-Z]{4})?[0-9][0-9A-Z]{3}", "pdb:1aki", &Servers::pdb,
     "MOLVOLT_PDB_SERVER", "https://files.rcsb.org", ".cif.gz", from_pdb},
    {"AF:", "AlphaFold DB", "[0-9A-Z]{6}([0-9A-Z]{4})?(-[0-9]{1,3})?", "af:P04629, with a UniProt accession",
     &Servers::alphafold, "MOLVOLT_ALPHAFOLD_SERVER", "https://alphafold.ebi.ac.uk", ".cif", from_alphafold},
}};

const Database* database_of(const std::string& code) {
  for (const Database& database : kDatabases)
    if (in_capitals(code).starts_with(database.prefix)) return &database;
  return nullptr;
}

std::string server_of(const Database& database, const Servers& servers) {
  const char* named = std::getenv(database.variable);
  std::string server = !(servers.*database.server).empty()  ? servers.*database.server
                       : named != nullptr && *named != '\0' ? named
                                                            : database.usual_server;
  if (!server.starts_with("http://") && !server.starts_with("https://"))
    throw UsageError(fmt::format("the server {} must start with http:// or https://", excerpt(server)));
  while (server.ends_with('/')) server.pop_back();
  return server;
}

// A proxy's login page arrives as a success, and so may half a file from a server that does not state its length.
// Every mmCIF file of both databases ends with a line of "#", and gzip has a checksum.
void require_whole(const std::string& contents, const Database& database) {
  const std::size_t last = contents.find_last_not_of(" \r\n");
  if (std::string_view(database.extension) == ".cif" && (last == std::string::npos || contents[last] != '#'))
    throw DownloadError("what arrived is cut off, or is no structure");
  const TemporaryFolder folder;
  const fs::path trial = folder.path() / (std::string("entry") + database.extension);
  write_file(trial, [&](std::ostream& out) { out << contents; });
  try {
    read_files({&trial, 1});
  } catch (const InputError& error) {
    throw DownloadError(fmt::format("what arrived is cut off, or is no structure (entry{})",
                                    std::string_view(error.what()).substr(folder.path().string().size() + 6)));
  }
}

}  // namespace

bool is_entry_code(const fs::path& name) {
  std::error_code ignored;
  return database_of(name.string()) != nullptr && !fs::exists(name, ignored);
}

fs::path fetch_entry(const std::string& code, const Servers& servers) {
  const Database& database = *database_of(code);
  std::string id = in_capitals(code.substr(std::string_view(database.prefix).size()));
  if (id.size() > 20 || !std::regex_match(id, std::regex(database.pattern)))
    throw InputError(code, fmt::format("this is no code of {}; write it as {}", database.title, database.example));
  if (id.starts_with("PDB_0000")) id.erase(0, 8);

  // Each server has a folder of its own, so that a mirror's file is never taken for the database's.
  const std::string server = server_of(database, servers);
  const fs::path path =
      cache_folder() / "entries" / fmt::format("{:08x}", checksum_of(server)) / (id + database.extension);
  if (fs::exists(path)) return path;
  try {
    const std::string contents = database.contents(server, id);
    require_whole(contents, database);
    fs::create_directories(path.parent_path());
    write_file(path, [&](std::ostream& out) { out << contents; });
    return path;
  } catch (const DownloadError& error) {
    if (error.status == 404)
      throw InputError(code, fmt::format("{} has no such entry (at {})", database.title, server));
    throw InputError(code, fmt::format("it could not be fetched from {}: {}", server, error.what()));
  }
}

}  // namespace molvolt
