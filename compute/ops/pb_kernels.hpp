#pragma once

#include <variant>

#include "compute/ops/cell_sort_ops.hpp"
#include "compute/ops/excluded_surface_ops.hpp"
#include "compute/ops/pb_reading_ops.hpp"

namespace molvolt {

// The Poisson–Boltzmann solver's device ops: those for numbered items, and those for each node of a box.
using PbItemOp = std::variant<CountInCells, StartCells, PlaceInCells, OrderInCells, GrowAtoms, ListOverlaps, FindArcs,
                              BoundArcs, FindStrayCharge, MarkNearestAtoms, StartSolventSets, MarkCavities, LocateCuts,
                              WeighCuts, AddCutSources, AddChargesInSolventCells, LocateInnerPoints, AddCoulombToMap,
                              SampleSolution, ListFarSources, SumExcessEnergy>;
using PbNodeOp = std::variant<ClassifyNodes, JoinSolventSets, FindLipid, MarkLipid, CarryOver, WriteCoefficients,
                              Linearise, CoarsenCoefficients, FillMap, FillMedium, FindStrongestInSalt>;

// A node is red if the sum of its indices is even. Its six neighbours are then black.
enum class Colour : std::uint8_t { red, black, both };

// A Relaxation is a run of passes, each of which solves the equation of every node of one colour. The colours
// alternate. Both at once, which is Jacobi's method, is only for one pass from zero.
struct Relaxation {
  Colour first;
  int passes;
  bool from_zero;  // the level's values are not read

  MOLVOLT_HOST_DEVICE int colour_of(int pass) const { return static_cast<int>(first) ^ (pass & 1); }
};

// A Descent is one step of an iteration. The level's sources are the residual, and its values a correction that a
// preconditioner has found; the step uses that up, and improves the solution and the residual.
struct Descent {
  enum class Kind : std::uint8_t {
    first,      // of conjugate gradients: along the correction
    conjugate,  // along a direction that is conjugate to the last
    plain,      // the correction is added as it is
    none,       // a step of no length, which only measures
  };

  Kind kind;
  PbLevel level;
  const NodeRegion* regions;
  float *solution, *direction;
};

// DescentSums are sums of squares after a step: in the solvent [0] and in the molecule [1].
struct DescentSums {
  double change[2], solution[2];
  double residual;

  MOLVOLT_HOST_DEVICE DescentSums operator+(const DescentSums& b) const {
    return {{change[0] + b.change[0], change[1] + b.change[1]},
            {solution[0] + b.solution[0], solution[1] + b.solution[1]},
            residual + b.residual};
  }
};

// DescentScalars are the numbers that steer conjugate gradients (Hestenes and Stiefel, 1952).
struct DescentScalars {
  double product, last_product;  // of the residual and the correction
  double curvature;              // the direction, times the left side that it makes

  // How much of the last direction is kept, and how far the step goes. Each is 0 once nothing is left to solve.
  MOLVOLT_HOST_DEVICE float kept(Descent::Kind kind) const {
    return kind == Descent::Kind::conjugate && last_product > 0 ? static_cast<float>(product / last_product) : 0;
  }
  MOLVOLT_HOST_DEVICE float size(Descent::Kind kind) const {
    if (kind == Descent::Kind::plain) return 1;
    return kind == Descent::Kind::none || curvature == 0 ? 0 : static_cast<float>(product / curvature);
  }
};

// PbKernels are all that the Poisson–Boltzmann solver needs of a device. Pointers are in its memory, and a call that
// returns nothing may leave its work queued. The same calls give the same bits, however many threads there are.
class PbKernels {
 public:
  virtual ~PbKernels() = default;

  virtual void set_block_size(int /*threads*/) {}
  virtual void fill_bytes(void* memory, int value, Index bytes) = 0;
  virtual void apply(const PbItemOp& op, Index items) = 0;
  virtual void apply(const PbNodeOp& op, const Vec3<int>& shape) = 0;

  virtual void relax(const PbLevel& level, const Relaxation& relaxation) = 0;
  // Sums the fine level's residual into the coarse one's sources. The last pass must have been over the black nodes.
  virtual void restrict_residual(const LevelPair& levels) = 0;
  virtual void add_correction(const LevelPair& levels) = 0;  // each coarse value, to those of its children
  virtual void subtract_left_side(const PbLevel& level, const float* solution) = 0;  // from the sources
  virtual DescentSums descend(const Descent& descent) = 0;
};

}  // namespace molvolt
