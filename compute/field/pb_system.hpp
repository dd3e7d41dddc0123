#pragma once

#include <optional>

#include "compute/core/progress.hpp"
#include "compute/field/coulomb_sum.hpp"
#include "compute/field/multigrid.hpp"
#include "compute/field/pb_problem.hpp"
#include "compute/field/surface_builder.hpp"

namespace molvolt {

// PbCharges are the charges of an equation, in the two forms that its sources are written from.
struct PbCharges {
  // NOLINTNEXTLINE(google-explicit-constructor): a molecule's own charges serve as both
  PbCharges(const ChargeSet& all) : of_atoms(all), summed(all) {}
  PbCharges(const ChargeSet& of_each_atom, const ChargeSet& without_zeros)
      : of_atoms(of_each_atom), summed(without_zeros) {}

  const ChargeSet& of_atoms;  // in the order of the surface's atoms
  const ChargeSet& summed;    // for Coulomb's law, which is quicker with fewer
};

// A PbSystem is the Poisson–Boltzmann equation of one molecule on one grid, and its solution. ops/pb_equation_ops.hpp
// has the method.
class PbSystem {
 public:
  PbSystem(PbDevice& on, const SurfaceBuilder& molecule, CoulombSum& coulomb);

  // The most that a node takes, with the reader's lists, in a grid that the molecule fills.
  static Index bytes_per_node(const PbProblem& problem) { return problem.is_nonlinear() ? 60 : 52; }

  // Writes the equation for the molecule's present surface. With `keeps_solution`, the next solve starts from the last
  // one's solution, if that was on the same grid.
  void assemble(const PbCharges& charges, const PbProblem& problem, const PbPlan& plan, bool keeps_solution);
  void replace_charges(const PbCharges& charges);  // in the equation that was last assembled

  struct Effort {
    int iterations = 0, newton_steps = 0;
  };

  // Iterates until the estimate of the relative error, in the solvent and in the molecule, is under `accuracy`. Gives
  // nothing if told to stop, and throws if it does not converge.
  std::optional<Effort> solve(double accuracy, int sweeps, const Progress& progress);

  const PbProblem& problem() const { return problem_.value(); }
  const PbPlan& plan() const { return plan_; }
  const PbMedium& medium() const { return medium_; }
  Multigrid& multigrid() { return multigrid_; }
  const Multigrid& multigrid() const { return multigrid_; }
  Index bytes() const;

  // The potential of the charges in the inner dielectric, in kT/e, at sites in or beside the molecule.
  void sum_coulomb(const ChargeSet& charges, CoulombSite* sites, Index count) const;

 private:
  void find_regions(Index atoms);
  void write_left_side();
  void write_sources(const PbCharges& charges, bool is_warm);
  float linearise();
  bool converge(double accuracy, int sweeps, Effort& effort, const Progress& progress);

  PbDevice& on_;
  const SurfaceBuilder& molecule_;
  CoulombSum& coulomb_;
  Multigrid multigrid_;
  DeviceArray<NodeRegion> regions_, last_regions_;
  DeviceArray<std::uint8_t> access_;
  DeviceList<Cut> cuts_;
  DeviceArray<CoulombSite> sites_;
  DeviceArray<float> fixed_sources_, about_;  // of the nonlinear equation

  std::optional<PbProblem> problem_;
  PbPlan plan_{};
  PbMedium medium_{};
  bool has_solution_ = false;
};

}  // namespace molvolt
