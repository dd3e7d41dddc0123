#include "compute/field/pb_system.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace molvolt {
namespace {

constexpr int kMostIterations = 200, kMostNewtonSteps = 100;

// The larger of the relative changes in the solvent and in the molecule.
double relative_change(const DescentSums& sums) {
  const auto share = [&](int side) { return sums.change[side] == 0 ? 0 : sums.change[side] / sums.solution[side]; };
  return std::isfinite(sums.residual) ? std::sqrt(std::max(share(0), share(1))) : NAN;
}

}  // namespace

PbSystem::PbSystem(PbDevice& on, const SurfaceBuilder& molecule, CoulombSum& coulomb)
    : on_(on),
      molecule_(molecule),
      coulomb_(coulomb),
      multigrid_(on),
      regions_(on.device),
      last_regions_(on.device),
      access_(on.device),
      cuts_(on),
      sites_(on.device),
      fixed_sources_(on.device),
      about_(on.device) {}

Index PbSystem::bytes() const {
  return multigrid_.bytes() + regions_.bytes() + last_regions_.bytes() + access_.bytes() + cuts_.bytes() +
         sites_.bytes() + fixed_sources_.bytes() + about_.bytes();
}

void PbSystem::assemble(const PbCharges& charges, const PbProblem& problem, const PbPlan& plan, bool keeps_solution) {
  const Index size = plan.layout().size();
  const bool is_same_grid = plan.nodes == plan_.nodes;
  const bool is_warm = std::exchange(has_solution_, false) && keeps_solution && is_same_grid &&
                       problem.is_nonlinear() == problem_.value().is_nonlinear();
  if (!is_same_grid) {
    plan_ = {};  // until the memory is there
    multigrid_.lay_out(plan);
    on_.fill(regions_.resize_exactly(size), size);
    access_.resize_exactly(size);
  } else if (is_warm) {
    regions_.copy_to(last_regions_.resize_exactly(size));
  } else {
    on_.fill(multigrid_.solution(), size);
  }
  plan_ = plan;
  problem_ = problem;
  medium_ = {.grid = multigrid_.grid(),
             .regions = regions_.data(),
             .access = access_.data(),
             .slab = problem.slab,
             .inner = static_cast<float>(problem.settings.inner_dielectric / problem.dielectric),
             .lipid = static_cast<float>(problem.settings.membrane.dielectric / problem.dielectric),
             .kappa = static_cast<float>(problem.kappa),
             .per_spacing = static_cast<float>(1 / plan.spacing),
             .centre = molecule_.box().centre().as<float>()};

  find_regions(charges.of_atoms.size());
  multigrid_.clear_scratch();
  if (is_warm)
    on_.kernels->apply(CarryOver{medium_.grid, last_regions_.data(), regions_.data(), multigrid_.solution()},
                       medium_.grid.shape);
  write_left_side();
  write_sources(charges, is_warm);
}

void PbSystem::replace_charges(const PbCharges& charges) {
  has_solution_ = false;
  on_.fill(multigrid_.solution(), medium_.grid.size());
  multigrid_.clear_scratch();
  if (problem().is_nonlinear()) write_left_side();  // which Newton's steps have changed
  write_sources(charges, false);
}

void PbSystem::find_regions(Index atoms) {
  PbKernels& kernels = *on_.kernels;
  const PbGrid& grid = medium_.grid;
  const ExcludedSurface& surface = molecule_.surface();
  const PbSettings& settings = problem().settings;
  // The ramp must not reach into the molecule, where ions would be lost. With no salt, nobody asks where they can go.
  const auto ion_radius = static_cast<float>(problem().kappa > 0 ? settings.ion_radius : 0);
  const float widest_ramp = std::min(ion_radius, static_cast<float>(plan_.coarse_spacing));
  const float reach = std::max(surface.probe, ion_radius + widest_ramp);
  const int planes =
      std::min(grid.shape.x, static_cast<int>(2 * (molecule_.largest_radius() + reach) / plan_.spacing) + 2);

  auto* nearest = on_.fill(static_cast<NearestAtom*>(multigrid_.scratch()), grid.size(), 0xff);
  kernels.apply(MarkNearestAtoms{grid, surface, reach, planes, nearest}, atoms * planes);
  kernels.apply(ClassifyNodes{grid, surface, nearest, ion_radius, widest_ramp, regions_.data(), access_.data()},
                grid.shape);

  const SolventSets sets{grid, regions_.data(), access_.data(), static_cast<int*>(multigrid_.scratch())};
  const Index rows = Index{grid.shape.x} * grid.shape.y;
  kernels.apply(StartSolventSets{sets}, rows);
  kernels.apply(JoinSolventSets{sets}, grid.shape);
  kernels.apply(MarkCavities{sets, settings.fills_cavities ? kMoleculeRegion : kCavityRegion}, rows);

  if (!medium_.slab.exists()) return;
  const Box& box = molecule_.box();
  kernels.apply(FindLipid{grid, medium_.slab, plan_.node_before(box.low), plan_.node_before(box.high), regions_.data(),
                          sets.parents},
                grid.shape);
  kernels.apply(MarkLipid{grid, sets.parents, regions_.data(), access_.data()}, grid.shape);
}

void PbSystem::sum_coulomb(const ChargeSet& charges, CoulombSite* sites, Index count) const {
  coulomb_.sum(charges, problem().inner_coulomb(), widened(molecule_.box(), 2 * plan_.coarse_spacing), sites, count);
}

// The conductances of the cuts are written with their sources.
void PbSystem::write_left_side() {
  const PbLevel& level = multigrid_.finest();
  cuts_.collect(level.size() / 32, [&](const AppendList<Cut>& list) {
    on_.kernels->apply(WriteCoefficients{medium_, level, list}, level.shape);
  });
  const CutOps on_cuts{medium_, cuts_.data(), sites_.resize(CutOps::kSites * cuts_.size())};
  on_.kernels->apply(LocateCuts{on_cuts, molecule_.surface()}, cuts_.size());
}

void PbSystem::write_sources(const PbCharges& charges, bool is_warm) {
  PbKernels& kernels = *on_.kernels;
  const PbLevel& level = multigrid_.finest();
  const PointCharge* atoms = charges.of_atoms.on_device().data();
  const Index cuts = cuts_.size(), size = level.size();
  const auto coulomb = static_cast<float>(problem().inner_coulomb());
  sum_coulomb(charges.summed, sites_.data(), sites_.size());
  kernels.apply(WeighCuts{{medium_, cuts_.data(), sites_.data()}, molecule_.surface().grown, atoms, coulomb, level},
                cuts);
  for (int direction = 0; direction < 6; ++direction)
    kernels.apply(AddCutSources{cuts_.data(), direction, level}, cuts);
  kernels.apply(AddChargesInSolventCells{medium_, charges.summed.on_device().data(), coulomb, level.sources},
                charges.summed.charged_count());
  if (problem().is_nonlinear()) {
    on_.device.copy(fixed_sources_.resize_exactly(size), level.sources, size * Index{sizeof(float)});
    if (!is_warm) on_.fill(about_.resize_exactly(size), size);
    if (is_warm) linearise();
  }
  multigrid_.begin(!is_warm);
}

// Returns how far the solution was from the potential that its equation had been linearised about, in kT/e.
float PbSystem::linearise() {
  const PbLevel& level = multigrid_.finest();
  return float_of(on_.reduce(0, [&](unsigned* change) {
    on_.kernels->apply(
        Linearise{medium_, problem().salt, fixed_sources_.data(), multigrid_.solution(), about_.data(), level, change},
        level.shape);
  }));
}

// If each change is a share ρ of the one before, the error that is left is ρ / (1 - ρ) of the last.
bool PbSystem::converge(double accuracy, int sweeps, Effort& effort, const Progress& progress) {
  double last = 0;
  for (int iteration = 0; iteration < kMostIterations; ++iteration) {
    const double change = relative_change(multigrid_.iterate(regions_.data(), sweeps));
    ++effort.iterations;
    const double share = iteration == 0 ? 0.8 : std::clamp(change / last, 0.25, 0.9);
    const double error = change * share / (1 - share);
    if (error <= accuracy) return true;
    if (!std::isfinite(error)) break;
    if (!progress(std::clamp(std::log(error) / std::log(accuracy), 0.0, 1.0))) return false;
    last = change;
  }
  throw std::runtime_error(fmt::format(
      "the Poisson–Boltzmann equation did not converge to an accuracy of {:g}; the dielectrics may be too far apart",
      accuracy));
}

// A Newton step leaves an error of about the square of its size. While that is large, a rough solve will do.
std::optional<PbSystem::Effort> PbSystem::solve(double accuracy, int sweeps, const Progress& progress) {
  constexpr double kRoughAccuracy = 0.02, kLargeStep = 0.3;
  const double small_step = 2 * std::sqrt(accuracy);
  Effort effort;
  for (bool is_rough = problem().is_nonlinear();; ++effort.newton_steps) {
    const double wanted = is_rough ? std::max(accuracy, kRoughAccuracy) : accuracy;
    if (!converge(wanted, sweeps, effort, progress)) return std::nullopt;
    if (!problem().is_nonlinear()) break;
    const float step = linearise();
    if (step < small_step && wanted == accuracy) break;
    if (effort.newton_steps == kMostNewtonSteps)
      throw std::runtime_error(
          fmt::format("the nonlinear Poisson–Boltzmann equation did not converge in {} Newton "
                      "steps; the last one still moved the potential by {:.2g} kT/e",
                      kMostNewtonSteps, step));
    is_rough = step > kLargeStep;
    multigrid_.begin(false);
  }
  has_solution_ = true;
  return effort;
}

}  // namespace molvolt
