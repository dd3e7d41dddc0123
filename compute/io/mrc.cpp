// CCP4 and MRC2014 maps, through gemmi. A map is placed by its origin field if that is set, and else by its start
// indices, as ChimeraX and VMD do. It is not expanded by symmetry.
#include "compute/io/mrc.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <gemmi/ccp4.hpp>
#include <gemmi/gz.hpp>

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

// Refuses a file that is too short for the values that it announces, before memory is allocated for them.
void require_room_for_values(const gemmi::Ccp4Base& header, const MapFile& map, bool is_compressed) {
  constexpr Index kBestCompression = 1032;
  const int mode = header.header_i32(kMode);
  if (!header.same_byte_order && mode != kFloatMode)
    throw InputError(map.file, "big-endian maps are read only in mode 2, as floats");
  const Index needed = 4 * std::ssize(header.ccp4_header) + map.points() * (mode == kFloatMode ? 4 : mode == 0 ? 1 : 2);
  const auto size = static_cast<Index>(std::filesystem::file_size(map.file));
  if (needed > size * (is_compressed ? kBestCompression : 1))
    throw InputError(map.file, fmt::format("the file is cut off: it has {} bytes, and its {} points need {}", size,
                                           map.points(), needed));
}

}  // namespace

MapFile read_mrc(const std::filesystem::path& path) {
  MapFile map{.file = path.string()};
  try {
    gemmi::Ccp4<float> ccp4;
    gemmi::MaybeGzipped input(map.file);
    ccp4.read_ccp4_header_(nullptr, *input.create_stream(), "its header");
    read_geometry(ccp4, map);
    require_room_for_values(ccp4, map, input.is_compressed());
    ccp4.read_ccp4(gemmi::MaybeGzipped(map.file));
    map.values = std::move(ccp4.grid.data);
  } catch (const InputError&) {
    throw;
  } catch (const std::runtime_error& error) {
    throw InputError(map.file, fmt::format("the map is damaged or cut off ({})", error.what()));
  }
  return map;
}

namespace {

void write_mrc_header(std::ostream& out, const Map& map, const gemmi::DataStats& statistics) {
  const Grid& grid = map.grid;
  gemmi::Ccp4Base header;
  header.ccp4_header.resize(kHeaderWords);
  for (int axis = 0; axis < 3; ++axis) {
    for (const Word word : {kCounts, kSampling}) header.set_header_i32(word + axis, static_cast<int>(grid.shape[axis]));
    header.set_header_float(kCell + axis,
                            static_cast<float>(grid.spacing[axis] * static_cast<double>(grid.shape[axis])));
    header.set_header_float(kAngles + axis, 90);
    header.set_header_i32(kAxes + axis, axis + 1);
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
void begin_mrc(std::ostream& out, const Map& map, const Structure& /*structure*/) {
  write_mrc_header(out, map, {.dmin = 0, .dmax = -1, .dmean = -2, .rms = -1});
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

void end_mrc(std::ostream& out, const Map& map, const MapFigures& figures) {
  if (!out.flush() || out.tellp() < 0) return;
  const double scale = map.units_per_kcal();
  const auto points = static_cast<double>(map.grid.points());
  const double mean = figures.sum / points;
  write_mrc_header(out.seekp(0), map,
                   {.dmin = scale * figures.least,
                    .dmax = scale * figures.most,
                    .dmean = scale * mean,
                    .rms = scale * std::sqrt(std::max(figures.squares / points - mean * mean, 0.0))});
}

}  // namespace

const MapWriter kMrcWriter{true, sizeof(float), begin_mrc, encode_mrc, end_mrc};

}  // namespace molvolt
