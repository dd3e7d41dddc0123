// Gaussian's cube: two titles; the number of atoms and the origin; a count and a step for each axis; the atoms; the
// values, with the last axis fastest. Lengths are in bohr, or in Å if the counts are negative. A negative number of
// atoms announces a list of orbitals before the values.
#include "compute/io/cube.hpp"

#include <fmt/ostream.h>

#include <algorithm>
#include <cstdlib>

#include "compute/core/elements.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"
#include "compute/io/fields.hpp"

namespace molvolt {
namespace {

using Fields = std::vector<std::string_view>;

Fields next_fields(LineReader& reader, std::size_t least, const char* what) {
  if (!reader.next_with_text()) reader.fail(fmt::format("the file ends before {}", what));
  Fields fields = split(reader.line());
  if (fields.size() < least) reader.fail(fmt::format("{} should stand here, as {} numbers", what, least));
  return fields;
}

// Either title may be blank or missing, so the header starts at the first line of four or five numbers.
Fields skip_titles(LineReader& reader, MapFile& map) {
  constexpr std::size_t kMostTitles = 10;
  while (map.comments.size() < kMostTitles && reader.next_with_text()) {
    Fields fields = split(reader.line());
    if ((fields.size() == 4 || fields.size() == 5) &&
        std::ranges::all_of(fields, [](std::string_view field) { return parse_number(field).has_value(); }))
      return fields;
    map.comments.emplace_back(reader.line());
  }
  throw InputError(reader.file(),
                   "the number of atoms and the origin do not follow the titles; this is not a cube file");
}

void read_atoms(LineReader& reader, Index count, double unit, Structure& atoms) {
  atoms.source = reader.file();
  for (Index i = 0; i < count; ++i) {
    const Fields fields = next_fields(reader, 5, "an atom");
    const auto element = static_cast<std::uint8_t>(count_in(reader, fields[0], "the atomic number", 0, 118));
    atoms.atoms.push_back({.name = element_symbol(element), .element = element});
    atoms.positions.push_back(vector_in(reader, std::span(fields).subspan(2, 3), "the position") * unit);
    atoms.residues = {{.name = "UNL", .number = "1"}};
    atoms.frame_count = 1;
  }
}

}  // namespace

MapFile read_cube(const std::filesystem::path& path) {
  LineReader reader(path);
  MapFile map{.file = reader.file()};
  const Fields first = skip_titles(reader, map);
  const Index atoms = count_in(reader, first[0], "the number of atoms", -kMaxAtoms, kMaxAtoms);
  map.origin = vector_in(reader, std::span(first).subspan(1, 3), "the origin");
  if (first.size() == 5 && parse_number(first[4]) > 1)
    reader.fail("the cube has several values at each point; molvolt reads one");

  double unit = kBohr;
  for (int axis = 0; axis < 3; ++axis) {
    const Fields fields = next_fields(reader, 4, "an axis");
    const Index count = count_in(reader, fields[0], "the count", -kMaxMapPoints, kMaxMapPoints);
    if (count < 0) unit = 1;
    map.counts[axis] = std::abs(count);
    map.steps[axis] = vector_in(reader, std::span(fields).subspan(1), "the step");
  }
  map.origin = map.origin * unit;
  for (Vec3d& step : map.steps) step = step * unit;
  read_atoms(reader, std::abs(atoms), unit, map.atoms);
  if (atoms < 0 && next_fields(reader, 2, "the list of orbitals")[0] != "1")
    reader.fail("the cube has several orbitals; molvolt reads one");
  read_values(reader, map);
  return map;
}

namespace {

void begin_cube(std::ostream& out, const Map& map, const Structure& structure) {
  const auto print_length = [&](const Vec3d& v) {
    fmt::print(out, " {:11.6f} {:11.6f} {:11.6f}\n", v.x / kBohr, v.y / kBohr, v.z / kBohr);
  };
  const auto [program, model, units, source] = comments_for(map);
  fmt::print(out, "{}; {}\n{}; {}\n{:5}", program, source, model, units, structure.charged());
  print_length(map.grid.origin);
  for (int axis = 0; axis < 3; ++axis) {
    Vec3d step;
    step[axis] = map.grid.spacing[axis];
    fmt::print(out, "{:5}", map.grid.shape[axis]);
    print_length(step);
  }
  for (Index i = 0; i < structure.charged(); ++i) {
    fmt::print(out, "{:5} {:11.6f}", structure.atoms[i].element, static_cast<double>(structure.atoms[i].element));
    print_length(structure.positions[i]);
  }
}

std::string encode_cube(const Map& map, std::span<const float> values, Index first) {
  return encode_text(map, values, first, 6, map.grid.shape.z,
                     [](char* at, float value) { return fmt::format_to(at, "{:12.5E}", value); });
}

}  // namespace

const MapWriter kCubeWriter{false, 13, begin_cube, encode_cube, [](std::ostream&, const Map&, const MapFigures&) {}};

}  // namespace molvolt
