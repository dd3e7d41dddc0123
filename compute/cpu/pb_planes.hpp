#pragma once

#include "compute/ops/pb_kernels.hpp"

// The multigrid solver's SIMD loops, each over one plane of a level. They are in pb_planes.cpp.
namespace molvolt::cpu {

void relax_plane(const PbLevel& level, int plane, int colour, bool from_zero);
void restrict_plane(const LevelPair& levels, int coarse_plane);
void correct_plane(const LevelPair& levels, int coarse_plane);
void subtract_plane(const PbLevel& level, int plane, const float* solution);

// The four stages of a descent, with r the residual, z the correction, p the direction and A the left side.
double dot_plane(const Descent& descent, int plane);                    // r·z
void turn_plane(const Descent& descent, int plane, float kept);         // p = z + kept p
double apply_plane(const Descent& descent, int plane);                  // z = A p, and returns p·z
DescentSums step_plane(const Descent& descent, int plane, float size);  // along p

}  // namespace molvolt::cpu
