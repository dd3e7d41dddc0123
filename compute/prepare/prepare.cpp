#include "compute/prepare/prepare.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compute/core/elements.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "compute/prepare/assembly.hpp"
#include "compute/prepare/chains.hpp"
#include "compute/prepare/contacts.hpp"
#include "compute/prepare/heavy_atoms.hpp"
#include "compute/prepare/hydrogens.hpp"
#include "compute/prepare/internal_coordinates.hpp"
#include "compute/prepare/residue_filter.hpp"
#include "compute/prepare/states.hpp"
#include "compute/prepare/terms.hpp"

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

Structure prepare_as_given(const Structure& input, const PreparationSettings& settings,
                           std::span<const Structure> ligand_files, const ParameterSet& parameters) {
  Findings findings;
  std::vector<Group> groups = make_groups(input, parameters);
  drop_minor_locations(groups, findings);
  find_chains(groups, findings);
  choose_states(groups, settings.protonations, input.source, findings);
  drop_unwanted(groups, settings.keep, findings);
  Draft draft = make_draft(groups, place_ligands(ligand_files, groups, findings), parameters, findings);
  groups = {};
  if (draft.structure.charged() == 0) {
    throw InputError(input.source,
                     fmt::format("the file has no charges, and nothing in it has a template ({}). A ligand "
                                 "needs a MOL2 or PQR file with charges; water is kept by --keep all",
                                 describe(findings.report.left_out.front())));
  }
  build_heavy_atoms(draft);
  add_hydrogens(draft);
  assign_radii(draft);
  warn_of_contacts(draft, findings);

  Structure& result = draft.structure;
  copy_orders(bonds_among(input.bonds, draft.sources), result.bonds);
  result.topology = make_topology(draft);
  result.source = input.source;
  result.has_charges = true;
  result.frame_count = input.frame_count;
  result.is_trajectory = input.is_trajectory;
  if (input.frames) result.frames = std::make_shared<PreparedTrajectory>(input.frames, draft);
  result.notes = input.notes;
  constexpr std::size_t kMostWarnings = 12;
  for (std::size_t n = 0; n < std::min(findings.warnings.size(), kMostWarnings); ++n)
    result.notes.push_back(describe(findings.warnings[n]));
  if (findings.warnings.size() > kMostWarnings)
    result.notes.push_back(fmt::format("and {} more such warnings", findings.warnings.size() - kMostWarnings));
  result.report = std::move(findings.report);
  return std::move(result);
}

}  // namespace

Structure prepare(const Structure& structure, const PreparationSettings& settings, std::span<const Structure> ligands,
                  const ParameterSet& parameters) {
  if (!ligands.empty() && settings.keep == Keep::polymer)
    throw UsageError("a ligand cannot have charges while only the polymer is kept");
  Structure result =
      settings.assembly ? prepare_as_given(build_assembly(structure, *settings.assembly), settings, ligands, parameters)
                        : prepare_as_given(structure, settings, ligands, parameters);
  result.assemblies = structure.assemblies;
  return result;
}

std::string summary_of(const Structure& prepared, const PreparationReport& report) {
  return fmt::format("{} with a net charge of {}; added {} and {}; {}", counted(prepared.charged(), "atom"),
                     describe_charge(net_charge(prepared)), counted(report.heavy_atoms_added, "heavy atom"),
                     counted(report.hydrogens_added, "hydrogen"), counted(report.disulfides, "disulfide"));
}

}  // namespace molvolt
