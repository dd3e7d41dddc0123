#pragma once

#include <array>
#include <optional>
#include <ostream>
#include <span>
#include <string>
#include <vector>

#include "compute/core/map.hpp"
#include "compute/core/progress.hpp"
#include "compute/core/structure.hpp"
#include "compute/io/line_reader.hpp"

// What the map formats have in common.
namespace molvolt {

// A MapFile is a map with the axes and the unit that its file has. The last axis is the fastest.
struct MapFile {
  std::string file;
  Vec3<Index> counts;
  Vec3d origin;
  std::array<Vec3d, 3> steps;
  std::vector<float> values;
  std::vector<std::string> comments;
  Structure atoms;  // empty unless it is a cube file

  Index points() const;  // throws if they are over the limit
};

// Reads values up to the count that the header announced, however they are spread over lines.
void read_values(LineReader& reader, MapFile& map);

// Puts the axes in our order and the values in our unit. `unit` overrides the file's comments; if neither says,
// the unit is kT/e, and `notes` gets a line.
Map to_map(MapFile file, std::optional<Unit> unit, std::vector<std::string>& notes);

// The program, the model, the units and the source, as short lines of ASCII.
std::array<std::string, 4> comments_for(const Map& map);

// MapFigures are the running statistics of some of a map's values, in kcal/(mol e).
struct MapFigures {
  double least = INFINITY, most = -INFINITY, sum = 0, squares = 0;
  void add(const MapFigures& more);
};

MapFigures figures_of(std::span<const float> values);

// A MapWriter writes one format in pieces, so that a map need never be whole in memory. None of its functions looks at
// Map::values.
struct MapWriter {
  bool x_fastest;   // otherwise z is the fastest axis
  int value_bytes;  // the most that one value takes
  void (*begin)(std::ostream&, const Map&, const Structure&);
  // Encodes a run of values in the file's order. `first` is the number of values before the run.
  std::string (*encode)(const Map&, std::span<const float> values, Index first);
  void (*end)(std::ostream&, const Map&, const MapFigures&);
};

void write_map(std::ostream& out, const MapWriter& writer, const Map& map, const Structure& structure,
               const Progress& progress);

constexpr int kTextValueBytes = 16;  // the most that one value takes, with its separator

// Writes values as text in the map's unit, `per_line` to a line, and starts a new line after each `per_row`.
std::string encode_text(const Map& map, std::span<const float> values, Index first, Index per_line, Index per_row,
                        char* (*format)(char*, float));

}  // namespace molvolt
