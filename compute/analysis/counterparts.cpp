#include "compute/analysis/counterparts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <numeric>

#include "compute/analysis/superpose.hpp"
#include "compute/topology/bonds.hpp"
#include "compute/topology/residue_kinds.hpp"

namespace molvolt {
namespace {

std::vector<int> counting(std::size_t count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

// A copy of the molecule without its atoms, or anything that depends on their order.
Structure shell_of(const Structure& molecule) {
  return {.source = molecule.source,
          .residues = molecule.residues,
          .frame_count = 1,
          .has_charges = true,
          .uncharged = molecule.uncharged,
          .encloses_uncharged = molecule.encloses_uncharged,
          .report = molecule.report};
}

void anchor(Counterpart::Body& body, const Structure& molecule, int atom) {
  body.anchors.push_back(atom);
  body.anchored_at.push_back(molecule.positions[atom]);
}

}  // namespace

Counterpart same_atoms(std::shared_ptr<const Structure> molecule) {
  std::vector<int> sources = counting(molecule->atoms.size());
  return {.structure = std::move(molecule), .sources = std::move(sources)};
}

Counterpart superposed(const Structure& molecule, const std::vector<bool>* flags, const Structure& other) {
  Structure moved = other;
  Counterpart::Body body{counting(other.atoms.size())};
  std::string title = std::filesystem::path(other.source).filename().string();
  if (flags == nullptr) {
    for (const int atom : counting(molecule.atoms.size())) anchor(body, molecule, atom);
  } else {
    const Superposition found = superpose(molecule, *flags, other);
    for (Vec3d& position : moved.positions) position = found.motion(position);
    for (const AtomPair& pair : found.pairs) anchor(body, molecule, pair[0]);
    title += fmt::format(", superposed on {} of {} pairs to {:.2f} Å", found.pairs.size(), found.aligned, found.rmsd);
  }
  return {.title = title,
          .structure = std::make_shared<const Structure>(std::move(moved)),
          .sources = std::vector<int>(other.atoms.size(), -1),
          .bodies = {std::move(body)},
          .same_residues = false};
}

Counterpart grafted(const Structure& molecule, const Structure& mutant, std::span<const Graft> grafts) {
  const std::vector<Backbone> backbones = backbones_of(molecule);
  Structure result = shell_of(molecule);
  Counterpart other;
  std::vector<int> in_mutant;  // each atom's index there, or -1 if it is not grafted
  const auto add = [&](Atom atom, int residue, const Vec3d& position, int source) {
    atom.residue = residue;
    result.atoms.push_back(std::move(atom));
    result.positions.push_back(position);
    other.sources.push_back(source);
    in_mutant.push_back(-1);
  };
  for (int i = 0; i < std::ssize(molecule.atoms); ++i) {
    const int residue = molecule.atoms[i].residue;
    const auto graft = std::ranges::find(grafts, residue, &Graft::residue);
    if (graft == grafts.end()) add(molecule.atoms[i], residue, molecule.positions[i], i);
    if (graft == grafts.end() || i != backbones[residue].ca) continue;

    result.residues[residue].name = mutant.residues[graft->in_mutant].name;
    Counterpart::Body& body = other.bodies.emplace_back();
    for (const int atom : {backbones[residue].n, i, backbones[residue].c}) anchor(body, molecule, atom);
    for (int j = 0; j < mutant.charged(); ++j) {
      if (mutant.atoms[j].residue != graft->in_mutant) continue;
      int source = -1;  // an atom that both have keeps its place
      for (int k = 0; k < std::ssize(molecule.atoms); ++k)
        if (molecule.atoms[k].residue == residue && molecule.positions[k] == mutant.positions[j]) source = k;
      if (source < 0) body.atoms.push_back(static_cast<int>(result.atoms.size()));
      add(mutant.atoms[j], residue, mutant.positions[j], source);
      in_mutant.back() = j;
    }
  }
  result.bonds = bonds_by_distance(result.atoms, result.positions);
  copy_orders(bonds_among(mutant.bonds, in_mutant), result.bonds);
  copy_orders(bonds_among(molecule.bonds, other.sources), result.bonds);
  other.structure = std::make_shared<const Structure>(std::move(result));
  return other;
}

Counterpart with_ions(const Structure& molecule, const Structure& ion, Index count) {
  Structure result = shell_of(molecule);
  result.atoms = molecule.atoms;
  result.positions = molecule.positions;
  result.bonds = molecule.bonds;
  Counterpart other{.sources = counting(molecule.atoms.size()), .ions = count};
  // The ions come before the atoms that have no charges.
  const auto first = static_cast<int>(molecule.charged());
  for (ChemicalBond& bond : result.bonds)
    for (int* atom : {&bond.first, &bond.second}) *atom += *atom < first ? 0 : static_cast<int>(count);
  result.atoms.insert(result.atoms.begin() + first, count, ion.atoms[0]);
  result.positions.insert(result.positions.begin() + first, count, centre_of(molecule));
  other.sources.insert(other.sources.begin() + first, count, -1);

  long number = 0;
  for (const Residue& residue : molecule.residues)
    number = std::max(number, std::strtol(residue.number.c_str(), nullptr, 10));
  for (Index n = 0; n < count; ++n) {
    result.atoms[first + n].residue = static_cast<int>(result.residues.size());
    result.residues.push_back({.name = ion.residues[0].name,
                               .chain = molecule.residues.back().chain,
                               .number = std::to_string(++number),
                               .hetero = true,
                               .starts_chain = true});
  }
  other.structure = std::make_shared<const Structure>(std::move(result));
  return other;
}

std::vector<PointCharge> follow(const Counterpart& other, std::span<const PointCharge> atoms) {
  const Structure& structure = *other.structure;
  std::vector<PointCharge> result(structure.atoms.size());
  for (std::size_t i = 0; i < result.size(); ++i)
    if (other.sources[i] >= 0) result[i] = atoms[other.sources[i]];
  for (const Counterpart::Body& body : other.bodies) {
    std::vector<Vec3d> now;
    now.reserve(body.anchors.size());
    for (const int atom : body.anchors) now.push_back(atoms[atom].position().as<double>());
    const Transform motion = fit(body.anchored_at, now);
    for (const int atom : body.atoms) result[atom] = point_charge(motion(structure.positions[atom]), 0);
  }
  for (Index i = 0; i < std::ssize(result); ++i)
    result[i].charge = holds(other.charged, i) ? static_cast<float>(structure.atoms[i].charge) : 0;
  return result;
}

}  // namespace molvolt
