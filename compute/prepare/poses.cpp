#include "compute/prepare/poses.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compute/chemistry/atom_matching.hpp"
#include "compute/chemistry/rdkit.hpp"
#include "compute/core/elements.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "compute/prepare/identification.hpp"
#include "compute/topology/bonds.hpp"
#include "compute/topology/cell_list.hpp"

namespace molvolt {
namespace {

// A PosesTrajectory has some of a structure's atoms, and after them a ligand's. At most one of the two moves.
class PosesTrajectory final : public Trajectory {
 public:
  PosesTrajectory(Structure receptor, std::vector<int> kept, Structure ligand)
      : receptor_(std::move(receptor)), ligand_(std::move(ligand)), kept_(std::move(kept)) {}

  std::vector<Vec3d> read(Index frame) override {
    const std::vector<Vec3d> all = positions_in(receptor_, receptor_.frames ? frame : 0);
    std::vector<Vec3d> positions(kept_.size());
    std::ranges::transform(kept_, positions.begin(), [&](int atom) { return all[atom]; });
    std::ranges::copy(positions_in(ligand_, ligand_.frames ? frame : 0), std::back_inserter(positions));
    return positions;
  }

 private:
  Structure receptor_, ligand_;
  std::vector<int> kept_;
};

Definition definition_from_smiles(const std::string& text) {
  const std::size_t equals = text.find('=');
  try {
    Definition definition{patterns().from_smiles(text.substr(equals + 1)), "the SMILES for " + text.substr(0, equals),
                          true, false, true};
    definition.compound.name = text.substr(0, equals);
    return definition;
  } catch (const std::runtime_error& error) {
    throw UsageError(fmt::format("--ligand {}: {}", excerpt(text), error.what()));
  }
}

// For a MOL2 file with no charges, whose atoms are identified as a structure's are.
Definition definition_in(const Structure& file, const ParameterSet& parameters) {
  if (!file.definitions.empty()) return file.definitions[0];
  std::vector<Group> groups = make_groups(file, parameters);
  const std::optional<Moiety> moiety =
      groups.size() == 1 ? Identifier(file, {}).identify(groups[0], {}, true) : std::nullopt;
  if (!moiety) throw InputError(file.source, "a ligand's file with no charges must hold one molecule, in one residue");
  return {moiety->compound, title_of(file), moiety->states_charges, moiety->states_hydrogens};
}

// The residues that the first pose overlaps. Refuses a pose that is far away, or inside a chain's atoms.
std::set<int> overlapped_residues(const Structure& structure, const Structure& file, const ParameterSet& parameters) {
  constexpr double kOverlap = 1.6, kInside = 0.8, kApart = 6;  // Å
  CellList cells(kApart);
  for (int atom = 0; atom < std::ssize(file.atoms); ++atom)
    if (file.atoms[atom].element != kHydrogen) cells.insert(atom, file.positions[atom]);
  std::set<int> residues;
  bool is_near = false;
  for (std::size_t atom = 0; atom < structure.atoms.size(); ++atom) {
    if (structure.atoms[atom].element == kHydrogen) continue;
    const Residue& residue = structure.residues[structure.atoms[atom].residue];
    cells.around(structure.positions[atom], kApart, [&](int other) {
      const double distance = length(structure.positions[atom] - file.positions[other]);
      is_near = is_near || distance < kApart;
      if (distance > kOverlap) return;
      const Kind kind = identify(residue.name, parameters).kind;
      if (residue.hetero || (kind != Kind::protein && kind != Kind::nucleic)) {
        residues.insert(structure.atoms[atom].residue);
      } else if (distance < kInside) {
        throw InputError(
            file.source,
            fmt::format(
                "no residue of the structure is this molecule; and it cannot be added where it is, {:.1f} Å from {}",
                distance, describe(residue)));
      }
    });
  }
  if (!is_near)
    throw InputError(file.source,
                     "no residue of the structure is this molecule; and it cannot be added where it is, over 6 Å away");
  return residues;
}

bool lies_on(const Group& group, const Structure& file) {
  return std::ranges::all_of(group.heavy, [&](const Group::Member& atom) {
    return std::ranges::any_of(file.positions,
                               [&](const Vec3d& at) { return length(at - atom.position) < kSamePlace; });
  });
}

}  // namespace

std::vector<Definition> definitions_for(const Structure& structure, std::span<const Structure> files,
                                        const PreparationSettings& settings, const ParameterSet& parameters,
                                        std::vector<const Structure*>& docked, std::vector<Warning>& warnings) {
  std::vector<Definition> definitions(settings.ligand_smiles.size());
  std::ranges::transform(settings.ligand_smiles, definitions.rbegin(), definition_from_smiles);  // the later holds
  if (files.empty()) return definitions;
  const std::vector<Group> groups = make_groups(structure, parameters);
  for (const Structure& file : files) {
    Definition definition = definition_in(file, parameters);
    const auto is_it = [&](const Group& group) { return is_molecule(group, definition); };
    if (file.frame_count == 1 && (file.is_generated || std::ranges::any_of(groups, is_it))) {
      const auto is_there = [&](const Group& group) { return is_it(group) && lies_on(group, file); };
      if (!file.is_generated && std::ranges::none_of(groups, is_there))
        warnings.push_back(
            {fmt::format("{} only says what {} is, and its coordinates are not used; to use those, take that residue "
                         "out of the structure",
                         title_of(file), describe(std::ranges::find_if(groups, is_it)->residue))});
      definitions.push_back(std::move(definition));
    } else {
      docked.push_back(&file);
    }
  }
  return definitions;
}

void add_docked_ligand(Structure& structure, const Structure& file, const ParameterSet& parameters) {
  if (file.frame_count > 1 && structure.frame_count > 1)
    throw InputError(
        file.source,
        "its poses cannot be the frames, since the structure has several already; choose one of those with --frame");
  const std::set<int> replaced = overlapped_residues(structure, file, parameters);
  const Structure before = structure;
  std::vector<int> kept;
  structure.atoms.clear();
  structure.positions.clear();
  for (int atom = 0; atom < std::ssize(before.atoms); ++atom) {
    if (replaced.contains(before.atoms[atom].residue)) continue;
    kept.push_back(atom);
    structure.atoms.push_back(before.atoms[atom]);
    structure.positions.push_back(before.positions[atom]);
  }
  structure.bonds = bonds_among(before.bonds, kept);
  structure.links = bonds_among(before.links, kept);
  for (const int residue : replaced)
    if (identify(before.residues[residue].name, parameters).kind != Kind::water)
      structure.warn(
          {fmt::format("{} is removed, since {} takes its place", describe(before.residues[residue]), title_of(file))});

  Residue residue = file.residues[0];
  residue.hetero = residue.starts_chain = true;
  residue.chain = before.residues[0].chain.empty() ? "" : "L";
  long number = 0;
  for (const Residue& other : before.residues)
    if (other.chain == residue.chain) number = std::max(number, std::strtol(other.number.c_str(), nullptr, 10));
  residue.number = std::to_string(number + 1);
  for (int copy = 1; std::ranges::count(structure.residues, residue.name, &Residue::name) > 0; ++copy)
    residue.name = fmt::format("L{:02}", copy);
  const auto first = static_cast<int>(structure.atoms.size());
  for (Atom atom : file.atoms) {
    atom.residue = static_cast<int>(structure.residues.size());
    structure.atoms.push_back(std::move(atom));
  }
  structure.residues.push_back(residue);
  std::ranges::copy(file.positions, std::back_inserter(structure.positions));
  for (const auto& [i, j, order] : file.bonds) structure.bonds.push_back({first + i, first + j, order});
  if (!file.definitions.empty()) {
    structure.definitions.insert(structure.definitions.begin(), file.definitions[0]);
    structure.definitions[0].compound.name = residue.name;
  }
  structure.notes.push_back(
      fmt::format("{} is added as {}, where its file has it{}", title_of(file), describe(residue),
                  file.frame_count > 1 ? fmt::format("; its {} poses are the frames", file.frame_count) : ""));
  for (const Warning& warning : file.warnings) structure.warn({title_of(file) + ": " + warning.text});
  structure.frame_count = std::max(structure.frame_count, file.frame_count);
  if (structure.frame_count > 1) structure.frames = std::make_shared<PosesTrajectory>(before, kept, file);
  structure.wrapping_cell.reset();
}

}  // namespace molvolt
