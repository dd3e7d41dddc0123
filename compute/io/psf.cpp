// The atoms and bonds of a CHARMM, X-PLOR or NAMD protein structure file, at any width. An atom is
//
//   id  [segment]  residue number  residue name  name  type  charge  mass  ...
#include "compute/io/psf.hpp"

#include <fmt/format.h>

#include <cmath>

#include "compute/core/elements.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"
#include "compute/io/fields.hpp"

namespace molvolt {
namespace {

// Goes to the line "N !NAME", and gives N.
std::optional<Index> find_section(LineReader& reader, std::string_view name, Index most) {
  while (reader.next()) {
    const std::string_view line = reader.line();
    const std::size_t mark = line.find('!');
    if (mark == std::string_view::npos || !in_capitals(line.substr(mark + 1)).starts_with(name)) continue;
    const std::string_view count = trimmed(line.substr(0, mark));
    if (parse_number(count)) return count_in(reader, count, name, 0, most);
  }
  return std::nullopt;
}

void add_atom(const LineReader& reader, Structure& structure) {
  std::vector<std::string_view> fields = split(reader.line());
  // A type may be a number too, but has no decimal point.
  if (fields.size() > 5 && fields[5].find('.') != std::string_view::npos && parse_number(fields[5]))
    fields.insert(fields.begin() + 1, "");
  if (fields.size() < 8)
    reader.fail(
        "the line has too few fields; an atom needs an id, a segment, a residue's number and name, a name, a type, a "
        "charge and a mass");
  if (fields[7].find_first_of(".,") == std::string_view::npos &&
      fields[6].find_first_of(".,") == std::string_view::npos)
    reader.fail(fmt::format("{} stands where the charge should", excerpt(fields[6])));

  const Residue residue{
      .name = std::string(fields[3]), .chain = std::string(fields[1]), .number = std::string(fields[2])};
  if (structure.residues.empty() || structure.residues.back() != residue) structure.residues.push_back(residue);
  constexpr double kMaxMass = 1e9;
  structure.atoms.push_back(
      {.name = std::string(fields[4]),
       .residue = static_cast<int>(structure.residues.size()) - 1,
       .element = guess_element(fields[4], residue.name, number_in(reader, fields[7], "the mass", kMaxMass)),
       .charge = number_in(reader, fields[6], "the charge", kMaxCharge)});
}

void read_bonds(LineReader& reader, Index count, Structure& structure) {
  std::vector<int> ends;
  while (std::ssize(ends) < 2 * count) {
    if (!reader.next_with_text())
      reader.fail(fmt::format("the file ends after {} of its {} bonds", ends.size() / 2, count));
    for (const std::string_view field : split(reader.line()))
      ends.push_back(static_cast<int>(count_in(reader, field, "a bond's atom", 1, std::ssize(structure.atoms))) - 1);
  }
  for (Index n = 0; n < count; ++n) structure.bonds.push_back({ends[2 * n], ends[2 * n + 1]});
}

}  // namespace

Structure read_psf(const std::filesystem::path& path) {
  LineReader reader(path);
  Structure structure{.source = reader.file(), .has_charges = true};
  const Index atoms = find_section(reader, "NATOM", kMaxAtoms).value_or(0);
  if (atoms == 0) throw InputError(reader.file(), "there is no !NATOM section with atoms; this is not a PSF file");
  for (Index i = 0; i < atoms; ++i) {
    if (!reader.next_with_text() || reader.line().find("!N") != std::string_view::npos)
      reader.fail(fmt::format("the atoms end after {} of {}", i, atoms));
    add_atom(reader, structure);
  }
  if (reader.next_with_text() && reader.line().find('!') == std::string_view::npos && split(reader.line()).size() > 6)
    reader.fail(fmt::format("there are more atoms than the {} that !NATOM announces", atoms));
  reader.put_back();
  read_bonds(reader, find_section(reader, "NBOND", 8 * kMaxAtoms).value_or(0), structure);
  return structure;
}

}  // namespace molvolt
