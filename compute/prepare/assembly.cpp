#include "compute/prepare/assembly.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"
#include "compute/topology/bonds.hpp"

namespace molvolt {
namespace {

// A Part is one copy in an assembly: its transformation, and the input's atoms that it applies to.
struct Part {
  Assembly::Copy copy;
  std::shared_ptr<const std::vector<int>> atoms;  // shared by the copies of the same chains
};

std::vector<Vec3d> copied(std::span<const Part> parts, std::span<const Vec3d> positions) {
  std::vector<Vec3d> result;
  for (const auto& [copy, atoms] : parts) {
    for (const int i : *atoms) {
      const Vec3d& at = positions[i];
      result.push_back(Vec3d{dot(copy.rotation[0], at), dot(copy.rotation[1], at), dot(copy.rotation[2], at)} +
                       copy.shift);
    }
  }
  return result;
}

// A CopiedTrajectory builds the assembly from each of the input's frames as it is read.
class CopiedTrajectory final : public Trajectory {
 public:
  CopiedTrajectory(std::shared_ptr<Trajectory> frames, std::vector<Part> parts)
      : frames_(std::move(frames)), parts_(std::move(parts)) {}
  std::vector<Vec3d> read(Index frame) override { return copied(parts_, frames_->read(frame)); }

 private:
  std::shared_ptr<Trajectory> frames_;
  std::vector<Part> parts_;
};

const Assembly& find_assembly(const Structure& structure, const std::string& name) {
  if (structure.assemblies.empty()) throw InputError(structure.source, "the file describes no biological assembly");
  const auto found =
      name.empty() ? structure.assemblies.begin() : std::ranges::find(structure.assemblies, name, &Assembly::name);
  if (found != structure.assemblies.end()) return *found;
  throw InputError(structure.source,
                   fmt::format("there is no assembly {}; the file has {}", excerpt(name),
                               fmt::join(std::views::transform(structure.assemblies, &Assembly::name), ", ")));
}

std::vector<Part> parts_of(const Structure& structure, const Assembly& assembly) {
  std::vector<Part> parts;
  Index total = 0;
  for (const Assembly::Copy& copy : assembly.copies) {
    if (!parts.empty() && parts.back().copy.chains == copy.chains && parts.back().copy.segments == copy.segments) {
      parts.push_back({copy, parts.back().atoms});
    } else {
      const std::set chains(copy.chains.begin(), copy.chains.end());
      const std::set segments(copy.segments.begin(), copy.segments.end());
      std::vector<int> atoms;
      for (int i = 0; i < std::ssize(structure.atoms); ++i) {
        const Residue& residue = structure.residues[structure.atoms[i].residue];
        if (chains.contains(residue.chain) || segments.contains(residue.segment)) atoms.push_back(i);
      }
      parts.push_back({copy, std::make_shared<const std::vector<int>>(std::move(atoms))});
    }
    total += std::ssize(*parts.back().atoms);
    if (total > kMaxAtoms / 2)  // hydrogens will double them
      throw InputError(structure.source, fmt::format("assembly {} is over the limit of {} atoms, before hydrogens",
                                                     assembly.name, kMaxAtoms / 2));
  }
  if (total == 0)
    throw InputError(structure.source, fmt::format("the file has none of the chains of assembly {}", assembly.name));
  return parts;
}

}  // namespace

Structure build_assembly(const Structure& structure, const std::string& name) {
  const Assembly& assembly = find_assembly(structure, name);
  const std::vector<Part> parts = parts_of(structure, assembly);
  Structure result{.positions = copied(parts, structure.positions),
                   .frames = structure.frames ? std::make_shared<CopiedTrajectory>(structure.frames, parts) : nullptr};
  inherit_origin(result, structure);
  result.definitions = structure.definitions;
  const std::span first_rules =
      structure.first_assemblies ? std::span(*structure.first_assemblies) : std::span(structure.assemblies);
  const auto then = name.empty() ? first_rules.begin() : std::ranges::find(first_rules, name, &Assembly::name);
  if (then == first_rules.end() || then->name != assembly.name || then->copies.size() != assembly.copies.size())
    result.needs_later_rules = true;
  if (!std::ranges::all_of(result.positions, [](const Vec3d& at) { return length(at) <= kMaxCoordinate; }))
    throw InputError(structure.source,
                     fmt::format("assembly {} reaches past the limit of ±{:.0f} Å", assembly.name, kMaxCoordinate));

  std::vector<int> times_copied(structure.residues.size());
  std::vector<ChemicalBond> bonds, links;  // of the present part, numbered from its first atom
  const std::vector<int>* bonded_atoms = nullptr;
  for (const Part& part : parts) {
    if (std::exchange(bonded_atoms, part.atoms.get()) != part.atoms.get()) {
      bonds = bonds_among(structure.bonds, *part.atoms);
      links = bonds_among(structure.links, *part.atoms);
    }
    const auto first = static_cast<int>(result.atoms.size());
    for (const auto& [i, j, order] : bonds) result.bonds.push_back({first + i, first + j, order});
    for (const auto& [i, j, order] : links) result.links.push_back({first + i, first + j});
    std::map<int, int> renumbered;
    for (const int i : *part.atoms) {
      Atom atom = structure.atoms[i];
      const auto [place, is_new] = renumbered.try_emplace(atom.residue, static_cast<int>(result.residues.size()));
      if (is_new) {
        Residue& residue = result.residues.emplace_back(structure.residues[atom.residue]);
        residue.chain = chain_of_copy(residue.chain, ++times_copied[atom.residue]);
      }
      atom.residue = place->second;
      result.atoms.push_back(std::move(atom));
    }
  }
  result.notes.push_back(fmt::format("assembly {} has {} atoms, from the file's {}", assembly.name, result.atoms.size(),
                                     structure.atoms.size()));
  return result;
}

}  // namespace molvolt
