#include "compute/io/text_frames.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <utility>

#include "compute/core/errors.hpp"
#include "compute/io/fields.hpp"
#include "compute/io/matching.hpp"
#include "compute/platform/unfinished_file.hpp"

namespace molvolt {
namespace {

bool same_atoms(const std::vector<Atom>& a, const std::vector<Atom>& b) {
  return std::ranges::equal(a, b, {}, &Atom::name, &Atom::name);
}

using Cells = std::vector<std::optional<Cell>>;  // of each frame

std::string other_atoms_in(Index frame) { return fmt::format("frame {} has other atoms than the first", frame + 1); }

// A TextTrajectory reads a frame of a PDB, PQR or GRO file on demand, by parsing it again from where it starts.
class TextTrajectory final : public Trajectory {
 public:
  TextTrajectory(LineReader reader, ReadFrame read_frame, std::vector<LineReader::Mark> starts, std::vector<Atom> atoms,
                 Cells cells)
      : reader_(std::move(reader)),
        read_frame_(read_frame),
        starts_(std::move(starts)),
        atoms_(std::move(atoms)),
        cells_(std::move(cells)) {}

  std::vector<Vec3d> read(Index frame) override {
    reader_.go_to(starts_[frame]);
    Structure found = read_frame_(reader_);
    if (!same_atoms(found.atoms, atoms_)) reader_.fail(other_atoms_in(frame));
    return std::move(found.positions);
  }

  std::optional<Cell> cell(Index frame) override { return cells_[frame]; }

 private:
  LineReader reader_;
  ReadFrame read_frame_;
  std::vector<LineReader::Mark> starts_;
  std::vector<Atom> atoms_;
  Cells cells_;
};

// A gzipped file cannot be entered in its middle. So its frames' positions go to a temporary file as they are checked.
class SpooledTrajectory final : public Trajectory {
 public:
  SpooledTrajectory(std::string source, std::size_t atoms)
      : source_(std::move(source)),
        atoms_(atoms),
        file_(std::filesystem::temp_directory_path()),
        stream_(file_.path(), std::ios::binary | std::ios::in | std::ios::out) {}

  // With no positions, it is a frame that has other atoms.
  void append(std::span<const Vec3d> positions) {
    offsets_.push_back(positions.empty() ? -1 : Index{stream_.tellp()});
    if (!stream_.write(reinterpret_cast<const char*>(positions.data()), static_cast<Index>(positions.size_bytes())))
      throw InputError(source_, "there is no room to unpack its frames in the temporary folder; unpack it yourself");
  }

  std::vector<Vec3d> read(Index frame) override {
    if (offsets_[frame] < 0) throw InputError(source_, other_atoms_in(frame));
    std::vector<Vec3d> positions(atoms_);
    if (!stream_.seekg(offsets_[frame])
             .read(reinterpret_cast<char*>(positions.data()), static_cast<Index>(atoms_ * sizeof(Vec3d))))
      throw InputError(source_, fmt::format("frame {} can no longer be read from the temporary folder", frame + 1));
    return positions;
  }

  std::optional<Cell> cell(Index frame) override { return cells[frame]; }

  Cells cells;

 private:
  std::string source_;
  std::size_t atoms_;
  UnfinishedFile file_;
  std::fstream stream_;
  std::vector<Index> offsets_;
};

}  // namespace

Structure read_text_frames(const std::filesystem::path& path, ReadFrame read_frame, const Structure* topology) {
  refuse_too_many_atom_lines(path);
  LineReader reader(path);
  std::vector<LineReader::Mark> starts{reader.mark()};
  Structure first = read_frame(reader);
  if (first.atoms.empty())
    throw InputError(reader.file(), fmt::format("{}there is no ATOM or HETATM line",
                                                reader.number() == 0 ? "the file is empty, so " : ""));
  if (topology != nullptr) require_same_atoms(*topology, first);
  const Index first_end = reader.number();

  Cells cells{first.cell};
  std::shared_ptr<SpooledTrajectory> spooled;
  Index odd_models = 0;
  bool charges_vary = false;
  for (;;) {
    const LineReader::Mark start = reader.mark();
    const Structure next = read_frame(reader);
    if (next.atoms.empty()) break;
    starts.push_back(start);
    cells.push_back(next.cell ? next.cell : first.cell);  // a PDB file may give its box only once
    if (!spooled && reader.is_gzipped()) {
      spooled = std::make_shared<SpooledTrajectory>(reader.file(), first.atoms.size());
      spooled->append(first.positions);
    }
    const bool is_same = same_atoms(next.atoms, first.atoms);
    if (spooled) spooled->append(is_same ? std::span(next.positions) : std::span<const Vec3d>());
    if (is_same) {
      charges_vary |= !std::ranges::equal(next.atoms, first.atoms, {}, &Atom::charge, &Atom::charge);
    } else if (!first.has_charges && topology == nullptr && in_capitals(reader.line()).starts_with("ENDMDL")) {
      ++odd_models;  // some deposited ensembles are like that
    } else {
      reader.fail(
          fmt::format("line {} ends a frame of {} atoms, but frame {} has other atoms ({}); either the file is cut "
                      "off, or, to read "
                      "them as one structure, remove the END and MODEL lines between them",
                      first_end, first.atoms.size(), starts.size(), next.atoms.size()));
    }
  }

  if (odd_models > 0)
    first.notes.push_back(
        fmt::format("{} of the models have other atoms than the first, and cannot be used", odd_models));
  if (charges_vary) first.warn({"the charges change between frames; those of the first are used in all"});
  first.frame_count = std::ssize(starts);
  if (spooled) {
    spooled->cells = std::move(cells);
    first.frames = spooled;
  } else if (first.frame_count > 1) {
    first.frames = std::make_shared<TextTrajectory>(std::move(reader), read_frame, std::move(starts), first.atoms,
                                                    std::move(cells));
  }
  return first;
}

}  // namespace molvolt
