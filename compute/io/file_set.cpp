#include "compute/io/file_set.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "compute/io/formats.hpp"
#include "compute/io/matching.hpp"
#include "compute/platform/file_access.hpp"

namespace molvolt {
namespace fs = std::filesystem;
namespace {

const Format& readable_format_of(const fs::path& path) {
  if (is_typed_smiles(path)) return *format_of(path);
  if (const std::error_code error = check_read(path))
    throw InputError(path.string(), "cannot be opened: " + error.message());
  if (fs::is_directory(path)) throw InputError(path.string(), "this is a folder, not a file");
  const Format* format = input_format_of(path);
  if (format == nullptr) {
    std::vector<std::string> known;
    for (const Format& other : formats()) known.push_back(other.extensions.front());
    throw InputError(path.string(),
                     fmt::format("molvolt does not read this kind of file; it reads {}", fmt::join(known, " ")));
  }
  if (is_gzip_name(path) && !format->may_be_gzipped)
    throw InputError(path.string(), fmt::format("a {} file is read frame by frame, so unpack it first", format->name));
  return *format;
}

[[noreturn]] void refuse_pair(const fs::path& path, const fs::path& other) {
  throw InputError(path.string(), fmt::format("this cannot be opened with {}; give one structure, or one topology and "
                                              "its coordinates, and at most one map",
                                              other.string()));
}

// A JoinedTrajectory presents the frames of several files as one sequence.
class JoinedTrajectory final : public Trajectory {
 public:
  void append(const Structure& part) {
    parts_.push_back({count_, part.frames, part.frames ? std::vector<Vec3d>{} : part.positions, part.cell});
    count_ += part.frame_count;
  }
  Index count() const { return count_; }

  std::vector<Vec3d> read(Index frame) override {
    const Part& part = part_of(frame);
    return part.frames ? part.frames->read(frame - part.first) : part.only_frame;
  }

  std::optional<Cell> cell(Index frame) override {
    const Part& part = part_of(frame);
    return part.frames ? part.frames->cell(frame - part.first) : part.cell;
  }

 private:
  struct Part {
    Index first;
    std::shared_ptr<Trajectory> frames;
    std::vector<Vec3d> only_frame;
    std::optional<Cell> cell;
  };
  const Part& part_of(Index frame) const {
    return *std::prev(std::ranges::upper_bound(parts_, frame, {}, &Part::first));
  }

  std::vector<Part> parts_;
  Index count_ = 0;
};

}  // namespace

FileSet sort_files(std::span<const fs::path> paths) {
  if (paths.empty()) throw UsageError("no file was given");
  FileSet files;
  for (const fs::path& path : paths) {
    const Format& format = readable_format_of(path);
    if (format.read_coordinates != nullptr) {
      files.coordinates.push_back(path);
      continue;
    }
    fs::path& role = format.read_map != nullptr ? files.map : files.atoms;
    if (!role.empty()) refuse_pair(path, role);
    role = path;
  }
  if (!files.atoms.empty() || files.coordinates.empty()) return files;

  const auto has_atoms = [](const fs::path& path) { return input_format_of(path)->read_structure != nullptr; };
  const auto first = std::ranges::find_if(files.coordinates, has_atoms);
  if (first == files.coordinates.end())
    throw InputError(files.coordinates[0].string(), "these are only coordinates; give their topology too");
  files.atoms = *first;
  // Several structures of one format are so many frames, the first included.
  const auto same_format = [&](const fs::path& path) { return input_format_of(path) == input_format_of(files.atoms); };
  if (std::ranges::count_if(files.coordinates, same_format) == 1) files.coordinates.erase(first);
  return files;
}

Structure read_atoms(const FileSet& files) {
  Structure structure;
  if (!files.atoms.empty()) {
    const Format& format = *input_format_of(files.atoms);
    structure = format.read_in_parts != nullptr ? format.read_in_parts(files.atoms, files.sharing, files.threads)
                                                : format.read_structure(files.atoms);
  }
  if (!structure.is_crystal) structure.wrapping_cell = structure.cell;
  structure.cell.reset();  // alone, it is a periodic box only if it turns out to be full of water
  return structure;
}

void add_coordinates(Structure& structure, std::span<const fs::path> paths) {
  if (paths.empty()) return;
  std::vector<Structure> parts;
  const auto joined = std::make_shared<JoinedTrajectory>();
  for (const fs::path& path : paths) {
    parts.push_back(input_format_of(path)->read_coordinates(path, structure));
    parts.back().atoms = {};
    joined->append(parts.back());
  }
  Structure& first = parts.front();
  structure.positions.resize(structure.atoms.size());
  std::ranges::copy(first.positions, structure.positions.begin());
  structure.velocities = std::move(first.velocities);
  structure.time = first.time;
  structure.cell = structure.topology && !structure.topology->periodic ? std::nullopt : first.cell;
  structure.wrapping_cell = first.is_crystal ? std::nullopt : first.cell;
  structure.frame_count = joined->count();
  structure.frames = structure.frame_count > 1 ? joined : nullptr;
  structure.is_trajectory = structure.frame_count > 1;
  for (const Structure& part : parts)
    for (const std::string& note : part.notes) structure.notes.push_back(fmt::format("in {}, {}", part.source, note));
  require_plausible_bonds(structure, first.source);
}

Structure read_files(std::span<const fs::path> paths) {
  const FileSet files = sort_files(paths);
  if (!files.map.empty()) throw InputError(files.map.string(), "this is a map; a structure is needed here");
  Structure structure = read_atoms(files);
  add_coordinates(structure, files.coordinates);
  return structure;
}

Map read_map(const fs::path& path, std::optional<Unit> unit, Structure& beside) {
  MapFile file = format_of(path)->read_map(path);
  if (beside.atoms.empty()) {
    beside = std::move(file.atoms);
    beside.source = path.string();
  }
  return to_map(std::move(file), unit, beside.notes);
}

std::vector<fs::path> with_companion(std::vector<fs::path> paths) {
  const Format* format = paths.size() == 1 ? input_format_of(paths[0]) : nullptr;
  if (format == nullptr || format->read_map != nullptr ||
      (format->read_structure != nullptr && !format->needs_coordinates))
    return paths;
  std::vector<fs::path> found;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(fs::absolute(paths[0]).parent_path(), ignored)) {
    const Format* other = format_of(entry.path());
    if (other != nullptr && without_gz(entry.path()).stem() == without_gz(paths[0]).stem() &&
        (format->needs_coordinates ? other->read_coordinates != nullptr : other->needs_coordinates))
      found.push_back(entry.path());
  }
  // A topology often has its structure as a PDB file beside its own coordinates.
  if (found.size() > 1 && format->needs_coordinates)
    std::erase_if(found, [](const fs::path& path) { return format_of(path)->read_structure != nullptr; });
  if (found.size() == 1) paths.push_back(found[0]);
  return paths;
}

}  // namespace molvolt
