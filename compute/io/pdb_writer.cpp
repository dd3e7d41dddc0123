#include <fmt/format.h>
#include <fmt/ostream.h>

#include <charconv>
#include <stdexcept>

#include "compute/core/elements.hpp"
#include "compute/core/text.hpp"
#include "compute/io/pdb.hpp"
#include "compute/io/pdb_records.hpp"

namespace molvolt {
namespace {

// Columns 23 to 27: the number, and the insertion code.
std::string number_field(const std::string& number) {
  Index value = 0;
  const char* end = std::from_chars(number.data(), number.data() + number.size(), value).ptr;
  return end == number.data() ? fmt::format("{:>4.4} ", number)
                              : fmt::format("{:>4}{:1.1}", to_hybrid36(value, 4), end);
}

// A large value gives up decimals to stay in its field. Gives nothing if even that is not enough.
std::optional<std::string> fitted_field(double value, std::size_t width, int decimals) {
  for (; decimals > 0; --decimals)
    if (std::string field = fmt::format("{:{}.{}f}", value, width, decimals); field.size() == width) return field;
  return std::nullopt;
}

std::string coordinate_field(double value) {
  if (const std::optional<std::string> field = fitted_field(value, 8, 3)) return *field;
  throw std::runtime_error(fmt::format("a coordinate of {:g} Å does not fit a PDB file; write a PQR file", value));
}

std::string factor_field(double value) { return fitted_field(value, 6, 2).value_or(value < 0 ? "-999.9" : "9999.9"); }

}  // namespace

void write_pdb(std::ostream& out, const Structure& structure) {
  write_membrane_remark(out, structure);
  if (structure.cell) {
    const Vec3d sides = lengths_of(*structure.cell);
    const Vec3d angles = degrees_of(*structure.cell);
    fmt::print(out, "CRYST1{:9.3f}{:9.3f}{:9.3f}{:7.2f}{:7.2f}{:7.2f} P 1           1\n", sides.x, sides.y, sides.z,
               angles.x, angles.y, angles.z);
  }
  for (Index i = 0; i < structure.charged(); ++i) {
    const Atom& atom = structure.atoms[i];
    const Residue& residue = structure.residues[atom.residue];
    if (i > 0 && residue.starts_chain && structure.atoms[i - 1].residue != atom.residue) out << "TER\n";
    const Vec3d& at = structure.positions[i];
    fmt::print(out, "{:<6}{:>5} {:<4.4} {:<4.4}{:1.1}{}   {}{}{}{}{}      {:<4.4}{:>2}\n",
               residue.hetero ? "HETATM" : "ATOM", to_hybrid36(i + 1, 5), aligned_name(atom.name, atom.element),
               fmt::format("{:>3}", residue.name), residue.chain, number_field(residue.number), coordinate_field(at.x),
               coordinate_field(at.y), coordinate_field(at.z), factor_field(atom.occupancy),
               factor_field(atom.b_factor), residue.chain.size() > 1 ? residue.chain : residue.segment,
               atom.element == 0 ? "" : in_capitals(element_symbol(atom.element)));
  }
  out << "END\n";
}

}  // namespace molvolt
