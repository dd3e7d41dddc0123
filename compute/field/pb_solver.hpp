#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "compute/field/field_solver.hpp"
#include "compute/field/pb_query.hpp"
#include "compute/field/pb_reader.hpp"

namespace molvolt {

// The PbSolver solves the Poisson–Boltzmann equation. docs/poisson-boltzmann.md describes the model and the method.
class PbSolver : public FieldSolver {
 public:
  explicit PbSolver(Device& device);

  std::optional<SolveReport> solve(const ChargeSet& charges, const FieldTask& task, DeviceMap& map,
                                   const Pacing& pacing) override;
  std::vector<Reading> read(const ChargeSet& charges, const FieldTask& task, const DeviceMap& map,
                            std::span<const Vec3d> points) override;
  std::optional<SolvationEnergy> solvation(const ChargeSet& charges, const FieldTask& task,
                                           const Pacing& pacing) override;
  FieldTask preview_of(FieldTask task, double factor) const override;
  const DeviceMap* sliced() const override { return has_sliced_ ? &sliced_ : nullptr; }

  // It takes only the spacing and the extent from the task's grid. Gives nothing if the progress says to stop.
  std::optional<PbResponses> respond(const ChargeSet& molecule, const FieldTask& task, const PbQuery& query,
                                     const Pacing& pacing = {});
  CoulombSum& coulomb() { return coulomb_; }

  // Writes the equation of the task's first block, and does not solve it. This is for experiments with its multigrid.
  PbSystem& assemble(const ChargeSet& charges, const FieldTask& task);
  PbKernels& kernels() const { return *on_.kernels; }

 private:
  void plan(const ChargeSet& charges, const FieldTask& task, bool follows_last, const PbQuery* query = nullptr);
  // Solves each block for each set of charges in turn, and calls `use` while the system holds that solution.
  using Use = std::function<void(std::size_t block, std::size_t set, const ChargeSet& charges)>;
  std::optional<SolveReport> solve_blocks(const ChargeSet& charges, const FieldTask& task, const Pacing& pacing,
                                          const Use& use, std::span<const std::vector<AtomCharge>> sets = {});
  PbCharges upload(std::vector<PointCharge> atoms, std::span<const AtomCharge> set);
  std::vector<std::vector<Index>> by_block(const Grid& map, std::span<const Vec3d> points) const;
  Index bytes() const { return molecule_.bytes() + system_.bytes() + reader_.bytes(); }

  PbDevice on_;
  SurfaceBuilder molecule_;
  CoulombSum coulomb_;
  PbSystem system_;
  PbReader reader_;
  std::optional<ChargeSet> set_of_atoms_, set_without_zeros_;
  DeviceMap sliced_;
  bool has_sliced_ = false;
  std::optional<Box> covered_;  // the molecule's box, as the plans have it
  std::vector<PbPlan> plans_;
};

}  // namespace molvolt
