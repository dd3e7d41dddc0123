// CCP4 and MRC2014 maps. gemmi gives the header's words; it would swap the bytes of only one mode rightly.
// A map is placed by its origin field if that is set, and else by its start
// indices, as ChimeraX and VMD do. It is not expanded by symmetry.
#include "compute/io/mrc.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <gemmi/ccp4.hpp>
#include <gemmi/gz.hpp>
#include <gemmi/third_party/half.hpp>

#include "compute/core/errors.hpp"

namespace molvolt {
namespace {

// Places in the header, counting from 1.
enum Word : std::uint8_t {
  kCounts = 1,
  kMode = 4,
  kStarts = 5,
  kSampling = 8,
  kCell = 11,
  kAngles = 14,
  kAxes = 17,
  kSpaceGroup = 23,
  kExtensionBytes = 24,
  kVersion = 28,
  kOrigin = 50,
  kMagic = 53,
  kMachine = 54,
  kLabelCount = 56,
  kLabels = 57
};
constexpr int kHeaderWords = 256, kLabelWords = 20, kMostLabels = 10, kFloatMode = 2;

// The file's axes are columns, rows and sections: the fastest first.
void read_geometry(const gemmi::Ccp4Base& header, MapFile& map) {
  Vec3d by_starts;
  for (int n = 0; n < 3; ++n) {
    const int axis = header.header_i32(kAxes + n) - 1;
    const double spacing = static_cast<double>(header.header_float(kCell + axis)) / header.header_i32(kSampling + axis);
    if (!(spacing > 0 && std::isfinite(spacing)))
      throw InputError(map.file, "the header gives no spacing: its cell or its sampling is not positive");
    if (const float angle = header.header_float(kAngles + n); angle != 0 && std::abs(angle - 90) > 0.01)
      throw InputError(map.file,
                       fmt::format("the cell has an angle of {:g}°; molvolt reads no skewed or turned maps", angle));
    map.counts[2 - n] = header.header_i32(kCounts + n);
    map.steps[2 - n][axis] = spacing;
    map.origin[n] = header.header_float(kOrigin + n);
    by_starts[axis] = spacing * header.header_i32(kStarts + n);
  }
  if (map.origin == Vec3d{}) map.origin = by_starts;
  for (int n = 0; n < std::min(header.header_i32(kLabelCount), kMostLabels); ++n)
    map.comments.emplace_back(header.header_str(kLabels + n * kLabelWords).c_str());
}

// Old programs leave the machine's stamp out, so the axes tell the order of the bytes.
gemmi::Ccp4Base read_mrc_header(gemmi::AnyStream& in) {
  constexpr int kLongestExtension = 1 << 28;
  gemmi::Ccp4Base header;
  header.ccp4_header.resize(kHeaderWords);
  if (!in.read(header.ccp4_header.data(), sizeof(float) * kHeaderWords))
    throw std::runtime_error("its header is not whole");
  if (header.header_str(kMagic, 4) != "MAP ") throw std::runtime_error("its header lacks the word MAP");
  const auto is_axis = [&](int n) { return header.header_i32(kAxes + n) >= 1 && header.header_i32(kAxes + n) <= 3; };
  header.same_byte_order = true;
  header.same_byte_order = is_axis(0);
  if (!is_axis(0) || !is_axis(1) || !is_axis(2)) throw std::runtime_error("its header names no axes");
  const int extension = header.header_i32(kExtensionBytes);
  if (extension < 0 || extension > kLongestExtension || (extension > 0 && !in.skip(extension)))
    throw std::runtime_error("its extended header is not whole");
  return header;
}

// The values come piece by piece, so a file that only announces many takes little memory.
template <class Stored>
void read_mrc_values(gemmi::AnyStream& in, bool same_byte_order, MapFile& map) {
  constexpr Index kPiece = 1 << 20;
  const Index points = map.points();
  map.values.reserve(std::min(points, static_cast<Index>(std::filesystem::file_size(map.file) / sizeof(Stored))));
  for (std::vector<Stored> piece; std::ssize(map.values) < points;) {
    piece.resize(std::min(kPiece, points - std::ssize(map.values)));
    if (!in.read(piece.data(), piece.size() * sizeof(Stored)))
      throw InputError(map.file, fmt::format("the file is cut off: it has fewer than its {} points", points));
    for (Stored& value : piece) {
      if (!same_byte_order) std::ranges::reverse(std::as_writable_bytes(std::span(&value, 1)));
      map.values.push_back(static_cast<float>(value));
    }
  }
}

}  // namespace

MapFile read_mrc(const std::filesystem::path& path) {
  MapFile map{.file = path.string()};
  try {
    gemmi::MaybeGzipped input(map.file);
    const std::unique_ptr<gemmi::AnyStream> in = input.create_stream();
    const gemmi::Ccp4Base header = read_mrc_header(*in);
    read_geometry(header, map);
    switch (const int mode = header.header_i32(kMode)) {
      case 0: read_mrc_values<std::int8_t>(*in, header.same_byte_order, map); break;
      case 1: read_mrc_values<std::int16_t>(*in, header.same_byte_order, map); break;
      case kFloatMode: read_mrc_values<float>(*in, header.same_byte_order, map); break;
      case 6: read_mrc_values<std::uint16_t>(*in, header.same_byte_order, map); break;
      case 12: read_mrc_values<half_float::half>(*in, header.same_byte_order, map); break;
      default: throw InputError(map.file, fmt::format("the map is in mode {}; molvolt reads 0, 1, 2, 6 and 12", mode));
    }
  } catch (const InputError&) {
    throw;
  } catch (const std::runtime_error& error) {
    throw InputError(map.file, fmt::format("the map is damaged or cut off ({})", error.what()));
  }
  return map;
}

double lattice_error(const Grid& grid) {
  Vec3d error;
  for (int axis = 0; axis < 3; ++axis) error[axis] = std::remainder(grid.origin[axis], grid.spacing[axis]);
  return length(error) < 1e-3 ? 0 : length(error);
}

namespace {

// MRC places a map by its origin field. CCP4 has only the start indices, and gets that field too if they cannot do it.
void write_mrc_header(std::ostream& out, const Map& map, const gemmi::DataStats& statistics, bool is_ccp4) {
  const Grid& grid = map.grid;
  gemmi::Ccp4Base header;
  header.ccp4_header.resize(kHeaderWords);
  for (int axis = 0; axis < 3; ++axis) {
    for (const Word word : {kCounts, kSampling}) header.set_header_i32(word + axis, static_cast<int>(grid.shape[axis]));
    header.set_header_float(kCell + axis,
                            static_cast<float>(grid.spacing[axis] * static_cast<double>(grid.shape[axis])));
    header.set_header_float(kAngles + axis, 90);
    header.set_header_i32(kAxes + axis, axis + 1);
    if (is_ccp4)
      header.set_header_i32(kStarts + axis, static_cast<int>(std::lround(grid.origin[axis] / grid.spacing[axis])));
    if (!is_ccp4 || lattice_error(grid) > 0)
      header.set_header_float(kOrigin + axis, static_cast<float>(grid.origin[axis]));
  }
  header.hstats = statistics;
  header.update_header_mode_and_stats(kFloatMode);
  header.set_header_i32(kSpaceGroup, 1);
  header.set_header_i32(kVersion, 20140);
  header.set_header_str(kMagic, "MAP ");
  header.set_header_str(kMachine, "DD");  // little-endian
  int labels = 0;
  for (std::string label : comments_for(map)) {
    label.resize(std::size_t{4} * kLabelWords, ' ');
    header.set_header_str(kLabels + labels++ * kLabelWords, label);
  }
  header.set_header_i32(kLabelCount, labels);
  out.write(reinterpret_cast<const char*>(header.ccp4_header.data()), Index{4} * kHeaderWords);
}

// MRC2014 marks the statistics as unknown by these impossible values. They stay so in a pipe, which cannot be rewound.
template <bool kIsCcp4>
void begin_mrc(std::ostream& out, const Map& map, const Structure& /*structure*/) {
  write_mrc_header(out, map, {.dmin = 0, .dmax = -1, .dmean = -2, .rms = -1}, kIsCcp4);
}

std::string encode_mrc(const Map& map, std::span<const float> values, Index /*first*/) {
  const double scale = map.units_per_kcal();
  std::string bytes(values.size_bytes(), '\0');
  for (std::size_t n = 0; n < values.size(); ++n) {
    const auto value = static_cast<float>(values[n] * scale);
    std::memcpy(bytes.data() + n * sizeof value, &value, sizeof value);
  }
  return bytes;
}

template <bool kIsCcp4>
void end_mrc(std::ostream& out, const Map& map, const MapFigures& figures) {
  if (!out.flush() || out.tellp() < 0) return;
  const double scale = map.units_per_kcal();
  const auto points = static_cast<double>(map.grid.points());
  const double mean = figures.sum / points;
  write_mrc_header(out.seekp(0), map,
                   {.dmin = scale * figures.least,
                    .dmax = scale * figures.most,
                    .dmean = scale * mean,
                    .rms = scale * std::sqrt(std::max(figures.squares / points - mean * mean, 0.0))},
                   kIsCcp4);
}

}  // namespace

const MapWriter kMrcWriter{true, sizeof(float), begin_mrc<false>, encode_mrc, end_mrc<false>};
const MapWriter kCcp4Writer{true, sizeof(float), begin_mrc<true>, encode_mrc, end_mrc<true>};

}  // namespace molvolt
