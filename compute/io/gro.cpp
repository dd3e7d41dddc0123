// GROMACS' coordinate file: a title, the number of atoms, a line for each, and a box. An atom has four fields of five
// columns (residue number and name, atom name and number), then x, y and z in nm. Those are as wide as their decimal
// points are apart, which chemfiles does not allow for.
#include "compute/io/gro.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compute/core/elements.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"
#include "compute/io/fields.hpp"

namespace molvolt {
namespace {

constexpr std::size_t kNameWidth = 5, kFirstNumber = 4 * kNameWidth;
constexpr double kAngstromsPerNanometre = 10;

bool is_count(std::string_view line) {
  return !line.empty() && line.size() < 12 && line.find_first_not_of("0123456789") == std::string_view::npos;
}

// Stops on the first atom. The title may be blank, missing, long, or itself a number.
Index read_count(LineReader& reader) {
  constexpr int kLongestTitle = 10;
  Index count = 0;
  int titles = 0;
  const bool at_start = reader.number() == 0;
  while (reader.next_with_text()) {
    if (is_count(trimmed(reader.line()))) {
      count = std::stoll(std::string(trimmed(reader.line())));
    } else if (count > 0) {
      require_room_for_atom(reader, count - 1);
      return count;
    } else if (++titles > kLongestTitle) {
      break;
    }
  }
  if (count > 0 || titles > 0 || at_start)
    reader.fail(
        "a title, the number of atoms and the atoms should stand here; the file is cut off, or is not a GRO file");
  return 0;
}

void add_atom(const LineReader& reader, std::size_t width, Structure& structure) {
  const std::string_view line = reader.line();
  if (line.size() < kFirstNumber + 3 * width)
    reader.fail(
        "the line is too short for an atom; a GRO file's fields stand in fixed columns, and its count must be right");
  const auto name = [&](int n) { return std::string(trimmed(line.substr(n * kNameWidth, kNameWidth))); };
  Vec3d position;
  for (int axis = 0; axis < 3; ++axis) {
    const std::string_view field = line.substr(kFirstNumber + axis * width, width);
    const std::optional<double> value = parse_number(trimmed(field));
    position[axis] = kAngstromsPerNanometre * value.value_or(0);
    if (!value || field.ends_with(' ') || std::abs(position[axis]) > kMaxCoordinate)
      reader.fail(fmt::format("{} is {}; a GRO file's fields stand in fixed columns", "xyz"[axis], excerpt(field)));
  }
  const Residue residue{.name = name(1), .number = name(0)};
  if (structure.residues.empty() || structure.residues.back() != residue) structure.residues.push_back(residue);
  structure.atoms.push_back({.name = name(2),
                             .residue = static_cast<int>(structure.residues.size()) - 1,
                             .element = guess_element(name(2), residue.name)});
  structure.positions.push_back(position);
}

}  // namespace

Structure read_gro_frame(LineReader& reader) {
  Structure structure{.source = reader.file()};
  const Index count = read_count(reader);
  if (count == 0) return structure;
  const std::size_t point = reader.line().find_first_of(".,", kFirstNumber);
  const std::size_t next_point = reader.line().find_first_of(".,", point + 1);
  if (point == std::string_view::npos || next_point == std::string_view::npos)
    reader.fail("the atom has no x, y and z from column 21 on; a GRO file's fields stand in fixed columns");

  for (Index i = 0; i < count; ++i) {
    add_atom(reader, next_point - point, structure);
    if (!reader.next_with_text())
      reader.fail(fmt::format("the file ends after {} of its {} atoms, and before the box", i + 1, count));
  }
  const auto box = split(reader.line());
  if (!std::ranges::all_of(box, [](std::string_view field) { return parse_number(field).has_value(); }))
    reader.fail(fmt::format("the box should stand here, after the {} atoms that the file announces", count));
  std::array<double, 9> v{};  // nm; the diagonal comes first
  for (std::size_t n = 0; n < std::min(box.size(), v.size()); ++n) v[n] = 10 * parse_number(box[n]).value_or(0);
  structure.cell = reduced({{v[0], 0, 0}, {v[5], v[1], 0}, {v[7], v[8], v[2]}});
  return structure;
}

}  // namespace molvolt
