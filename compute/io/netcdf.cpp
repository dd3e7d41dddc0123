// The AMBER NetCDF convention, in the classic format with offsets of 32 or 64 bits. A header lists dimensions,
// attributes and variables. Those variables whose first dimension is unlimited follow frame by frame; all is
// big-endian.
//
// chemfiles is not used: it refuses 32-bit offsets, keeps what it has read in memory, and crashes on a damaged header.
#include "compute/io/netcdf.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <fstream>
#include <map>

#include "compute/core/text.hpp"
#include "compute/io/matching.hpp"
#include "compute/platform/byte_order.hpp"

namespace molvolt {
namespace {

enum NcType : std::uint8_t { kNcByte = 1, kNcChar, kNcShort, kNcInt, kNcFloat, kNcDouble };
constexpr std::array<Index, 7> kNcBytes{1, 1, 1, 2, 4, 4, 8};

constexpr Index in_whole_words(Index bytes) { return 4 * ceil_div(bytes, 4); }

double real_at(const char* bytes, Index type) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, bytes, type == kNcFloat ? sizeof(float) : sizeof(double));
  bits = from_big_endian(bits);
  return type == kNcFloat ? std::bit_cast<float>(static_cast<std::uint32_t>(bits >> 32)) : std::bit_cast<double>(bits);
}

// An NcVariable describes one array in a NetCDF file: its shape, its type and where it starts.
struct NcVariable {
  std::vector<Index> shape;  // with 0 for the unlimited dimension
  std::string units;
  double scale = 1;
  Index type = 0, offset = 0;
  Index bytes = 0;  // in a record, if it has records

  bool has_records() const { return !shape.empty() && shape[0] == 0; }
};

// A NetcdfHeader reads and checks the list of variables that a classic NetCDF file starts with.
class NetcdfHeader {
 public:
  explicit NetcdfHeader(const std::filesystem::path& path)
      : file_(path.string()), in_(path, std::ios::binary), size_(static_cast<Index>(file_size(path))) {
    const bool has_long_offsets = word() % 256 == 2;
    records = word();
    std::vector<Index> dimensions;
    each_in_list([&](const std::string&) { dimensions.push_back(word()); });
    read_attributes();
    each_in_list([&](const std::string& name) {
      NcVariable variable = read_variable(dimensions, has_long_offsets);
      if (variable.has_records()) record_bytes += in_whole_words(variable.bytes);
      if (record_bytes > kMostBytes || !variables.emplace(name, std::move(variable)).second) refuse();
    });
  }

  std::map<std::string, NcVariable> variables;
  Index records = 0, record_bytes = 0;

 private:
  static constexpr Index kMostBytes = Index{1} << 50;

  [[noreturn]] void refuse() const { throw InputError(file_, "the NetCDF header is damaged or cut off"); }

  Index word(Index least = 0, Index most = UINT32_MAX) {
    std::uint32_t stored = 0;
    const bool is_there = in_.read(reinterpret_cast<char*>(&stored), sizeof stored).good();
    const Index value = from_big_endian(stored);
    if (!is_there || value < least || value > most) refuse();
    return value;
  }

  std::string counted_bytes(Index bytes_each) {
    constexpr Index kLongest = 1 << 24;
    const Index size = word(0, std::min(size_, kLongest) / bytes_each) * bytes_each;
    std::string bytes(in_whole_words(size), '\0');
    if (!in_.read(bytes.data(), std::ssize(bytes))) refuse();
    bytes.resize(size);
    return bytes;
  }

  template <class Read>
  void each_in_list(Read rest_of_item) {
    constexpr Index kMostItems = 10'000;
    word();  // the list's tag
    for (Index left = word(0, kMostItems); left > 0; --left) rest_of_item(counted_bytes(1));
  }

  NcVariable read_attributes() {
    NcVariable variable;
    each_in_list([&](const std::string& name) {
      const Index type = word(kNcByte, kNcDouble);
      const std::string bytes = counted_bytes(kNcBytes[type]);
      if (name == "units") variable.units = bytes.substr(0, bytes.find('\0'));
      if (name != "scale_factor") return;
      if (type < kNcFloat || bytes.empty()) refuse();
      variable.scale = real_at(bytes.data(), type);
    });
    return variable;
  }

  NcVariable read_variable(const std::vector<Index>& dimensions, bool has_long_offsets) {
    std::vector<Index> shape(word(0, std::ssize(dimensions)));
    for (Index& length : shape) length = dimensions[word(0, std::ssize(dimensions) - 1)];
    NcVariable variable = read_attributes();
    variable.shape = std::move(shape);
    variable.type = word(kNcByte, kNcDouble);
    word();  // its size, which may have overflowed
    variable.offset = has_long_offsets ? word(0, kMostBytes >> 32) << 32 : 0;
    variable.offset += word();
    variable.bytes = kNcBytes[variable.type];
    for (const Index length : std::span(variable.shape).subspan(variable.has_records() ? 1 : 0)) {
      if (length == 0 || length > kMostBytes / variable.bytes) refuse();
      variable.bytes *= length;
    }
    return variable;
  }

  std::string file_;
  std::ifstream in_;
  Index size_;
};

// A NetcdfTrajectory reads the frames of Amber's trajectory, or the one frame of its restart file, on demand.
class NetcdfTrajectory final : public Trajectory {
 public:
  NetcdfTrajectory(const std::filesystem::path& path, const Structure& topology)
      : file_(path.string()), in_(path, std::ios::binary), size_(static_cast<Index>(file_size(path))), header_(path) {
    const NcVariable* coordinates = find("coordinates");
    if (coordinates == nullptr || coordinates->shape.size() < 2 || coordinates->shape.size() > 3)
      throw InputError(file_, "there is no variable \"coordinates\" of atoms; this is not Amber's kind of NetCDF");
    atoms_ = coordinates->shape.end()[-2];
    require_atom_count(topology, file_, atoms_);
    if (coordinates->shape.size() == 3) frame_dimension_ = coordinates->shape[0];
  }

  bool is_restart() const { return !frame_dimension_; }
  Index count() const { return frame_dimension_ == 0 ? header_.records : frame_dimension_.value_or(1); }

  std::vector<Vec3d> read(Index frame) override { return of_atoms("coordinates", "angstrom", frame); }
  std::vector<Vec3d> velocities() { return of_atoms("velocities", "angstrom/picosecond", 0); }

  std::optional<Cell> cell(Index frame) override {
    const std::vector<Vec3d> lengths = triples("cell_lengths", "angstrom", {3}, frame);
    const std::vector<Vec3d> angles = triples("cell_angles", "degree", {3}, frame);
    return lengths.empty() || angles.empty() ? std::nullopt : cell_of(lengths[0], angles[0]);
  }

 private:
  const NcVariable* find(const std::string& name) const {
    const auto found = header_.variables.find(name);
    return found == header_.variables.end() ? nullptr : &found->second;
  }

  std::vector<Vec3d> of_atoms(const std::string& name, std::string_view units, Index frame) {
    std::vector<Vec3d> values = triples(name, units, {atoms_, 3}, frame);
    require_usable(values, file_, frame);
    return values;
  }

  // The convention fixes the units, but writers vary their spelling.
  void require_units(const std::string& name, const NcVariable& variable, std::string_view units) const {
    const auto stem = [](std::string_view text) {
      std::string letters = in_capitals(text);
      std::erase_if(letters, [](char letter) { return letter == 'S' || letter == ' '; });
      return letters;
    };
    if (!variable.units.empty() && stem(variable.units) != stem(units))
      throw InputError(
          file_, fmt::format("the {} are in {}, but Amber's convention has {}", name, excerpt(variable.units), units));
  }

  // Empty if the file has no such variable. `shape` is that of one frame.
  std::vector<Vec3d> triples(const std::string& name, std::string_view units, std::vector<Index> shape, Index frame) {
    const NcVariable* variable = find(name);
    if (variable == nullptr) return {};
    std::vector<Vec3d> values(shape.size() == 2 ? shape[0] : 1);
    if (frame_dimension_) shape.insert(shape.begin(), *frame_dimension_);
    if (variable->shape != shape || variable->type < kNcFloat)
      throw InputError(file_, fmt::format("the {} do not have the shape and type of Amber's convention", name));
    require_units(name, *variable, units);

    const Index each = kNcBytes[variable->type];
    std::string bytes(3 * each * values.size(), '\0');
    const Index stride = variable->has_records() ? header_.record_bytes : std::ssize(bytes);
    in_.clear();
    if (frame > size_ / stride || !in_.seekg(variable->offset + frame * stride).read(bytes.data(), std::ssize(bytes)))
      throw InputError(file_, fmt::format("frame {} is damaged or cut off", frame + 1));
    const char* at = bytes.data();
    for (Vec3d& value : values)
      for (int axis = 0; axis < 3; ++axis, at += each) value[axis] = variable->scale * real_at(at, variable->type);
    return values;
  }

  std::string file_;
  std::ifstream in_;
  Index size_;
  NetcdfHeader header_;
  Index atoms_ = 0;
  std::optional<Index> frame_dimension_;
};

std::string magic_of(const std::filesystem::path& path) {
  std::string bytes(4, '\0');
  std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  return bytes;
}

bool is_classic_netcdf(std::string_view magic) { return magic == "CDF\x01" || magic == "CDF\x02"; }

// The name of a later NetCDF format, which is not read; null for any other file.
const char* later_netcdf(std::string_view magic) {
  return magic == "CDF\x05" ? "CDF-5" : magic == "\x89HDF" ? "NetCDF-4" : nullptr;
}

}  // namespace

bool is_netcdf(const std::filesystem::path& path) {
  const std::string magic = magic_of(path);
  return is_classic_netcdf(magic) || later_netcdf(magic) != nullptr;
}

Structure read_netcdf(const std::filesystem::path& path, const Structure& topology) {
  const std::string file = path.string();
  const std::string magic = magic_of(path);
  if (const char* kind = later_netcdf(magic))
    throw InputError(file,
                     fmt::format("this is {}; convert it with \"nccopy -k 64-bit-offset\", or with cpptraj", kind));
  if (!is_classic_netcdf(magic)) throw InputError(file, "it does not start as a NetCDF file does, or is cut off");
  const auto frames = std::make_shared<NetcdfTrajectory>(path, topology);
  Structure coordinates = first_of(frames, frames->count(), file, topology);
  if (frames->is_restart()) coordinates.velocities = frames->velocities();
  return coordinates;
}

}  // namespace molvolt
