// The method is Bashford and Karplus's (Biochemistry 29:10219, 1990). The equation is linear, so one solve for the
// change in charge that leads to a state gives that state's energy with every other charge.
#include "compute/titration/continuum_terms.hpp"

#include <algorithm>
#include <numbers>

#include "compute/core/errors.hpp"

namespace molvolt {
namespace {

double energy_in(std::span<const AtomCharge> charges, std::span<const double> potentials) {
  double sum = 0;
  for (const auto& [atom, charge] : charges) sum += charge * potentials[atom];
  return sum;
}

// A TermSolver finds the terms in kcal/mol, and at first measured from the states that the molecule was prepared in.
class TermSolver {
 public:
  TermSolver(Device& device, const TitratedMolecule& molecule, const SharedGrid& grid)
      : solute_(molecule.solute), grid_(grid), solver_(device) {
    grid_.covers = with_room(solute_.box());
    StateEnergies& energies = terms_.energies;
    for (const TitratedSite& site : molecule.sites) {
      for (const SiteState& state : site.states) {
        if (!state.changes.empty()) solved_.push_back(static_cast<int>(states_.size()));
        states_.push_back({&site, &state});
        energies.has_proton.push_back(state.has_proton);
      }
      energies.first_state.push_back(static_cast<int>(states_.size()));
    }
    energies.couplings.resize(states_.size() * states_.size());
    terms_.desolvation = terms_.background = energies.own = std::vector<double>(states_.size());
  }

  ContinuumTerms solve(const Progress& progress) && {
    constexpr double kShareOfMolecule = 0.85;
    solve_molecule(part_of(progress, 0, kShareOfMolecule));
    for (int site = 0; site < terms_.energies.sites(); ++site) {
      if (!progress(std::lerp(kShareOfMolecule, 1, static_cast<double>(site) / terms_.energies.sites())))
        throw Cancelled();
      solve_model_compound(site);
    }
    symmetrise();
    for (int site = 0; site < terms_.energies.sites(); ++site) measure_from_neutral(site);
    const double unit = std::numbers::ln10 * kBoltzmann * grid_.task.potential.temperature;
    for (std::vector<double>* term : {&terms_.desolvation, &terms_.background})
      for (double& energy : *term) energy /= unit;
    for (float& coupling : terms_.energies.couplings) coupling /= static_cast<float>(unit);
    terms_.report = solver_.report;
    return std::move(terms_);
  }

 private:
  struct State {
    const TitratedSite* site;
    const SiteState* state;
  };

  float& coupling(int first, int second) { return terms_.energies.couplings[first * states_.size() + second]; }

  // Of the model compound's charges, as they change from the prepared state to this one.
  double own_reaction_energy(const State& of, std::span<const double> reaction) const {
    double sum = energy_in(of.state->changes, reaction) / 2;
    for (const int atom : of.site->charged) sum += solute_.atoms[atom].charge * reaction[atom];
    return sum;
  }

  void solve_molecule(const Progress& progress) {
    constexpr std::size_t kAtOnce = 64;  // so that the responses take little memory
    const auto count = static_cast<double>(solved_.size());
    for (std::size_t first = 0; first < solved_.size(); first += kAtOnce) {
      const std::span some = std::span(solved_).subspan(first, std::min(kAtOnce, solved_.size() - first));
      PbQuery query;
      query.charge_sets.reserve(some.size());
      for (const int state : some) query.charge_sets.push_back(states_[state].state->changes);
      std::vector<PbResponse> responses = solver_.respond(
          solute_, grid_, std::move(query),
          part_of(progress, static_cast<double>(first) / count, static_cast<double>(first + some.size()) / count));
      for (std::size_t n = 0; n < some.size(); ++n) take_response(some[n], responses[n].at_atoms);
    }
  }

  void take_response(int number, std::vector<double>& potentials) {
    const auto [site, state] = states_[number];
    terms_.desolvation[number] = own_reaction_energy(states_[number], potentials);
    const double prefactor = kCoulomb / grid_.task.potential.pb.inner_dielectric;
    for (const auto& [source, charge] : state->changes) {
      const Vec3f from = solute_.atoms[source].position();
      for (int atom = 0; atom < solute_.size(); ++atom)
        potentials[atom] += prefactor * charge / std::max(length(solute_.atoms[atom].position() - from), 0.8F);
    }
    for (int atom = 0; atom < solute_.size(); ++atom)
      terms_.background[number] += solute_.atoms[atom].charge * potentials[atom];
    for (const int atom : site->charged) terms_.background[number] -= solute_.atoms[atom].charge * potentials[atom];
    // The pKa values of two protons on one phosphate already have their repulsion in them.
    for (const int other : solved_)
      if (std::ranges::count(site->group.atoms, states_[other].site->group.atoms[0]) == 0)
        coupling(number, other) = static_cast<float>(energy_in(states_[other].state->changes, potentials));
  }

  void solve_model_compound(int site) {
    const int first = terms_.energies.first_state[site], end = terms_.energies.first_state[site + 1];
    const std::vector<int>& atoms = states_[first].site->shape;
    Solute compound;
    for (const int atom : atoms) {
      compound.atoms.push_back(solute_.atoms[atom]);
      compound.radii.push_back(solute_.radii[atom]);
      compound.sources.push_back(solute_.sources[atom]);
    }
    PbQuery query;
    for (int state = first; state < end; ++state) {
      if (states_[state].state->changes.empty()) continue;
      for (AtomCharge& change : query.charge_sets.emplace_back(states_[state].state->changes))
        change.atom = static_cast<int>(std::ranges::find(atoms, change.atom) - atoms.begin());
    }
    SharedGrid in_water = grid_;
    in_water.task.potential.pb.membrane.thickness = 0;
    const std::vector<PbResponse> responses = solver_.respond(compound, in_water, std::move(query), ignore_progress);
    reaction_.resize(solute_.size());
    auto response = responses.begin();
    for (int state = first; state < end; ++state) {
      if (states_[state].state->changes.empty()) continue;
      for (std::size_t n = 0; n < atoms.size(); ++n) reaction_[atoms[n]] = response->at_atoms[n];
      terms_.desolvation[state] -= own_reaction_energy(states_[state], reaction_);
      ++response;
    }
  }

  void symmetrise() {
    for (int first = 0; first < std::ssize(states_); ++first)
      for (int second = 0; second < first; ++second)
        coupling(first, second) = coupling(second, first) = (coupling(first, second) + coupling(second, first)) / 2;
  }

  // What the site's neutral form does to another state moves from their coupling into that state's background.
  void measure_from_neutral(int site) {
    const int first = terms_.energies.first_state[site], end = terms_.energies.first_state[site + 1];
    const IonisableGroup& group = states_[first].site->group;
    if (group.kind.empty()) return;
    for (int other = 0; other < std::ssize(states_); ++other) {
      double of_neutral = 0;
      for (int state = first; state < end; ++state)
        if (states_[state].state->has_proton == group.is_acid)
          of_neutral += states_[state].state->share * coupling(state, other);
      terms_.background[other] += of_neutral;
      for (int state = first; state < end; ++state)
        coupling(other, state) = coupling(state, other) -= static_cast<float>(of_neutral);
    }
  }

  const Solute& solute_;
  SharedGrid grid_;
  SoluteSolver solver_;
  std::vector<State> states_;
  std::vector<int> solved_;  // the states other than the prepared ones
  std::vector<double> reaction_;
  ContinuumTerms terms_;
};

}  // namespace

ContinuumTerms continuum_terms(Device& device, const TitratedMolecule& molecule, const SharedGrid& grid,
                               const Progress& progress) {
  return TermSolver(device, molecule, grid).solve(progress);
}

}  // namespace molvolt
