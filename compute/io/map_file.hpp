#pragma once

#include <array>
#include <optional>
#include <ostream>
#include <span>
#include <string>
#include <vector>

#include "compute/core/map.hpp"
#include "compute/core/progress.hpp"
#include "compute/io/line_reader.hpp"

// What the map formats have in common.
namespace molvolt {

// A map as its file has it. The last axis is the fastest.
struct MapFile {
  std::string file;
  Vec3<Index> counts;
  Vec3d origin;
  std::array<Vec3d, 3> steps;
  std::vector<float> values;
  std::vector<std::string> comments;
  Structure atoms;  // a cube's

  Index points() const;  // throws if they are over the limit
};

// Reads values up to the count that the header announced, however they are spread over lines.
void read_values(LineReader& reader, MapFile& map);

// Puts the axes in our order and the values in our unit. `unit` overrides the file's comments; if neither says,
// the unit is kT/e, and `notes` gets a line.
Map to_map(MapFile file, std::optional<Unit> unit, std::vector<std::string>& notes);

// The program, the model, the units and the source, as short lines of ASCII.
std::array<std::string, 4> comments_for(const Map& map);

// Of some values, in kcal/(mol e).
struct MapFigures {
  double least = INFINITY, most = -INFINITY, sum = 0, squares = 0;
  void add(const MapFigures& more);
};

MapFigures figures_of(std::span<const float> values);

// Writes a map in pieces, so that it need never be whole in memory. None of these looks at the map's own values.
struct MapWriter {
  bool x_fastest;   // else z is
  int value_bytes;  // at most
  void (*begin)(std::ostream&, const Map&, const Structure&);
  // For a run of values in the file's order, of which `first` come before it.
  std::string (*encode)(const Map&, std::span<const float> values, Index first);
  void (*end)(std::ostream&, const Map&, const MapFigures&);
};

void write_map(std::ostream& out, const MapWriter& writer, const Map& map, const Structure& structure,
               const Progress& progress);

// As text in the map's unit, `per_line` to a line, with a new line after each `per_row`.
constexpr int kTextValueBytes = 16;
std::string encode_text(const Map& map, std::span<const float> values, Index first, Index per_line, Index per_row,
                        char* (*format)(char*, float));

}  // namespace molvolt
