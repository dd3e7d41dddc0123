#include "compute/io/map_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <filesystem>

#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"
#include "compute/io/fields.hpp"

namespace molvolt {
namespace {

// For each of x, y and z, the file's axis that runs along it.
std::array<int, 3> find_axes(const MapFile& file) {
  constexpr double kLargestSkew = 1e-4;
  std::array<int, 3> along{-1, -1, -1};
  for (int n = 0; n < 3; ++n) {
    const Vec3d& step = file.steps[n];
    for (int axis = 0; axis < 3; ++axis) {
      const double aside = std::hypot(step[(axis + 1) % 3], step[(axis + 2) % 3]);
      if (aside < kLargestSkew * std::abs(step[axis])) along[axis] = n;
    }
  }
  if (std::ranges::count(along, -1) == 0) return along;
  throw InputError(file.file, "the grid's steps do not run along x, y and z; molvolt reads no skewed or turned maps");
}

void arrange(MapFile& file, Map& map) {
  const std::array<int, 3> along = find_axes(file);
  const Vec3<Index> file_strides{file.counts.y * file.counts.z, file.counts.z, 1};
  Grid& grid = map.grid;
  Vec3<Index> strides;
  Index first = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double step = file.steps[along[axis]][axis];
    const Index skipped = step < 0 ? file.counts[along[axis]] - 1 : 0;
    grid.shape[axis] = file.counts[along[axis]];
    grid.spacing[axis] = std::abs(step);
    grid.origin[axis] = file.origin[axis] + static_cast<double>(skipped) * step;
    strides[axis] = file_strides[along[axis]] * (step < 0 ? -1 : 1);
    first += skipped * file_strides[along[axis]];
    if (!(grid.origin[axis] >= -kMaxCoordinate && grid.last_point()[axis] <= kMaxCoordinate))
      throw InputError(file.file, fmt::format("the grid reaches past the limit of ±{:.0f} Å", kMaxCoordinate));
  }
  if (strides == file_strides && along == std::array{0, 1, 2}) {
    map.values = std::move(file.values);
    return;
  }
  map.values.reserve(file.values.size());
  for (Index i = 0; i < grid.shape.x; ++i)
    for (Index j = 0; j < grid.shape.y; ++j)
      for (Index k = 0; k < grid.shape.z; ++k) map.values.push_back(file.values[first + dot({i, j, k}, strides)]);
}

// What follows `label` in a comment, up to a semicolon.
std::string_view labelled(const std::vector<std::string>& comments, std::string_view label) {
  for (const std::string_view comment : comments) {
    const std::size_t at = comment.find(label);
    if (at != std::string_view::npos)
      return trimmed(comment.substr(0, comment.find(';', at)).substr(at + label.size()));
  }
  return {};
}

// Ours say "units: kT/e"; APBS's say "POTENTIAL (kT/e)".
std::optional<Unit> stated_unit(const std::vector<std::string>& comments) {
  for (const UnitInfo& unit : kUnits)
    if (labelled(comments, "units:").starts_with(unit.name)) return unit.value;
  for (const std::string& comment : comments)
    if (in_capitals(comment).find("KT/E") != std::string::npos) return Unit::kt_per_e;
  return std::nullopt;
}

}  // namespace

Index MapFile::points() const {
  const Vec3d n = counts.as<double>();
  if (std::min({n.x, n.y, n.z}) >= 1 && n.x * n.y * n.z <= kMaxMapPoints) return counts.x * counts.y * counts.z;
  throw InputError(file, fmt::format("the header announces {} × {} × {} points; a map may have from 1 to {}", counts.x,
                                     counts.y, counts.z, kMaxMapPoints));
}

void read_values(LineReader& reader, MapFile& map) {
  const Index points = map.points();
  std::size_t last_size = 0;
  while (std::ssize(map.values) < points) {
    if (!reader.next() || trimmed(reader.line()).starts_with("attribute") ||
        trimmed(reader.line()).starts_with("object"))
      reader.fail(fmt::format("the values end after {} of {}", map.values.size(), points));
    for (const std::string_view field : split(reader.line())) {
      if (std::ssize(map.values) == points)
        reader.fail(fmt::format("there are more than the {} values announced", points));
      // What is left of "1.2345e-03" may still be a number.
      const std::size_t size = field.end() - std::ranges::find_if(field, [](char c) { return c == 'e' || c == 'E'; });
      if (reader.is_cut_off() && field.end() == reader.line().end() && size < std::min<std::size_t>(last_size, 4))
        reader.fail("the file ends in the middle of a number");
      last_size = size;
      map.values.push_back(static_cast<float>(number_in(reader, field, "a value", FLT_MAX)));
    }
  }
  if (reader.next_with_text() && parse_number(split(reader.line())[0]))
    reader.fail(fmt::format("there are more than the {} values announced", points));
}

Map to_map(MapFile file, std::optional<Unit> unit, std::vector<std::string>& notes) {
  if (!unit) unit = stated_unit(file.comments);
  if (!unit) notes.emplace_back("the map does not state its unit, so it is taken for kT/e; --map-units sets another");
  Map map{.model = std::string(labelled(file.comments, "model:")),
          .unit = unit.value_or(Unit::kt_per_e),
          .source = file.file};
  const auto words = split(labelled(file.comments, ", temperature"));
  map.states_temperature = !words.empty();
  if (!words.empty()) map.temperature = std::max(1.0, parse_number(words[0]).value_or(kRoomTemperature));
  arrange(file, map);
  const double scale = 1 / map.units_per_kcal();
  for (float& value : map.values) {
    if (!(std::abs(value * scale) <= FLT_MAX)) throw InputError(file.file, "a value is not a finite number");
    value = static_cast<float>(value * scale);
  }
  return map;
}

std::array<std::string, 4> comments_for(const Map& map) {
  return {(map.quantity.empty() ? "Electrostatic potential" : "A map") + std::string(" by molvolt " MOLVOLT_VERSION),
          fmt::format("model: {:.70}", map.model.empty() ? "not known" : map.model),
          !map.quantity.empty() ? "quantity: " + map.quantity
                                : fmt::format("units: {}, temperature {:g} K", info(map.unit).name, map.temperature),
          "source: " + excerpt(std::filesystem::path(map.source).filename().string())};
}

void MapFigures::add(const MapFigures& more) {
  *this = {std::min(least, more.least), std::max(most, more.most), sum + more.sum, squares + more.squares};
}

MapFigures figures_of(std::span<const float> values) {
  MapFigures figures;
  for (const double value : values) figures.add({value, value, value, value * value});
  return figures;
}

void write_map(std::ostream& out, const MapWriter& writer, const Map& map, const Structure& structure,
               const Progress& progress) {
  const Vec3<Index>& shape = map.grid.shape;
  const Index planes = writer.x_fastest ? shape.z : shape.x;
  std::vector<float> plane(map.grid.points() / planes);
  writer.begin(out, map, structure);
  for (Index n = 0; n < planes; ++n) {
    for (Index at = 0; at < std::ssize(plane); ++at)
      plane[at] =
          map.values[writer.x_fastest ? map.grid.offset(at % shape.x, at / shape.x, n) : n * std::ssize(plane) + at];
    out << writer.encode(map, plane, n * std::ssize(plane));
    progress(static_cast<double>(n) / static_cast<double>(planes));
  }
  writer.end(out, map, figures_of(map.values));
}

std::string encode_text(const Map& map, std::span<const float> values, Index first, Index per_line, Index per_row,
                        char* (*format)(char*, float)) {
  const double scale = map.units_per_kcal();
  std::string text(kTextValueBytes * values.size(), '\0');
  char* end = text.data();
  Index in_row = first % per_row;
  for (const float value : values) {
    end = format(end, static_cast<float>(value * scale));
    if (++in_row == per_row) in_row = 0;
    *end++ = in_row % per_line == 0 ? '\n' : ' ';
  }
  text.resize(end - text.data());
  return text;
}

}  // namespace molvolt
