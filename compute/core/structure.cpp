#include "compute/core/structure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace molvolt {

void inherit_origin(Structure& made, const Structure& from) {
  made.source = from.source;
  made.frame_count = from.frame_count;
  made.is_crystal = from.is_crystal;
  made.is_trajectory = from.is_trajectory;
  made.membrane_thickness = from.membrane_thickness;
  made.notes = from.notes;
  made.warnings = from.warnings;
  made.frame_notes = from.frame_notes;
  made.keeps_first_rules = from.keeps_first_rules;
  made.needs_later_rules = from.needs_later_rules;
}

std::vector<Warning> warnings_of(const Structure& structure) {
  std::vector<Warning> warnings = structure.warnings;
  if (structure.frame_notes)
    for (std::string& text : structure.frame_notes->all()) warnings.push_back({std::move(text)});
  return warnings;
}

Vec3d centroid(std::span<const Vec3d> positions) {
  Vec3d sum;
  for (const Vec3d& position : positions) sum += position;
  return sum * (1 / static_cast<double>(std::max<std::size_t>(positions.size(), 1)));
}

Box bounding_box(std::span<const Vec3d> positions) {
  if (positions.empty()) return {};
  Box box{positions.front(), positions.front()};
  for (const Vec3d& position : positions) {
    for (int axis = 0; axis < 3; ++axis) {
      box.low[axis] = std::min(box.low[axis], position[axis]);
      box.high[axis] = std::max(box.high[axis], position[axis]);
    }
  }
  return box;
}

double net_charge(const Structure& structure) {
  double sum = 0;
  for (const Atom& atom : structure.atoms) sum += atom.charge;
  return sum;
}

Vec3d dipole(const Structure& structure) {
  Vec3d sum;
  for (std::size_t i = 0; i < structure.atoms.size(); ++i) sum += structure.positions[i] * structure.atoms[i].charge;
  return sum;
}

Vec3d centre_of(const Structure& structure, std::span<const Vec3d> positions) {
  if (structure.solvent == 0 || structure.solute() == 0) return centroid(positions.first(structure.charged()));
  Vec3d sum;
  for (Index i = 0, left = structure.solute(); left > 0; ++i) {
    if (structure.atoms[i].is_solvent) continue;
    sum += positions[i];
    --left;
  }
  return sum * (1 / static_cast<double>(structure.solute()));
}

std::vector<Vec3d> positions_in(const Structure& structure, Index frame) {
  if (frame == 0) return structure.positions;
  const std::scoped_lock lock(structure.frames->turn);
  std::vector<Vec3d> positions = structure.frames->read(frame);
  positions.insert(positions.end(), structure.positions.begin() + std::ssize(positions), structure.positions.end());
  return positions;
}

std::optional<Cell> cell_in(const Structure& structure, Index frame) {
  if (frame == 0 || !structure.cell) return structure.cell;
  const std::scoped_lock lock(structure.frames->turn);
  return structure.frames->cell(frame);
}

void keep_only_frame(Structure& structure, Index frame) {
  structure.cell = cell_in(structure, frame);
  structure.positions = positions_in(structure, frame);
  if (frame > 0) structure.velocities.clear();
  structure.frame_count = 1;
  structure.frames = nullptr;
  structure.is_trajectory = false;
}

std::string title_of(const Structure& structure) {
  return is_typed_smiles(structure.source) ? structure.source
                                           : std::filesystem::path(structure.source).filename().string();
}

std::string place_of(const Residue& residue) {
  return residue.chain.empty() ? residue.number : fmt::format("{}:{}", residue.chain, residue.number);
}

std::string describe(const Residue& residue) { return fmt::format("{} {}", residue.name, place_of(residue)); }

std::string chain_of_copy(const std::string& chain, int copy) {
  return copy > 1 ? fmt::format("{}-{}", chain, copy) : chain;
}

std::string describe_atom(const Structure& structure, Index atom) {
  return fmt::format("atom {} ({} of {})", atom + 1, structure.atoms[atom].name,
                     describe(structure.residues[structure.atoms[atom].residue]));
}

}  // namespace molvolt
