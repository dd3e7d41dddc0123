#include "compute/titration/titration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compute/core/limits.hpp"
#include "compute/core/point_charges.hpp"
#include "compute/field/atom_errors.hpp"
#include "compute/titration/continuum_terms.hpp"
#include "compute/topology/residue_kinds.hpp"

namespace molvolt {
namespace {

Mask without_solvent(const Structure& structure, const Mask& present) {
  const std::vector<ResidueKind> kinds = residue_kinds(structure);
  std::vector<bool> flags(structure.atoms.size());
  for (Index i = 0; i < structure.charged(); ++i) {
    const Atom& atom = structure.atoms[i];
    const bool is_salt = kinds[atom.residue] == ResidueKind::ion && std::abs(atom.charge) < 1.5;
    flags[i] = holds(present, i) && !atom.is_solvent && kinds[atom.residue] != ResidueKind::water && !is_salt;
  }
  return mask_of(std::move(flags));
}

SharedGrid grid_of(const Vec3d& origin, const Structure& structure, const TitrationSettings& settings,
                   const PkaWeights& fit) {
  constexpr double kAccuracy = 5e-4;
  PotentialSettings potential{.model = Model::pb, .salt_molar = settings.salt_molar};
  potential.pb.inner_dielectric = fit.inner_dielectric;
  potential.pb.membrane = settings.membrane;
  potential.pb.membrane.thickness = settings.membrane.thickness.value_or(structure.membrane_thickness);
  return {.task = {.grid = {{1, 1, 1}, {}, {fit.spacing, fit.spacing, fit.spacing}},
                   .potential = potential,
                   .method = {.accuracy = kAccuracy},
                   .pb_launch = settings.launch},
          .origin = origin};
}

// The pKa that a site would have if no other titrated, from its states' energies at pH 0.
double intrinsic_pka(const StateEnergies& energies, int site) {
  double with = 0, without = 0;
  const double least = *std::min_element(&energies.own[energies.first_state[site]],
                                         energies.own.data() + energies.first_state[site + 1]);
  for (int state = energies.first_state[site]; state < energies.first_state[site + 1]; ++state)
    (energies.has_proton[state] ? with : without) += std::pow(10, std::max(least - energies.own[state], -300.0));
  return std::log10(with / without);
}

// Gives the site's states their own energies, term by term, and notes what each term does to its pKa.
SiteTitration weigh_site(ContinuumTerms& continuum, int number, const TitratedSite& site, PkaTerms terms,
                         const PkaWeights& fit) {
  StateEnergies& energies = continuum.energies;
  const int first = energies.first_state[number];
  SiteTitration weighed{.group = site.group};
  double pka = site.group.model_pka;
  for (const auto& [name, value] : terms) {
    (name.starts_with("burial") ? weighed.causes.desolvation : weighed.causes.hydrogen_bonds) += fit.of(name) * value;
    pka += fit.of(name) * value;
  }
  for (int n = 0; n < energies.states_of(number); ++n)
    energies.own[first + n] = -std::log10(site.states[n].share) - (site.states[n].has_proton ? pka : 0);

  const auto add = [&](const std::string& name, const std::vector<double>& of_states, double& cause) {
    for (int n = 0; n < energies.states_of(number); ++n) energies.own[first + n] += fit.of(name) * of_states[first + n];
    const double shift = intrinsic_pka(energies, number) - pka;
    if (fit.of(name) != 0) terms[name] = shift / fit.of(name);
    cause += shift;
    pka += shift;
  };
  add(site.group.is_acid ? "desolvation of acids" : "desolvation of bases", continuum.desolvation,
      weighed.causes.desolvation);
  add("background", continuum.background, weighed.causes.background);
  weighed.pka = pka;
  weighed.terms = std::move(terms);
  return weighed;
}

std::vector<CoupledSites> coupled_sites(const StateEnergies& energies, std::span<const SiteTitration> sites) {
  constexpr double kStrong = 0.7, kOverlap = 1.5;  // pH units
  std::vector<CoupledSites> pairs;
  for (int second = 0; second < energies.sites(); ++second)
    for (int first = 0; first < second; ++first)
      if (const double coupling = energies.between_protons(first, second);
          coupling > kStrong && std::abs(sites[first].pka - sites[second].pka) < coupling + kOverlap)
        pairs.push_back({first, second, coupling});
  std::ranges::stable_sort(pairs, std::greater{}, &CoupledSites::coupling);
  return pairs;
}

}  // namespace

double Titration::net_charge(double ph) const {
  double sum = bare_charge;
  for (const SiteTitration& site : sites) sum += site.curve.protonation(ph);
  return sum;
}

// Two coupled sites may share one proton about evenly. It then goes to the likelier, and not to both or to neither.
std::vector<GroupAtPh> Titration::at(double ph) const {
  std::vector<double> shares(sites.size());
  std::ranges::transform(sites, shares.begin(), [&](const SiteTitration& site) { return site.curve.protonation(ph); });
  std::vector<bool> has_proton(sites.size()), is_settled(sites.size());
  for (std::size_t n = 0; n < sites.size(); ++n) has_proton[n] = shares[n] > 0.5;
  for (const auto& [first, second, coupling] : coupled) {
    if (is_settled[first] || is_settled[second] || std::round(shares[first] + shares[second]) != 1) continue;
    has_proton[first] = shares[first] > shares[second];
    has_proton[second] = !has_proton[first];
    is_settled[first] = is_settled[second] = true;
  }
  std::vector<GroupAtPh> groups;
  groups.reserve(sites.size());
  for (std::size_t n = 0; n < sites.size(); ++n) {
    const IonisableGroup& group = sites[n].group;
    groups.push_back(
        {group.key, group.charge_with(has_proton[n]), group.charge_with(false) + std::round(shares[n] * 1e4) / 1e4});
  }
  return groups;
}

Titration titrate(Device& device, const Structure& structure, Index frame, const Mask& present,
                  const TitrationSettings& settings, const Progress& progress) {
  constexpr double kShareOfSolves = 0.9;
  const PkaWeights fit = read_pka_weights(settings.weights);
  const Mask solute = without_solvent(structure, present);
  std::vector<IonisableGroup> groups;
  std::ranges::copy_if(
      structure.report.value().ionisable, std::back_inserter(groups), [&](const IonisableGroup& group) {
        return holds(solute, group.atoms[0]) &&
               (group.held == Held::no || (group.held == Held::by_file && !settings.holds_named_states));
      });
  if (std::ssize(groups) > kMostTitratedSites)
    throw InputError(structure.source, fmt::format("it has {} ionisable groups, and at most {} can be titrated",
                                                   groups.size(), kMostTitratedSites));

  Titration result;
  for (Index i = 0; i < structure.charged(); ++i)
    result.bare_charge += holds(solute, i) ? structure.atoms[i].charge : 0;
  for (const IonisableGroup& group : groups) result.bare_charge -= group.has_proton() ? 1 : 0;
  if (groups.empty()) return result;

  const std::vector<Vec3d> positions = positions_in(structure, frame);
  const Vec3d origin = centre_of(structure, positions);
  const TitratedMolecule molecule = with_site_states(structure, positions, origin, solute, groups);
  ContinuumTerms continuum = naming_atoms(structure, [&] {
    return continuum_terms(device, molecule, grid_of(origin, structure, settings, fit),
                           part_of(progress, 0, kShareOfSolves));
  });
  const std::vector<PkaTerms> terms = empirical_terms(structure, positions, solute, groups);
  result.sites.reserve(groups.size());
  for (int n = 0; n < std::ssize(groups); ++n)
    result.sites.push_back(weigh_site(continuum, n, molecule.sites[n], terms[n], fit));
  const double weight = fit.of("interactions");
  for (float& coupling : continuum.energies.couplings) coupling *= static_cast<float>(weight);

  const std::vector<TitrationCurve> curves =
      sample_curves(device, continuum.energies, settings.seed, part_of(progress, kShareOfSolves, 1));
  for (std::size_t n = 0; n < curves.size(); ++n) {
    SiteTitration& site = result.sites[n];
    site.curve = curves[n];
    site.causes.other_sites = site.curve.pka() - site.pka;
    site.pka = site.curve.pka();
    if (weight != 0) site.terms["interactions"] = site.causes.other_sites / weight;
  }
  result.coupled = coupled_sites(continuum.energies, result.sites);
  result.report = continuum.report;
  return result;
}

std::optional<double> isoelectric_point(const std::function<double(double)>& net_charge) {
  double low = kPhBounds.least, high = kPhBounds.most;
  if (net_charge(low) <= 0 || net_charge(high) >= 0) return std::nullopt;
  while (high - low > 1e-4) (net_charge((low + high) / 2) > 0 ? low : high) = (low + high) / 2;
  return (low + high) / 2;
}

}  // namespace molvolt
