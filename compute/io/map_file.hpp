#pragma once

#include <array>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "compute/io/line_reader.hpp"
#include "compute/model/map.hpp"
#include "compute/model/progress.hpp"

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

// Writes the values in the map's unit, `per_line` to a line, and starts a new line after each `per_row`.
void write_values(std::ostream& out, const Map& map, Index per_line, Index per_row, char* (*format)(char*, float),
                  const Progress& progress);

}  // namespace molvolt
