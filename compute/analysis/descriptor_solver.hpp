#pragma once

#include "compute/analysis/measures.hpp"
#include "compute/analysis/solute_solver.hpp"
#include "compute/analysis/surface_maker.hpp"

namespace molvolt {

// A DescriptorQuery says of which atoms the descriptors are wanted. With a part, they are of the complex.
struct DescriptorQuery {
  Mask charged, part, partner, over;
  SurfaceSettings surface;
  double patch_level;
  std::vector<Vec3d> points;  // where the potential is wanted too, measured from the grid's origin
};

// A DescriptorSolver finds the descriptors of one molecule after another, and keeps its memory between them.
class DescriptorSolver {
 public:
  struct Answer {
    Descriptors descriptors;
    double area = 0;                // Å², of the surface that the descriptors are summed over
    std::vector<double> at_points;  // kcal/(mol e)
  };

  explicit DescriptorSolver(Device& device) : solver_(device), surface_(device, false) {}

  // Of the structure's first frame. Throws Cancelled if the progress says to stop.
  Answer solve(const Structure& structure, const SharedGrid& grid, const DescriptorQuery& query,
               const Progress& progress);

  SolveReport& report() { return solver_.report; }  // of all solves since it was last cleared

 private:
  Answer solve_atoms(const Structure& structure, const SharedGrid& grid, const DescriptorQuery& query,
                     const Progress& progress);

  SoluteSolver solver_;
  SurfaceMaker surface_;
};

// The box of the query's atoms with their radii, from the grid's origin.
Box box_of_solute(const Structure& structure, const SharedGrid& grid, const Mask& part, const Mask& partner);

}  // namespace molvolt
