#include "compute/io/formats.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "compute/io/dx.hpp"
#include "compute/io/fields.hpp"
#include "compute/io/pqr.hpp"
#include "compute/io/prmtop.hpp"
#include "compute/io/rst7.hpp"
#include "compute/model/errors.hpp"

namespace molvolt {
namespace fs = std::filesystem;
namespace {

fs::path without_gz(const fs::path& path) { return is_gzip_name(path) ? path.stem() : path.filename(); }

const Format& readable_format_of(const fs::path& path) {
  const Format* format = format_of(path);
  if (format != nullptr && format->readable()) return *format;
  std::error_code ignored;
  if (!fs::exists(path, ignored)) throw InputError(path.string(), "there is no such file");
  std::vector<std::string> known;
  for (const Format& other : formats())
    if (other.readable()) known.push_back(fmt::format("{} ({})", other.name, fmt::join(other.extensions, " ")));
  throw InputError(path.string(),
                   fmt::format("molvolt does not read this kind of file; it reads {}", fmt::join(known, ", ")));
}

}  // namespace

std::span<const Format> formats() {
  static const std::vector<Format> table{
      {.name = "PQR", .extensions = {".pqr"}, .read_structure = read_pqr},
      {.name = "Amber topology",
       .extensions = {".prmtop", ".parm7", ".parm", ".top"},
       .read_structure = read_prmtop,
       .needs_coordinates = true},
      {.name = "Amber coordinates",
       .extensions = {".rst7", ".inpcrd", ".rst", ".restrt", ".crd"},
       .read_coordinates = read_rst7},
      {.name = "OpenDX", .extensions = {".dx"}, .write_map = write_dx},
  };
  return table;
}

bool is_gzip_name(const fs::path& path) { return in_capitals(path.extension().string()) == ".GZ"; }

const Format* format_of(const fs::path& path) {
  const std::string extension = in_capitals(without_gz(path).extension().string());
  for (const Format& format : formats())
    for (const std::string& known : format.extensions)
      if (in_capitals(known) == extension) return &format;
  return nullptr;
}

Structure read_files(std::span<const fs::path> paths) {
  const fs::path* atoms = nullptr;
  const fs::path* coordinates = nullptr;
  for (const fs::path& path : paths) {
    const fs::path*& role = readable_format_of(path).read_structure != nullptr ? atoms : coordinates;
    if (role != nullptr) {
      throw InputError(path.string(), fmt::format("this cannot be opened with {}; give one structure, or one topology "
                                                  "and its coordinates",
                                                  role->string()));
    }
    role = &path;
  }
  if (paths.empty()) throw UsageError("no file was given");
  if (atoms == nullptr) throw InputError(paths[0].string(), "these are only coordinates; give their topology too");

  Structure structure = readable_format_of(*atoms).read_structure(*atoms);
  if (coordinates != nullptr) readable_format_of(*coordinates).read_coordinates(*coordinates, structure);
  return structure;
}

Structure read_positioned(std::span<const fs::path> paths) {
  Structure structure = read_files(paths);
  if (structure.positions.empty())
    throw InputError(structure.source, "a topology has no positions; give its rst7 file too");
  if (structure.frame_count > 1)
    structure.notes.push_back(fmt::format("using the first of {} frames", structure.frame_count));
  return structure;
}

Structure read_charged(std::span<const fs::path> paths) {
  Structure structure = read_positioned(paths);
  if (std::ranges::all_of(structure.atoms, [](const Atom& atom) { return atom.charge == 0; }))
    throw InputError(structure.source, "every charge is zero, so there is no field to show");
  return structure;
}

std::vector<fs::path> with_companion(std::vector<fs::path> paths) {
  const Format* format = paths.size() == 1 ? format_of(paths[0]) : nullptr;
  if (format == nullptr || (!format->needs_coordinates && format->read_coordinates == nullptr)) return paths;
  std::vector<fs::path> found;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(fs::absolute(paths[0]).parent_path(), ignored)) {
    const Format* other = format_of(entry.path());
    if (other != nullptr && without_gz(entry.path()).stem() == without_gz(paths[0]).stem() &&
        (format->needs_coordinates ? other->read_coordinates != nullptr : other->needs_coordinates))
      found.push_back(entry.path());
  }
  if (found.size() == 1) paths.push_back(found[0]);
  return paths;
}

}  // namespace molvolt
