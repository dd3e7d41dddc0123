// The DCD of CHARMM, X-PLOR and NAMD: Fortran records, in either byte order, with markers of 4 or 8 bytes. Three or
// four make the header. A frame is perhaps a unit cell, then x, y and z, and perhaps a fourth dimension. Fixed atoms
// are only in the first frame.
//
// chemfiles is not used, because it refuses the unit cell of zeros that CHARMM writes for a system with no box.
#include "compute/io/dcd.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <fstream>
#include <numbers>

#include "compute/io/matching.hpp"

namespace molvolt {
namespace {

using Words = std::vector<std::int32_t>;
enum Word : std::uint8_t {
  kMagic = 0,
  kFrames = 1,
  kInterval = 3,
  kFixed = 9,
  kTimestep = 10,
  kHasCell = 11,
  kHasFourth = 12,
  kVersion = 20,
  kWords
};
constexpr Index kCellWords = 12;
constexpr int kCpptrajsVersion = 21;  // with which it writes a box as A, B, C, α, β and γ

// A DcdTrajectory reads a DCD file's header at once, and any frame on demand.
class DcdTrajectory final : public Trajectory {
 public:
  DcdTrajectory(const std::filesystem::path& path, const Structure& topology)
      : file_(path.string()), in_(path, std::ios::binary), size_(static_cast<Index>(std::filesystem::file_size(path))) {
    find_layout();
    const Words header = record(kWords);
    announced_ = header[kFrames];
    version_ = header[kVersion];
    has_cell_ = header[kVersion] != 0 && header[kHasCell] != 0;
    dimensions_ = header[kVersion] != 0 && header[kHasFourth] == 1 ? 4 : 3;
    in_.seekg(marker() + marker_bytes_, std::ios::cur);  // the title
    atoms_ = record(1)[0];
    require_atom_count(topology, file_, atoms_);
    if (header[kFixed] != 0) moving_ = record(atoms_ - header[kFixed]);
    if (std::ranges::any_of(moving_, [&](Index atom) { return atom < 1 || atom > atoms_; })) refuse();
    start_ = in_.tellg();
    first_ = read_frame(0, std::vector<Vec3d>(atoms_));
  }

  Index announced() const { return announced_; }
  Index count() const { return 1 + bytes_after_first() / frame_bytes(1); }
  bool has_partial_frame() const { return bytes_after_first() % frame_bytes(1) != 0; }
  std::vector<Vec3d> read(Index frame) override { return read_frame(frame, first_); }

  // The record holds A, γ, B, β, α and C, with the angles in degrees or as cosines. CHARMM's skewed boxes are oriented
  // another way, and are not read.
  std::optional<Cell> cell(Index frame) override {
    if (!has_cell_) return std::nullopt;
    go_to(frame);
    Words halves = record(kCellWords);
    for (std::size_t n = 0; swapped_ && n < halves.size(); n += 2) std::swap(halves[n], halves[n + 1]);
    std::array<double, 6> v{};
    std::memcpy(v.data(), halves.data(), sizeof v);
    const bool like_angles = v[1] == v[3] && v[3] == v[4];
    if (version_ == kCpptrajsVersion && std::abs(v[1]) > 1 && !like_angles)
      return cell_of({v[0], v[1], v[2]}, {v[3], v[4], v[5]});
    Vec3d angles{v[4], v[3], v[1]};
    const bool as_cosines = std::max({std::abs(angles.x), std::abs(angles.y), std::abs(angles.z)}) <= 1;
    for (int axis = 0; axis < 3; ++axis) {
      if (as_cosines) angles[axis] = std::acos(angles[axis]) * 180 / std::numbers::pi;
      if (angles[axis] < 45) return std::nullopt;
    }
    return cell_of({v[0], v[2], v[5]}, angles);
  }

 private:
  void find_layout() {
    std::array<char, 12> head{};
    in_.read(head.data(), head.size()).clear();
    in_.seekg(0);
    marker_bytes_ = static_cast<Index>(std::string_view(head.data(), head.size()).find("CORD"));
    if (marker_bytes_ != 4 && marker_bytes_ != 8) throw InputError(file_, "this is no DCD file");
    swapped_ = head[0] == 0;
  }

  [[noreturn]] void refuse() const {
    throw InputError(file_,
                     (frame_ < 0 ? "the header" : fmt::format("frame {}", frame_ + 1)) + " is damaged or cut off");
  }

  Words words(Index count) {
    if (count < 0 || 4 * count > size_) refuse();
    Words result(count);
    if (!in_.read(reinterpret_cast<char*>(result.data()), 4 * count)) refuse();
    if (swapped_)
      for (std::int32_t& word : result) word = static_cast<std::int32_t>(__builtin_bswap32(word));
    return result;
  }

  Index marker() {
    const Words halves = words(marker_bytes_ / 4);
    return swapped_ ? halves.back() : halves.front();
  }

  Words record(Index count) {
    if (marker() != 4 * count) refuse();
    Words result = words(count);
    if (marker() != 4 * count) refuse();
    return result;
  }

  Index atoms_in(Index frame) const { return frame == 0 || moving_.empty() ? atoms_ : std::ssize(moving_); }
  Index bytes_after_first() const { return size_ - start_ - frame_bytes(0); }
  Index frame_bytes(Index frame) const {
    return (has_cell_ ? 2 * marker_bytes_ + 4 * kCellWords : 0) +
           dimensions_ * (2 * marker_bytes_ + 4 * atoms_in(frame));
  }

  void go_to(Index frame) {
    frame_ = frame;
    in_.clear();
    in_.seekg(frame == 0 ? start_ : start_ + frame_bytes(0) + (frame - 1) * frame_bytes(1));
  }

  std::vector<Vec3d> read_frame(Index frame, std::vector<Vec3d> positions) {
    go_to(frame);
    if (has_cell_) record(kCellWords);
    for (int axis = 0; axis < dimensions_; ++axis) {
      const Words values = record(atoms_in(frame));
      for (Index n = 0; n < std::ssize(values) && axis < 3; ++n)
        positions[std::ssize(values) == atoms_ ? n : moving_[n] - 1][axis] = std::bit_cast<float>(values[n]);
    }
    require_usable(positions, file_, frame);
    return positions;
  }

  std::string file_;
  std::ifstream in_;
  Index size_, marker_bytes_ = 4, start_ = 0, atoms_ = 0, announced_ = 0, dimensions_ = 3;
  Index frame_ = -1;  // the one being read, for messages; -1 in the header
  int version_ = 0;
  bool swapped_ = false, has_cell_ = false;
  Words moving_;  // the atoms that are not fixed, counting from 1; empty if none is fixed
  std::vector<Vec3d> first_;
};

void write_record(std::ostream& out, Words words) {
  const auto size = static_cast<std::int32_t>(4 * words.size());
  words.insert(words.begin(), size);
  words.push_back(size);
  out.write(reinterpret_cast<const char*>(words.data()), 4 * std::ssize(words));
}

// Writes CHARMM's form of the header. It holds the number of frames, so it is written again with each.
void write_header(std::ostream& out, Index atoms, const FrameStamp& stamp) {
  constexpr double kPicosecondsPerUnit = 0.04888821;
  Words header(kWords);
  std::memcpy(&header[kMagic], "CORD", 4);
  header[kFrames] = static_cast<std::int32_t>(stamp.number + 1);
  header[kInterval] = static_cast<std::int32_t>(std::min<Index>(stamp.steps_between, INT32_MAX));
  header[kTimestep] = std::bit_cast<std::int32_t>(static_cast<float>(stamp.timestep / kPicosecondsPerUnit));
  header[kHasCell] = stamp.cell ? 1 : 0;
  header[kVersion] = 24;
  write_record(out, header);

  Words title(21, 1);  // one line, of 80 characters
  std::memcpy(&title[1], fmt::format("{:80}", "REMARKS written by molvolt").data(), 80);
  write_record(out, title);
  write_record(out, {static_cast<std::int32_t>(atoms)});
}

}  // namespace

Structure read_dcd(const std::filesystem::path& path, const Structure& topology) {
  const auto frames = std::make_shared<DcdTrajectory>(path, topology);
  Structure coordinates{.source = path.string(),
                        .positions = frames->read(0),
                        .cell = frames->cell(0),
                        .frame_count = frames->count(),
                        .frames = frames};
  if (frames->announced() != frames->count() || frames->has_partial_frame()) {
    coordinates.notes.push_back(
        fmt::format("the header announces {} frames, and the file holds {}{}", frames->announced(), frames->count(),
                    frames->has_partial_frame() ? "; it is cut off in the next, which is left out" : ""));
  }
  return coordinates;
}

void append_dcd(std::ostream& out, std::span<const Vec3d> positions, const FrameStamp& stamp) {
  write_header(out.seekp(0), std::ssize(positions), stamp);
  out.seekp(0, std::ios::end);
  if (stamp.cell) {
    const Vec3d sides = lengths_of(*stamp.cell);
    const Vec3d angles = degrees_of(*stamp.cell);
    const auto cosine = [](double degrees) { return std::sin((90 - degrees) * std::numbers::pi / 180); };
    Words box(kCellWords);
    std::memcpy(box.data(),
                std::array{sides.x, cosine(angles.z), sides.y, cosine(angles.y), cosine(angles.x), sides.z}.data(),
                4 * kCellWords);
    write_record(out, box);
  }
  Words values(positions.size());
  for (int axis = 0; axis < 3; ++axis) {
    for (std::size_t i = 0; i < positions.size(); ++i)
      values[i] = std::bit_cast<std::int32_t>(static_cast<float>(positions[i][axis]));
    write_record(out, values);
  }
}

}  // namespace molvolt
