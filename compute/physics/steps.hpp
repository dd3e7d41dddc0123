#pragma once

#include <variant>

#include "compute/physics/ion_steps.hpp"
#include "compute/physics/lattice_steps.hpp"
#include "compute/physics/level_steps.hpp"
#include "compute/physics/line_steps.hpp"
#include "compute/physics/map_steps.hpp"
#include "compute/physics/probe.hpp"
#include "compute/physics/sample_steps.hpp"
#include "compute/physics/surface_steps.hpp"

namespace molvolt {

// Work that is the same for each of many items, written once for the CPU and the GPU. Its pointers are in the memory of
// the device that does it.
struct Step {
  std::variant<Fill, Subtract, Accumulate, Summarise, Scatter, SampleSkin, FindDistances, DescribeVertices,
               ColourFromMap, ColourFromCharges, RankSeeds, TraceLines, StartEnergies, AddIon, FindLowest, ReadShares,
               ReadMap, SpreadCharges, TakeCharges, Convolve, SampleLattice, BoundCharges, Sweep, ColourFromLevels,
               SumAtSamples, Gather, Roughen>
      work;
};

}  // namespace molvolt
