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
#include "compute/ops/target_ops.hpp"
#include "compute/ops/titration_ops.hpp"

namespace molvolt {

// A DeviceOp is work that is the same for each of many items, written once for the CPU and the GPU. Device::apply calls
// its operator() with each item's number. Its pointers are in the memory of that device.
struct DeviceOp {
  std::variant<Fill, Subtract, Scale, Accumulate, Summarise, Scatter, SampleSkin, FindDistances, ExtendDistances,
               DescribeVertices, ColourFromMap, SumAtTargets, RankSeeds, TraceLines, StartEnergies, AddIon, FindLowest,
               ReadShares, ReadMap, SpreadCharges, TakeCharges, Convolve, SampleLattice, BoundCharges, Sweep,
               LevelsAtTargets, SumAtSamples, Gather, Roughen, SampleStates>
      work;
};

}  // namespace molvolt
