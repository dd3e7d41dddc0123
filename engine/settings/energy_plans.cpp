#include "engine/settings/energy_plans.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "compute/core/limits.hpp"
#include "compute/topology/selection.hpp"

namespace molvolt {
namespace {

std::string some_residues(const Structure& structure, const std::set<int>& residues) {
  constexpr std::size_t kMostNamed = 12;
  std::vector<std::string> names;
  for (const int residue : residues)
    if (names.size() < kMostNamed) names.push_back(describe(structure.residues[residue]));
  return fmt::format("{}{}", fmt::join(names, ", "),
                     names.size() < residues.size() ? fmt::format(" and {} more", residues.size() - names.size()) : "");
}

std::vector<Variant> listed_variants(const Structure& molecule, const Settings& settings,
                                     const std::filesystem::path& file, std::vector<std::string>& notes) {
  std::vector<Variant> variants = parse_variants(molecule, settings.scan.variants);
  if (!file.empty()) std::ranges::move(read_variants(molecule, file, notes), std::back_inserter(variants));
  return variants;
}

std::vector<Variant> variants_of_sites(const Structure& molecule, const ScanSettings& scan, const Selected& selected,
                                       std::vector<std::string>& notes) {
  const bool at_interface = scan.sites.empty() && selected.part;
  const Mask sites =
      at_interface ? interface_between(molecule, selected.part, selected.partner) : select_some(molecule, scan.sites);
  std::vector<int> skipped;
  std::vector<Variant> variants = variants_at(molecule, sites, scan.targets, skipped);
  if (!skipped.empty())
    notes.push_back("glycine, proline and bonded side chains are passed over, unless they are named as variants: " +
                    some_residues(molecule, {skipped.begin(), skipped.end()}));
  if (variants.empty())
    throw UsageError(fmt::format("no residue {} can become {}", at_interface ? "of the interface" : "of these",
                                 excerpt(scan.targets)));
  return variants;
}

}  // namespace

SharedGrid plan_energy_grid(Settings settings, const Document& document, const Selected& selected) {
  const bool focuses = !settings.selections.boxed.empty() || settings.field.grid.shape;
  const Structure& structure = *document.molecule();
  if (!focuses)
    settings.field.grid.padding =
        std::max(GridSettings{}.padding, std::ranges::max(structure.atoms, {}, &Atom::radius).radius);
  return {.task = plan_field(settings, document, {.boxed = selected.boxed}, any_grid()),
          .origin = centre_of(structure),
          .focuses = focuses};
}

std::shared_ptr<const ScanJob> plan_scan(const Settings& settings, const Document& document, const Selected& selected,
                                         const std::filesystem::path& variants_file, int threads,
                                         std::vector<std::string>& notes) {
  const Structure& molecule = *document.molecule();
  std::vector<Variant> variants = settings.scan.variants.empty() && variants_file.empty()
                                      ? variants_of_sites(molecule, settings.scan, selected, notes)
                                      : listed_variants(molecule, settings, variants_file, notes);
  if (variants.empty()) throw UsageError("no variant is named");
  if (variants.size() > kMostVariants) throw UsageError(fmt::format("a scan has at most {} variants", kMostVariants));
  if (!molecule.report && !molecule.topology)
    notes.emplace_back(
        "the new residues get ff14SB's charges and radii; if the file's are another force field's, add --prepare");
  SharedGrid grid = plan_energy_grid(settings, document, selected);
  grid.task = for_energies(grid.task);
  return std::make_shared<const ScanJob>(ScanJob{
      document.molecule(), std::move(variants), grid, selected.charged, selected.part, selected.partner, selected.over,
      settings.measure.surface, settings.measure.patch_level, threads, document.input().preparation.ph});
}

std::vector<std::string> remarks_on_sides(const Structure& structure, const Settings& settings,
                                          const Selected& selected) {
  std::vector<std::string> remarks;
  if (!selected.part) return remarks;
  const std::vector<bool>&part = *selected.part, &partner = *selected.partner;
  const auto cut = std::ranges::find_if(structure.bonds, [&](const ChemicalBond& bond) {
    return (part[bond.first] && partner[bond.second]) || (part[bond.second] && partner[bond.first]);
  });
  if (cut != structure.bonds.end())
    remarks.push_back(fmt::format("the two sides are bonded, from {} to {}, so the energy is not that of any binding",
                                  describe_atom(structure, cut->first), describe_atom(structure, cut->second)));
  const std::vector<bool> asked = select_atoms(structure, settings.selections.part);
  std::set<int> uncharged;
  for (Index i = structure.charged(); i < std::ssize(asked); ++i)
    if (asked[i]) uncharged.insert(structure.atoms[i].residue);
  if (!uncharged.empty())
    remarks.push_back("the part goes without atoms that have no charges, of " + some_residues(structure, uncharged));
  return remarks;
}

}  // namespace molvolt
