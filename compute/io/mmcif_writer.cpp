// Writes PDBx/mmCIF, which holds any number of atoms and any name. The labels count chains and residues in their order,
// and the author's columns have the structure's own names and numbers.
#include <fmt/ostream.h>

#include <charconv>
#include <gemmi/cifdoc.hpp>

#include "compute/core/elements.hpp"
#include "compute/core/text.hpp"
#include "compute/io/mmcif.hpp"
#include "compute/io/pdb_records.hpp"

namespace molvolt {
namespace {

std::string cif_value(const std::string& text) { return text.empty() ? "?" : gemmi::cif::quote(text); }

std::string label_of_chain(Index number) {  // A to Z, and then AA, BA and so on
  std::string label;
  for (++number; number > 0; number = (number - 1) / 26) label += static_cast<char>('A' + (number - 1) % 26);
  return label;
}

void write_cif_cell(std::ostream& out, const Cell& cell) {
  const Vec3d sides = lengths_of(cell), angles = degrees_of(cell);
  fmt::print(out,
             "_cell.length_a {:.4f}\n_cell.length_b {:.4f}\n_cell.length_c {:.4f}\n_cell.angle_alpha {:.4f}\n"
             "_cell.angle_beta {:.4f}\n_cell.angle_gamma {:.4f}\n#\n_symmetry.space_group_name_H-M 'P 1'\n#\n",
             sides.x, sides.y, sides.z, angles.x, angles.y, angles.z);
}

}  // namespace

void write_mmcif(std::ostream& out, const Structure& structure) {
  out << "data_molvolt\n#\n";
  if (structure.cell) write_cif_cell(out, *structure.cell);
  if (structure.membrane_thickness > 0)
    fmt::print(out, "_pdbx_database_remark.id 1\n_pdbx_database_remark.text '{}'\n#\n",
               membrane_remark(structure.membrane_thickness));
  out << "loop_\n";
  for (const char* column :
       {"group_PDB", "id", "type_symbol", "label_atom_id", "label_alt_id", "label_comp_id", "label_asym_id",
        "label_entity_id", "label_seq_id", "pdbx_PDB_ins_code", "Cartn_x", "Cartn_y", "Cartn_z", "occupancy",
        "B_iso_or_equiv", "auth_seq_id", "auth_asym_id", "pdbx_PDB_model_num"})
    fmt::print(out, "_atom_site.{}\n", column);

  Index chains = -1, in_chain = 0;
  const Residue* last = nullptr;
  for (Index i = 0; i < structure.charged(); ++i) {
    const Atom& atom = structure.atoms[i];
    const Residue& residue = structure.residues[atom.residue];
    if (last == nullptr || (&residue != last && (residue.chain != last->chain || residue.starts_chain))) {
      ++chains;
      in_chain = 0;
    }
    in_chain += std::exchange(last, &residue) != &residue ? 1 : 0;
    Index number = atom.residue + 1;
    const char* insertion =
        std::from_chars(residue.number.c_str(), residue.number.c_str() + residue.number.size(), number).ptr;
    const Vec3d& at = structure.positions[i];
    fmt::print(out, "{} {} {} {} . {} {} {} {} {} {:.3f} {:.3f} {:.3f} {:.2f} {:.2f} {} {} 1\n",
               residue.hetero ? "HETATM" : "ATOM", i + 1, in_capitals(element_symbol(atom.element)),
               cif_value(atom.name), cif_value(residue.name), label_of_chain(chains), chains + 1,
               residue.hetero ? "." : std::to_string(in_chain), cif_value(insertion), at.x, at.y, at.z, atom.occupancy,
               atom.b_factor, number, residue.chain.empty() ? label_of_chain(chains) : cif_value(residue.chain));
  }
  out << "#\n";
}

}  // namespace molvolt
