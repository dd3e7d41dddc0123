#pragma once

#include <algorithm>
#include <functional>

#include "compute/io/file_set.hpp"
#include "compute/prepare/prepare.hpp"
#include "tests/support.hpp"

namespace molvolt {

// As a PDB file would give it: names and positions only.
inline Structure bare(const Structure& source, const std::function<bool(const Atom&, const Residue&)>& keep) {
  Structure result{.source = "test", .residues = source.residues, .frame_count = 1};
  for (std::size_t i = 0; i < source.atoms.size(); ++i) {
    const Atom& atom = source.atoms[i];
    if (!keep(atom, source.residues[atom.residue])) continue;
    result.atoms.push_back({.name = atom.name, .residue = atom.residue, .element = atom.element});
    result.positions.push_back(source.positions[i]);
  }
  return result;
}

inline bool is_heavy(const Atom& atom, const Residue& /*residue*/) { return atom.element != 1; }
inline Structure heavy_villin() { return bare(*villin(), is_heavy); }

inline Structure tleaps(const std::string& name) {
  return read_files(std::array{std::filesystem::path("tests/data/" + name + ".pdb.gz")});
}

// Of the first residue with this number. -1 if there is no such atom.
inline int atom_index(const Structure& structure, const std::string& number, const std::string& name) {
  const auto found = std::ranges::find_if(structure.atoms, [&](const Atom& atom) {
    return atom.name == name && structure.residues[atom.residue].number == number;
  });
  return found == structure.atoms.end() ? -1 : static_cast<int>(found - structure.atoms.begin());
}

inline Vec3d position(const Structure& structure, const std::string& number, const std::string& name) {
  return structure.positions.at(atom_index(structure, number, name));
}

inline void add_residue(Structure& structure, const std::string& name,
                        const std::vector<std::pair<Atom, Vec3d>>& atoms) {
  structure.residues.push_back(
      {.name = name, .number = std::to_string(900 + structure.residues.size()), .hetero = true});
  for (auto [atom, at] : atoms) {
    atom.residue = static_cast<int>(structure.residues.size()) - 1;
    structure.atoms.push_back(atom);
    structure.positions.push_back(at);
  }
}

inline std::string findings(const Structure& prepared, std::vector<Finding> PreparationReport::* list) {
  std::string text;
  for (const Finding& finding : prepared.report.value_or(PreparationReport{}).*list) text += describe(finding) + '\n';
  return text;
}

}  // namespace molvolt
