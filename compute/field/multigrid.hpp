#pragma once

#include <vector>

#include "compute/field/pb_device.hpp"
#include "compute/field/pb_plan.hpp"

namespace molvolt {

// The ways to iterate, from the slowest. The solver uses the last; the lab shows all. The first changes nothing,
// and so only measures the residual.
enum class Scheme : std::uint8_t { none, jacobi, red_black, multigrid, conjugate_gradients };

// A Multigrid holds a linear system on a PbGrid, and solves it by conjugate gradients with a V-cycle as their
// preconditioner. A coarser level's cell is up to eight of the finer one's, and its value goes to all of them.
class Multigrid {
 public:
  explicit Multigrid(PbDevice& on);

  // Makes the levels for a grid, with everything 0.
  void lay_out(const PbPlan& plan);

  const PbGrid& grid() const { return grid_; }
  const PbLevel& finest() const { return levels_.front(); }
  const std::vector<LevelPair>& pairs() const { return pairs_; }
  float* solution() const { return solution_; }
  Index bytes() const;

  // Until the sources are written, their memory and the iteration's is free for other uses: 12 bytes a node. Then
  // clear_scratch must be called.
  void* scratch() const { return finest().sources; }
  void clear_scratch();

  // Call it when the finest level has its coefficients and sources. It turns those into the residual.
  void begin(bool solution_is_zero);
  DescentSums iterate(const NodeRegion* regions, int sweeps, Scheme scheme = Scheme::conjugate_gradients);

 private:
  void cycle(std::size_t level, int sweeps);

  PbDevice& on_;
  DeviceArray<float> places_, vectors_;
  DeviceArray<int> links_;
  DeviceArray<Coefficient> coefficients_;
  PbGrid grid_{};
  std::vector<PbLevel> levels_;
  std::vector<LevelPair> pairs_;
  float *solution_ = nullptr, *direction_ = nullptr;
  bool is_first_ = true;
};

}  // namespace molvolt
