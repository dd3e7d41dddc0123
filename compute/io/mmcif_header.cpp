// gemmi's reader of assemblies takes only the first factor of a product of operators, and skips an assembly whose
// details it does not know. So they are read here, and its reading is kept only for the first rules.
#include "compute/io/mmcif_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <gemmi/mmcif.hpp>
#include <gemmi/numb.hpp>
#include <map>
#include <set>
#include <stdexcept>
#include <utility>

#include "compute/core/elements.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/transform.hpp"
#include "compute/io/fields.hpp"
#include "compute/io/gemmi_assemblies.hpp"
#include "compute/io/links.hpp"
#include "compute/io/pdb_records.hpp"

namespace molvolt {
namespace {

using gemmi::cif::Block;
using CifRow = gemmi::cif::Table::Row;

std::string text_of(const CifRow& row, std::size_t column) {
  return row.has2(column) ? row.str(static_cast<int>(column)) : "";
}

std::string value_of(Block& block, const char* tag) {
  const gemmi::cif::Column column = block.find_values(tag);
  return column.length() > 0 ? column.str(0) : "";
}

void read_cell(Block& block, Structure& structure) {
  const auto number = [&](const char* tag) { return gemmi::cif::as_number(value_of(block, tag), 0); };
  structure.cell = cell_of({number("_cell.length_a"), number("_cell.length_b"), number("_cell.length_c")},
                           {number("_cell.angle_alpha"), number("_cell.angle_beta"), number("_cell.angle_gamma")});
  std::string group = value_of(block, "_symmetry.space_group_name_H-M");
  std::erase(group, ' ');
  structure.is_crystal = (!group.empty() && group != "P1") || !value_of(block, "_exptl.method").empty();
}

// A link may name its atoms by the author's numbers, or only by the labels, which the table of atoms translates.
std::vector<NamedLink> read_links(Block& block) {
  std::map<std::pair<std::string, std::string>, std::string> numbers;
  const auto number_for = [&](const std::string& segment, const std::string& label) {
    if (numbers.empty()) {
      for (const CifRow row :
           block.find("_atom_site.", {"label_asym_id", "label_seq_id", "?auth_seq_id", "?pdbx_PDB_ins_code"}))
        numbers.try_emplace({row.str(0), row.str(1)}, text_of(row, row.has2(2) ? 2 : 1) + text_of(row, 3));
      numbers.try_emplace({});  // so that a table with no labels is read once too
    }
    const auto found = numbers.find({segment, label});
    return label.empty() || found == numbers.end() ? label : found->second;
  };

  enum Part : std::uint8_t {
    kEndAtom,
    kEndSegment,
    kEndLabel,
    kEndChain,
    kEndNumber,
    kEndInsertion,
    kEndSymmetry,
    kParts
  };
  std::vector<std::string> tags{"conn_type_id"};
  for (const int end : {1, 2}) {
    for (const char* tag :
         {"?ptnr{}_label_atom_id", "?ptnr{}_label_asym_id", "?ptnr{}_label_seq_id", "?ptnr{}_auth_asym_id",
          "?ptnr{}_auth_seq_id", "?pdbx_ptnr{}_PDB_ins_code", "?ptnr{}_symmetry"})
      tags.push_back(fmt::format(fmt::runtime(tag), end));
  }
  std::vector<NamedLink> links;
  for (const CifRow row : block.find("_struct_conn.", tags)) {
    const auto part = [&](std::size_t end, Part which) { return text_of(row, 1 + end * kParts + which); };
    const std::string type = in_capitals(row.str(0));
    const bool is_bond = type == "DISULF" || type == "METALC" || type.starts_with("COVALE");
    if (!is_bond || part(0, kEndSymmetry) != part(1, kEndSymmetry)) continue;
    NamedLink& link = links.emplace_back();
    for (std::size_t end = 0; end < 2; ++end) {
      if (!part(end, kEndChain).empty() && !part(end, kEndNumber).empty()) {
        link[end] = {false, part(end, kEndChain), part(end, kEndNumber) + part(end, kEndInsertion),
                     part(end, kEndAtom)};
      } else {
        link[end] = {true, part(end, kEndSegment), number_for(part(end, kEndSegment), part(end, kEndLabel)),
                     part(end, kEndAtom)};
      }
    }
  }
  return links;
}

// A component is left out if any of its bonds is only called aromatic. With no hydrogens listed, it is taken for
// neutral.
std::vector<Definition> read_definitions(Block& block, const Structure& structure) {
  constexpr int kMostAtoms = 2000;
  const std::map<std::string, int> orders{{"SING", 1}, {"DOUB", 2}, {"TRIP", 3}};
  std::map<std::string, Compound> compounds;
  std::set<std::string> unusable;
  std::map<std::pair<std::string, std::string>, std::uint8_t> elements;
  for (const CifRow row : block.find("_chem_comp_atom.", {"comp_id", "atom_id", "type_symbol"}))
    elements[{row.str(0), row.str(1)}] = element_of_symbol(row.str(2));
  for (const CifRow row : block.find("_chem_comp_bond.", {"comp_id", "atom_id_1", "atom_id_2", "value_order"})) {
    Compound& compound = compounds[row.str(0)];
    const auto order = orders.find(in_capitals(row.str(3)).substr(0, 4));
    if (order == orders.end() || compound.size() > kMostAtoms || row.str(1) == row.str(2)) {
      unusable.insert(row.str(0));
      continue;
    }
    const auto atom_named = [&](const std::string& name) {
      const auto stated = elements.find({row.str(0), name});
      if (compound.find(name) < 0)
        compound.atoms.push_back({name, stated != elements.end() ? stated->second : guess_element(name, "")});
      return compound.find(name);
    };
    const int first = atom_named(row.str(1)), second = atom_named(row.str(2));
    const auto joins_them = [&](const Compound::Bond& bond) {
      return std::minmax(bond.first, bond.second) == std::minmax(first, second);
    };
    if (std::ranges::none_of(compound.bonds, joins_them)) compound.bonds.push_back({first, second, order->second});
  }
  for (const Atom& atom : structure.atoms) {
    const Residue& residue = structure.residues[atom.residue];
    if (!residue.hetero || !compounds.contains(residue.name)) continue;
    Compound& compound = compounds.at(residue.name);
    if (const int found = compound.find(atom.name); found >= 0) compound.atoms[found].element = atom.element;
  }
  std::vector<Definition> definitions;
  for (const auto& [name, listed] : compounds) {
    if (unusable.contains(name) || std::ranges::count(listed.atoms, 0, &Compound::Atom::element) > 0) continue;
    Compound compound = listed.with_hydrogens_counted();
    compound.name = name;
    const auto around = compound.neighbours();
    for (int n = 0; n < compound.size(); ++n) {
      Compound::Atom& atom = compound.atoms[n];
      if (std::ranges::any_of(around[n], [&](const auto& next) { return is_metal(compound.atoms[next.atom].element); }))
        continue;
      atom.charge = charge_at_valence(atom.element, compound.valence(n));
      const bool is_oxide = atom.element == kOxygen && around[n].size() == 1 &&
                            compound.atoms[around[n][0].atom].element == kNitrogen &&
                            compound.valence(around[n][0].atom) == 4;
      if (compound.size() == listed.size() && atom.charge < 0 && !is_oxide)
        atom.hydrogens = -std::exchange(atom.charge, 0);
    }
    definitions.push_back({std::move(compound), "the file's chem_comp_bond"});
  }
  return definitions;
}

constexpr std::size_t kMostCopies = 100'000;

std::map<std::string, Transform> read_operators(Block& block) {
  std::vector<std::string> tags{"id"};
  for (int row = 1; row <= 3; ++row) {
    for (int column = 1; column <= 3; ++column) tags.push_back(fmt::format("matrix[{}][{}]", row, column));
    tags.push_back(fmt::format("vector[{}]", row));
  }
  std::map<std::string, Transform> operators;
  for (const CifRow row : block.find("_pdbx_struct_oper_list.", tags)) {
    Transform& transform = operators[row.str(0)];
    for (int n = 0; n < 12; ++n)
      (n % 4 == 3 ? transform.shift[n / 4] : transform.rotation[n / 4][n % 4]) = gemmi::cif::as_number(row[n + 1]);
  }
  return operators;
}

// As "1,2,5-9".
std::vector<Transform> operators_in(std::string_view list, const std::map<std::string, Transform>& operators) {
  std::vector<Transform> found;
  const auto add = [&](const std::string& id) {
    if (!operators.contains(id)) throw std::runtime_error("there is no operator " + excerpt(id));
    if (found.size() == kMostCopies) throw std::runtime_error("there are too many copies");
    found.push_back(operators.at(id));
  };
  for (const std::string_view item : split(list, ", \t\r\n")) {
    int first = 0, last = -1;
    const char* dash = std::from_chars(item.begin(), item.end(), first).ptr;
    if (dash == item.begin() || dash == item.end() || *dash != '-' ||
        std::from_chars(dash + 1, item.end(), last).ptr != item.end()) {
      add(std::string(item));
    }
    for (Index id = first; id <= last; ++id) add(std::to_string(id));
  }
  return found;
}

// As "(1-60)(61,62)", where the last list acts first.
std::vector<Transform> expand(std::string_view expression, const std::map<std::string, Transform>& operators) {
  std::vector<Transform> products(1);
  for (const std::string_view list : split(expression, "()")) {
    const std::vector<Transform> factors = operators_in(list, operators);
    if (factors.empty()) continue;
    if (products.size() * factors.size() > kMostCopies) throw std::runtime_error("there are too many copies");
    std::vector<Transform> longer;
    for (const Transform& outer : products) {
      for (const Transform& inner : factors) {
        Transform& both = longer.emplace_back(Transform{.shift = outer(inner.shift)});
        for (int row = 0; row < 3; ++row) {
          const Vec3d& r = outer.rotation[row];
          both.rotation[row] = inner.rotation[0] * r.x + inner.rotation[1] * r.y + inner.rotation[2] * r.z;
        }
      }
    }
    products = std::move(longer);
  }
  return products;
}

std::vector<Assembly> read_assemblies(Block& block) {
  const std::map<std::string, Transform> operators = read_operators(block);
  std::vector<Assembly> assemblies;
  std::size_t names = 0;
  for (const CifRow row :
       block.find("_pdbx_struct_assembly_gen.", {"assembly_id", "oper_expression", "asym_id_list"})) {
    auto assembly = std::ranges::find(assemblies, row.str(0), &Assembly::name);
    if (assembly == assemblies.end()) assembly = assemblies.insert(assembly, {.name = row.str(0)});
    const std::string list = row.str(2);
    const std::vector<std::string_view> segments = split(list, ", \t\r\n");
    for (const Transform& transform : expand(row.str(1), operators)) {
      names += segments.size() + 4;
      if (names > 50 * kMostCopies) throw std::runtime_error("there are too many copies");
      assembly->copies.push_back({{}, {segments.begin(), segments.end()}, transform.rotation, transform.shift});
    }
  }
  return assemblies;
}

}  // namespace

void read_mmcif_header(Block& block, Structure& structure) {
  read_cell(block, structure);
  for (const std::string& remark : block.find_values("_pdbx_database_remark.text"))
    structure.membrane_thickness =
        membrane_thickness_in(gemmi::cif::as_string(remark)).value_or(structure.membrane_thickness);
  structure.definitions = read_definitions(block, structure);
  structure.links = find_links(structure, read_links(block));
  block.find_mmcif_category("_atom_site.").erase();
  try {
    structure.assemblies = read_assemblies(block);
  } catch (const std::runtime_error& error) {
    structure.notes.push_back(fmt::format("the assemblies could not be read ({})", error.what()));
  }
  try {
    structure.first_assemblies = from_gemmi(gemmi::make_structure_from_block(block).assemblies);
  } catch (const std::exception&) {
    structure.first_assemblies.emplace();
  }
}

}  // namespace molvolt
