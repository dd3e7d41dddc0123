// OpenDX as APBS writes it. VMD, PyMOL and ChimeraX read only that dialect: short comments on top,
// no blank lines, z fastest, three values a line.
#include "compute/io/dx.hpp"

#include <fmt/ostream.h>

#include <algorithm>
#include <charconv>

#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"
#include "compute/io/fields.hpp"

namespace molvolt {
namespace {

using Fields = std::vector<std::string_view>;

Fields after(const Fields& fields, std::string_view word) {
  const auto found = std::ranges::find_if(fields, [&](std::string_view field) { return in_capitals(field) == word; });
  return {found == fields.end() ? found : found + 1, fields.end()};
}

// Stops on the line before the values.
void read_header(LineReader& reader, MapFile& map) {
  int deltas = 0;
  bool has_origin = false;
  while (reader.next_with_text()) {
    const std::string line = in_capitals(trimmed(reader.line()));
    const Fields fields = split(reader.line());
    if (line.starts_with('#')) {
      map.comments.emplace_back(reader.line());
    } else if (line.starts_with("ORIGIN")) {
      map.origin = vector_in(reader, after(fields, "ORIGIN"), "the origin");
      has_origin = true;
    } else if (line.starts_with("DELTA")) {
      if (deltas == 3) reader.fail("there are more than three deltas");
      map.steps[deltas++] = vector_in(reader, after(fields, "DELTA"), "a delta");
    } else if (line.starts_with("OBJECT") && line.find("GRIDPOSITIONS") != std::string::npos) {
      const Fields counts = after(fields, "COUNTS");
      if (counts.size() != 3) reader.fail("the grid needs three counts");
      for (int axis = 0; axis < 3; ++axis)
        map.counts[axis] = count_in(reader, counts[axis], "a count", 1, kMaxMapPoints);
    } else if (line.find("DATA FOLLOWS") != std::string::npos) {
      if (map.counts.x == 0 || !has_origin || deltas < 3)
        reader.fail("counts, an origin and three deltas must come before the data");
      const Fields items = after(fields, "ITEMS");
      if (!items.empty() && parse_number(items[0]) != static_cast<double>(map.points()))
        reader.fail(fmt::format("there are {} items for a grid of {} points", excerpt(items[0]), map.points()));
      if (const Fields rank = after(fields, "RANK");
          !rank.empty() && rank[0] != "0" && !after(fields, "SHAPE").empty() && after(fields, "SHAPE")[0] != "1")
        reader.fail("the values are vectors, not a potential");
      return;
    }
  }
  throw InputError(reader.file(),
                   "there is no line that ends in \"data follows\"; the file is cut off, or is not an OpenDX map");
}

void begin_dx(std::ostream& out, const Map& map, const Structure& /*structure*/) {
  const Grid& grid = map.grid;
  for (const std::string& comment : comments_for(map)) fmt::print(out, "# {}\n", comment);
  fmt::print(out, "object 1 class gridpositions counts {} {} {}\n", grid.shape.x, grid.shape.y, grid.shape.z);
  fmt::print(out, "origin {:.12g} {:.12g} {:.12g}\n", grid.origin.x, grid.origin.y, grid.origin.z);
  fmt::print(out, "delta {:.12g} 0 0\ndelta 0 {:.12g} 0\ndelta 0 0 {:.12g}\n", grid.spacing.x, grid.spacing.y,
             grid.spacing.z);
  fmt::print(out, "object 2 class gridconnections counts {} {} {}\n", grid.shape.x, grid.shape.y, grid.shape.z);
  fmt::print(out, "object 3 class array type double rank 0 items {} data follows\n", grid.points());
}

// In the shortest digits that give the same float back.
std::string encode_dx(const Map& map, std::span<const float> values, Index first) {
  return encode_text(map, values, first, 3, map.grid.points(), [](char* at, float value) {
    return std::to_chars(at, at + kTextValueBytes - 1, value, std::chars_format::scientific).ptr;
  });
}

void end_dx(std::ostream& out, const Map& /*map*/, const MapFigures& /*figures*/) {
  out << "attribute \"dep\" string \"positions\"\n"
         "object \"regular positions regular connections\" class field\n"
         "component \"positions\" value 1\n"
         "component \"connections\" value 2\n"
         "component \"data\" value 3\n";
}

}  // namespace

MapFile read_dx(const std::filesystem::path& path) {
  LineReader reader(path);
  MapFile map{.file = reader.file()};
  read_header(reader, map);
  read_values(reader, map);
  return map;
}

const MapWriter kDxWriter{false, kTextValueBytes, begin_dx, encode_dx, end_dx};

}  // namespace molvolt
