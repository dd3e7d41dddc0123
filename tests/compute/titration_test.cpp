#include "compute/titration/titration.hpp"

#include <random>

#include "compute/analysis/series.hpp"
#include "compute/titration/continuum_terms.hpp"
#include "tests/support.hpp"

namespace molvolt {
namespace {

class Titrating : public OnEachDevice {};

// Twelve sites within a few Å of each other, so that their couplings reach several pH units. Some have two tautomers.
StateEnergies crowded_sites(unsigned seed) {
  std::mt19937 random(seed);
  const auto uniform = [&](double low, double high) {
    return low + (high - low) * static_cast<double>(random()) / 0x1p32;
  };
  StateEnergies energies;
  std::vector<std::pair<Vec3d, double>> charges;
  for (int site = 0; site < 12; ++site) {
    const Vec3d place{uniform(0, 12), uniform(0, 12), uniform(0, 12)};
    const bool is_acid = site % 3 != 0;
    const double pka = uniform(4, 9);
    for (int state = 0; state < (site % 4 == 0 ? 3 : 2); ++state) {
      energies.has_proton.push_back(state > 0);
      energies.own.push_back(state > 0 ? uniform(0, 0.5) - pka : 0);
      charges.emplace_back(place + Vec3d{static_cast<double>(state), 0, 0}, (state > 0 ? 1 : 0) - (is_acid ? 1 : 0));
    }
    energies.first_state.push_back(static_cast<int>(charges.size()));
  }
  for (const auto& [here, first] : charges)
    for (const auto& [there, second] : charges)
      energies.couplings.push_back(static_cast<float>(first * second * 40 / (10 + dot(here - there, here - there))));
  return energies;
}

std::vector<TitrationCurve> enumerated_curves(const StateEnergies& energies) {
  const int sites = energies.sites();
  std::vector weights(sites, std::vector(2, std::vector<double>(sites + 1)));  // by site, its proton and all protons
  std::vector<int> states(energies.first_state.begin(), energies.first_state.end() - 1);
  for (int carried = 0; carried < sites;) {
    double energy = 0;
    int protons = 0;
    for (int i = 0; i < sites; ++i) {
      energy += energies.own[states[i]];
      protons += energies.has_proton[states[i]] ? 1 : 0;
      for (int j = 0; j < i; ++j) energy += energies.coupling(states[i], states[j]);
    }
    for (int i = 0; i < sites; ++i)
      weights[i][energies.has_proton[states[i]] ? 1 : 0][protons] += std::pow(10, -energy);
    for (carried = 0; carried < sites && ++states[carried] == energies.first_state[carried + 1]; ++carried)
      states[carried] = energies.first_state[carried];
  }
  std::vector<TitrationCurve> curves(sites);
  for (int i = 0; i < sites; ++i) {
    for (int point = 0; point < TitrationCurve::kPoints; ++point) {
      std::array<double, 2> sums{};
      for (const int has : {0, 1})
        for (int protons = 0; protons <= sites; ++protons)
          sums[has] += weights[i][has][protons] * std::pow(10, -protons * TitrationCurve::ph_of(point));
      curves[i].odds[point] = std::log10(sums[1] / sums[0]);
    }
  }
  return curves;
}

TEST_P(Titrating, MonteCarloAgreesWithEnumeration) {
  double worst = 0;
  for (const unsigned seed : {1, 2, 3}) {
    const StateEnergies energies = crowded_sites(seed);
    const std::vector<TitrationCurve> exact = enumerated_curves(energies),
                                      sampled = sample_curves(device(), energies, seed);
    for (std::size_t site = 0; site < exact.size(); ++site) {
      worst = std::max(worst, std::abs(sampled[site].pka() - exact[site].pka()));
      EXPECT_NEAR(sampled[site].protonation(6.4), exact[site].protonation(6.4), 0.015);
    }
  }
  EXPECT_LT(worst, 0.02);
  RecordProperty("worst_pka_error", std::to_string(worst));
}

TEST_P(Titrating, ASeedGivesTheSameCurves) {
  const StateEnergies energies = crowded_sites(4);
  EXPECT_EQ(sample_curves(device(), energies, 7)[0].odds, sample_curves(device(), energies, 7)[0].odds);
  EXPECT_NE(sample_curves(device(), energies, 7)[0].odds, sample_curves(device(), energies, 8)[0].odds);
}

// The terms must add up to what whole solves of single states give, which share none of their bookkeeping.
TEST_P(Titrating, TermsGiveTheEnergyOfAWholeSolve) {
  const Molecule molecule = open_for_titration({.preparation = {.replace_charges = true}});
  const std::vector<IonisableGroup>& groups = molecule->report.value().ionisable;
  const Vec3d origin = centre_of(*molecule);
  const TitratedMolecule titrated = with_site_states(*molecule, molecule->positions, origin, nullptr, groups);
  SharedGrid grid{.task = {.grid = {{1, 1, 1}, {}, {1, 1, 1}},
                           .potential = {.model = Model::pb, .pb = {.inner_dielectric = 10}},
                           .method = {.accuracy = 1e-5}},
                  .origin = origin,
                  .covers = with_room(titrated.solute.box())};
  const ContinuumTerms terms = continuum_terms(device(), titrated, grid, ignore_progress);

  SoluteSolver solver(device());
  const auto whole_energy = [&](const Solute& solute) {
    const std::vector<double> coulomb = solver.coulomb_energies(solute, grid.task);
    return energy_of(solute, solver.alone(solute, grid, ignore_progress)) +
           std::accumulate(coulomb.begin(), coulomb.end(), 0.0);
  };
  const StateEnergies& energies = terms.energies;
  // With each site in its state of this number, or else its last. Less each site's model compound in the same state.
  const auto both_ways = [&](int number) {
    Solute solute = titrated.solute;
    double from_terms = 0, of_compounds = 0;
    std::vector<int> chosen;
    for (int site = 0; site < energies.sites(); ++site) {
      const TitratedSite& own = titrated.sites[site];
      const int state = std::min((number + site) % 3, energies.states_of(site) - 1),
                at = energies.first_state[site] + state;
      for (const auto& [atom, change] : own.states[state].changes) solute.atoms[atom].charge += change;
      from_terms += terms.desolvation[at] + terms.background[at];
      for (const int other : chosen) from_terms += energies.coupling(at, other);
      chosen.push_back(at);
      Solute compound;
      for (const int atom : own.shape) {
        compound.atoms.push_back(solute.atoms[atom]);
        if (std::ranges::count(own.charged, atom) == 0) compound.atoms.back().charge = 0;
        compound.radii.push_back(solute.radii[atom]);
        compound.sources.push_back(solute.sources[atom]);
      }
      of_compounds += whole_energy(compound);
    }
    return std::pair(from_terms, (whole_energy(solute) - of_compounds) / (2.302585 * 0.592485));
  };
  const auto [first_terms, first_whole] = both_ways(0);
  const auto [second_terms, second_whole] = both_ways(1);
  EXPECT_GT(energies.sites(), 9);
  EXPECT_NEAR(first_terms - second_terms, first_whole - second_whole,
              0.1);  // the grid's solution is not quite symmetric
}

ON_EACH_DEVICE(Titrating);

TEST(TitrationCurves, FollowHendersonAndHasselbalchBeyondTheirGrid) {
  for (const double pka : {-3.2, 4.37, 17.5}) {
    TitrationCurve curve;
    for (int point = 0; point < TitrationCurve::kPoints; ++point)
      curve.odds[point] = pka - TitrationCurve::ph_of(point);
    EXPECT_NEAR(curve.pka(), pka, 1e-9);
    EXPECT_NEAR(curve.protonation(pka + 1), 1.0 / 11, 1e-9);
  }
}

TEST(TitrationCurves, ASharedProtonGoesToOneSite) {
  Titration titration{.sites = {{.group = {.key = "1", .is_acid = true}}, {.group = {.key = "2", .is_acid = true}}},
                      .coupled = {{0, 1, 3}}};
  titration.sites[0].curve.odds.fill(0.05);
  titration.sites[1].curve.odds.fill(0.1);
  EXPECT_EQ(titration.at(5)[0].charge, -1);
  EXPECT_EQ(titration.at(5)[1].charge, 0);
}

// In a series whose values each keep 0.8 of the last, nine frames are worth one.
TEST(Series, AnErrorCountsOnlyIndependentFrames) {
  std::seed_seq seed{1};
  std::mt19937 random(seed);
  std::normal_distribution<double> noise(0, 0.6);
  std::vector<double> values(40'000);
  for (std::size_t n = 1; n < values.size(); ++n) values[n] = 0.8 * values[n - 1] + noise(random);
  EXPECT_NEAR(standard_error(values), std::sqrt(9.0 / 40'000), 0.002);
}

}  // namespace
}  // namespace molvolt
