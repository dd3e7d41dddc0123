#pragma once

#include <variant>

#include "compute/ops/ion_ops.hpp"
#include "compute/ops/lattice_ops.hpp"
#include "compute/ops/level_ops.hpp"
#include "compute/ops/line_ops.hpp"
#include "compute/ops/map_ops.hpp"
#include "compute/ops/probe_ops.hpp"
#include "compute/ops/sample_ops.hpp"
#include "compute/ops/surface_ops.hpp"

namespace molvolt {

// Work that is the same for each of many items, written once for the CPU and the GPU. Its pointers are in the memory of
// the device that does it.
struct DeviceOp {
  std::variant<Fill, Subtract, Accumulate, Summarise, Scatter, SampleSkin, FindDistances, DescribeVertices,
               ColourFromMap, ColourFromCharges, RankSeeds, TraceLines, StartEnergies, AddIon, FindLowest, ReadShares,
               ReadMap, SpreadCharges, TakeCharges, Convolve, SampleLattice, BoundCharges, Sweep, ColourFromLevels,
               SumAtSamples, Gather, Roughen>
      work;
};

}  // namespace molvolt
