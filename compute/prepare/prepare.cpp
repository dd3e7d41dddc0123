#include "compute/prepare/prepare.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "compute/core/elements.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"
#include "compute/core/text.hpp"
#include "compute/prepare/assembly.hpp"
#include "compute/prepare/backbone_bonds.hpp"
#include "compute/prepare/chains.hpp"
#include "compute/prepare/compounds.hpp"
#include "compute/prepare/contacts.hpp"
#include "compute/prepare/heavy_atoms.hpp"
#include "compute/prepare/hydrogens.hpp"
#include "compute/prepare/internal_coordinates.hpp"
#include "compute/prepare/ionisable_groups.hpp"
#include "compute/prepare/metal_centres.hpp"
#include "compute/prepare/mutation.hpp"
#include "compute/prepare/poses.hpp"
#include "compute/prepare/residue_filter.hpp"
#include "compute/prepare/states.hpp"
#include "compute/prepare/terms.hpp"
#include "compute/topology/solvent.hpp"

namespace molvolt {
namespace {

// A PreparedTrajectory turns each of the input's frames into one of the prepared structure. The atoms that were added
// follow those that they are bonded to.
class PreparedTrajectory final : public Trajectory {
 public:
  PreparedTrajectory(std::shared_ptr<Trajectory> frames, const Draft& draft)
      : frames_(std::move(frames)),
        sources_(draft.sources),
        first_(draft.structure.positions),
        internal_(draft.graph, first_, given()) {}

  std::vector<Vec3d> read(Index frame) override {
    const std::vector<Vec3d> input = frames_->read(frame);
    std::vector<Vec3d> positions = first_;
    for (std::size_t i = 0; i < positions.size(); ++i)
      if (sources_[i] >= 0) positions[i] = input[sources_[i]];
    internal_.place(positions);
    return positions;
  }
  std::optional<Cell> cell(Index frame) override { return frames_->cell(frame); }

 private:
  std::vector<bool> given() const {
    std::vector<bool> flags;
    flags.reserve(sources_.size());
    for (const int source : sources_) flags.push_back(source >= 0);
    return flags;
  }

  std::shared_ptr<Trajectory> frames_;
  std::vector<int> sources_;
  std::vector<Vec3d> first_;
  InternalCoordinates internal_;
};

void assign_radii(Draft& draft) {
  for (int i = 0; i < draft.structure.charged(); ++i) {
    Atom& atom = draft.structure.atoms[i];
    const bool on_nitrogen = !draft.graph[i].empty() && draft.element(draft.graph[i][0]) == kNitrogen;
    if (atom.radius == 0) atom.radius = draft.parameters->born(atom.element, on_nitrogen).radius;
  }
}

// An atom that is added takes the occupancy and the B-factor of the nearest that is given, along the bonds.
void copy_factors(const Structure& input, Draft& draft) {
  std::vector<int> sources = draft.sources, waiting;
  for (int i = 0; i < std::ssize(sources); ++i)
    if (sources[i] >= 0) waiting.push_back(i);
  for (std::size_t n = 0; n < waiting.size(); ++n) {
    const int atom = waiting[n];
    draft.structure.atoms[atom].occupancy = input.atoms[sources[atom]].occupancy;
    draft.structure.atoms[atom].b_factor = input.atoms[sources[atom]].b_factor;
    for (const int other : draft.graph[atom]) {
      if (sources[other] >= 0) continue;
      sources[other] = sources[atom];
      waiting.push_back(other);
    }
  }
}

void add_warnings(std::span<const Finding> warnings, Structure& structure) {
  constexpr std::size_t kMostWarnings = 12;
  for (const Finding& finding : warnings.first(std::min(warnings.size(), kMostWarnings))) {
    Warning warning{describe(finding)};
    for (const std::string& place : finding.places)
      if (!finding.remedy.empty()) warning.protonations.push_back({place, finding.remedy});
    structure.warn(std::move(warning));
  }
  if (warnings.size() > kMostWarnings)
    structure.warn({fmt::format("and {} more such warnings", warnings.size() - kMostWarnings)});
}

bool charges_compounds(const Structure& input, const PreparationSettings& settings) {
  return settings.ligand_charges != LigandCharges::none && !input.keeps_first_rules;
}

void refuse_what_needs_compounds(const PreparationSettings& settings) {
  const char* flag = !settings.ligand_smiles.empty()                               ? "--ligand NAME=SMILES"
                     : settings.keeps_five_prime_phosphates                        ? "--five-prime-phosphates"
                     : std::ranges::any_of(settings.protonations, is_for_compound) ? "--protonation of a ligand"
                                                                                   : nullptr;
  if (flag != nullptr) throw UsageError(fmt::format("{} does nothing while ligands get no charges", flag));
}

// The input is the original with its assembly and any docked ligands.
Structure prepare_as_given(const Structure& input, const PreparationSettings& settings,
                           std::span<const Structure> ligand_files, std::span<const Definition> definitions,
                           const Structure& original, const ParameterSet& parameters, bool will_be_solvated) {
  Findings findings;
  findings.keeps_first_rules = input.keeps_first_rules;
  std::vector<Group> groups = make_groups(input, parameters);
  drop_minor_locations(groups, findings);
  if (!settings.mutations.empty())
    apply_mutations(original, parse_mutations(original, settings.mutations, parameters), groups, findings);
  if (!input.keeps_first_rules) {
    remove_parked_atoms(groups, findings);
    follow_backbone_bonds(groups, findings);
  }
  find_chains(groups, findings);
  choose_states(groups, settings, input.source, findings);
  drop_unwanted(groups, settings.keep, findings);
  if (!input.keeps_first_rules && settings.keep != Keep::all) drop_salt_of_box(input, groups, findings);
  if (!input.keeps_first_rules) remove_extra_points(groups, findings);
  std::vector<Ligand> ligands = place_ligands(ligand_files, groups, findings);
  const OwnTerms own = charges_compounds(input, settings)
                           ? charge_compounds(groups, ligands, input, definitions, settings, findings)
                           : OwnTerms{};
  Draft draft = make_draft(groups, ligands, parameters, own, findings);
  if (settings.ph) findings.report.ionisable = list_ionisable_groups(groups, draft);
  std::erase_if(groups, [](const Group& group) { return !group.own; });  // the draft points to those templates
  groups.shrink_to_fit();
  if (draft.structure.charged() == 0) {
    throw InputError(input.source, fmt::format("the file has no charges, and nothing in it gets any ({}). Water is "
                                               "kept by --keep all",
                                               describe(findings.report.left_out.front())));
  }
  build_heavy_atoms(draft);
  add_hydrogens(draft);
  assign_radii(draft);
  copy_factors(input, draft);
  warn_of_contacts(draft, findings);

  Structure& result = draft.structure;
  copy_orders(bonds_among(input.bonds, draft.sources), result.bonds);
  const Index most_with_terms = will_be_solvated || input.wrapping_cell ? kMaxDynamicsAtoms : kMaxAllPairsAtoms;
  restrain_metals(draft, result.topology.emplace(make_topology(draft, most_with_terms)));
  result.has_charges = true;
  inherit_origin(result, input);
  result.encloses_uncharged = result.uncharged == 0 || !charges_compounds(input, settings);
  result.needs_later_rules = input.needs_later_rules || findings.needs_later_rules || !result.encloses_uncharged;
  if (input.frames) result.frames = std::make_shared<PreparedTrajectory>(input.frames, draft);
  result.wrapping_cell = input.wrapping_cell;
  if (input.wrapping_cell && !input.keeps_first_rules && is_full_of_water(result, *input.wrapping_cell)) {
    result.cell = input.wrapping_cell;
    result.topology->periodic = result.needs_later_rules = true;
  }
  findings.report.restrained_metals = static_cast<int>(draft.restrained_metals.size());
  for (std::vector<Finding>* list : {&findings.warnings, &findings.report.changed})
    std::erase_if(*list, [](const Finding& finding) { return finding.places.empty(); });
  add_warnings(findings.warnings, result);
  result.report = std::move(findings.report);
  if (!findings.flipped.empty())
    result.notes.push_back(fmt::format("flipped, for better hydrogen bonds: {}", fmt::join(findings.flipped, ", ")));
  if (settings.ph && settings.mean_charges && settings.at_ph) take_mean_charges(result, *settings.at_ph);
  return std::move(result);
}

}  // namespace

Structure prepare(const Structure& structure, const PreparationSettings& settings, std::span<const Structure> ligands,
                  const ParameterSet& parameters, bool will_be_solvated) {
  if ((!ligands.empty() || !settings.ligand_smiles.empty()) && settings.keep == Keep::polymer)
    throw UsageError("a ligand cannot have charges while only the polymer is kept");
  if (!charges_compounds(structure, settings)) refuse_what_needs_compounds(settings);
  std::vector<Structure> with_charges, without;
  for (const Structure& file : ligands) {
    const bool has_charges = file.has_charges && std::ranges::any_of(file.atoms, &Atom::charge);
    const bool is_used_as_is = has_charges || !charges_compounds(structure, settings);
    if (is_used_as_is) with_charges.push_back(file);
    // An SD file's poses are added like those of one with no charges, and then get the file's.
    if (!is_used_as_is || (has_charges && file.frame_count > 1 && !file.definitions.empty())) without.push_back(file);
  }
  std::optional<Structure> changed;
  if (settings.assembly) changed = build_assembly(structure, *settings.assembly);
  std::vector<const Structure*> docked;
  std::vector<Warning> warnings;
  const std::vector<Definition> definitions =
      definitions_for(changed ? *changed : structure, without, settings, parameters, docked, warnings);
  for (const Structure* file : docked)
    add_docked_ligand(changed ? *changed : changed.emplace(structure), *file, parameters);
  Structure result = prepare_as_given(changed ? *changed : structure, settings, with_charges, definitions, structure,
                                      parameters, will_be_solvated);
  result.assemblies = structure.assemblies;
  for (const Warning& warning : warnings) result.warn(warning);
  return result;
}

std::string summary_of(const Structure& prepared, const PreparationReport& report) {
  return fmt::format("{} with a net charge of {}; added {} and {}; {}", counted(prepared.charged(), "atom"),
                     describe_charge(net_charge(prepared)), counted(report.heavy_atoms_added, "heavy atom"),
                     counted(report.hydrogens_added, "hydrogen"), counted(report.disulfides, "disulfide"));
}

}  // namespace molvolt
