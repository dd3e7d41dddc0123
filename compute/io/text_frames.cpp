#include "compute/io/text_frames.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "compute/core/errors.hpp"
#include "compute/io/fields.hpp"
#include "compute/io/matching.hpp"

namespace molvolt {
namespace {

bool same_atoms(const std::vector<Atom>& a, const std::vector<Atom>& b) {
  return std::ranges::equal(a, b, {}, &Atom::name, &Atom::name);
}

// A TextTrajectory reads a frame of a PDB, PQR or GRO file on demand, by parsing it again from where it starts.
class TextTrajectory final : public Trajectory {
 public:
  TextTrajectory(LineReader reader, ReadFrame read_frame, std::vector<LineReader::Mark> starts, std::vector<Atom> atoms)
      : reader_(std::move(reader)), read_frame_(read_frame), starts_(std::move(starts)), atoms_(std::move(atoms)) {}

  std::vector<Vec3d> read(Index frame) override {
    reader_.go_to(starts_[frame]);
    Structure found = read_frame_(reader_);
    if (!same_atoms(found.atoms, atoms_))
      reader_.fail(fmt::format("frame {} has other atoms than the first", frame + 1));
    return std::move(found.positions);
  }

  // A PDB file may give its box only once.
  std::optional<Cell> cell(Index frame) override {
    reader_.go_to(starts_[frame]);
    const std::optional<Cell> own = read_frame_(reader_).cell;
    return own || frame == 0 ? own : cell(0);
  }

 private:
  LineReader reader_;
  ReadFrame read_frame_;
  std::vector<LineReader::Mark> starts_;
  std::vector<Atom> atoms_;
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

  Index odd_models = 0;
  bool charges_vary = false;
  for (;;) {
    const LineReader::Mark start = reader.mark();
    const Structure next = read_frame(reader);
    if (next.atoms.empty()) break;
    starts.push_back(start);
    if (same_atoms(next.atoms, first.atoms)) {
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
  if (charges_vary) first.notes.emplace_back("the charges change between frames; those of the first are used in all");
  first.frame_count = std::ssize(starts);
  if (first.frame_count > 1)
    first.frames = std::make_shared<TextTrajectory>(std::move(reader), read_frame, std::move(starts), first.atoms);
  return first;
}

}  // namespace molvolt
