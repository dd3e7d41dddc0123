// CHARMM's card format: title lines that start with *, the number of atoms, and a line for each. That has its number,
// its residue's number and name, its own name, x, y, z, the segment, the residue's identifier and a weight. The plain
// form is (2I5,1X,A4,1X,A4,3F10.5,1X,A4,1X,A4,F10.5), where fields may touch; those of the form EXT do not.
#include "compute/io/charmm_coordinates.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compute/core/elements.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"
#include "compute/io/fields.hpp"

namespace molvolt {
namespace {

// Stops on the line with the count. Returns false if there is none after a few lines that are no titles.
bool skip_to_card_count(LineReader& reader) {
  for (int others = 0; others < 4 && reader.next_with_text();) {
    const auto fields = split(reader.line());
    if (fields[0].starts_with('*')) continue;
    if (parse_number(fields[0]) && (fields.size() == 1 || (fields.size() == 2 && in_capitals(fields[1]) == "EXT")))
      return true;
    ++others;
  }
  return false;
}

std::vector<std::string_view> card_fields(std::string_view line) {
  constexpr std::array<std::size_t, 10> kPlainEnds{5, 10, 15, 20, 30, 40, 50, 55, 60, 70};
  std::vector<std::string_view> fields = split(line);
  if (fields.size() == kPlainEnds.size() || line.size() > 80 || line.size() < kPlainEnds[6]) return fields;
  fields.clear();
  for (std::size_t start = 0; const std::size_t end : kPlainEnds) {
    fields.push_back(trimmed(line.substr(std::min(start, line.size()), end - start)));
    start = end;
  }
  return fields;
}

}  // namespace

bool is_charmm_coordinates(const std::filesystem::path& path) {
  LineReader reader(path);
  if (!skip_to_card_count(reader) || !reader.next_with_text()) return false;
  const auto fields = split(reader.line());  // a restart has six numbers here, which may touch
  return fields.size() > 6 &&
         !std::ranges::all_of(fields, [](std::string_view f) { return parse_number(f).has_value(); });
}

Structure read_charmm_coordinates(const std::filesystem::path& path) {
  LineReader reader(path);
  if (!skip_to_card_count(reader))
    throw InputError(reader.file(), "no number of atoms follows the title; this is not a CHARMM coordinate file");
  const Index count = count_in(reader, split(reader.line())[0], "the number of atoms", 0, kMaxAtoms);  // 0 means all
  Structure structure{.source = reader.file(), .frame_count = 1};
  while (reader.next_with_text()) {
    require_room_for_atom(reader, std::ssize(structure.atoms));
    const std::vector<std::string_view> fields = card_fields(reader.line());
    if (fields.size() < 9 || fields[3].empty() || (reader.is_cut_off() && fields[8].empty()))
      reader.fail("an atom needs two numbers, its residue's name, its own, x, y, z, a segment and a residue number");
    const std::string segment(fields[7]);
    const Residue residue{.name = std::string(fields[2]),
                          .chain = segment,
                          .number = std::string(fields[fields[8].empty() ? 1 : 8]),
                          .segment = segment};
    if (structure.residues.empty() || structure.residues.back() != residue) structure.residues.push_back(residue);
    structure.atoms.push_back({.name = std::string(fields[3]),
                               .residue = static_cast<int>(structure.residues.size()) - 1,
                               .element = guess_element(fields[3], residue.name)});
    structure.positions.push_back(vector_in(reader, std::span(fields).subspan(4, 3), "an atom"));
  }
  if (structure.atoms.empty() || (count > 0 && count != std::ssize(structure.atoms)))
    reader.fail(fmt::format("the file announces {} atoms, and has {}", count, structure.atoms.size()));
  return structure;
}

}  // namespace molvolt
