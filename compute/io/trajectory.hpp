#pragma once

#include <filesystem>
#include <memory>
#include <ostream>
#include <span>

#include "compute/core/structure.hpp"

// GROMACS' trajectories. A reader gives the first frame's positions and the frames, but no atoms.
namespace molvolt {

Structure read_xtc(const std::filesystem::path& path, const Structure& topology);
Structure read_trr(const std::filesystem::path& path, const Structure& topology);

// A FrameStamp is what a trajectory's writer needs to know of a frame besides its positions. Frames come at equal
// intervals.
struct FrameStamp {
  Index number;  // counting from 0
  Index steps_between;
  double timestep, first_time;  // ps
  std::optional<Cell> cell;
};

void append_xtc(std::ostream& out, std::span<const Vec3d> positions, const FrameStamp& stamp);

}  // namespace molvolt
