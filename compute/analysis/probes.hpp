#pragma once

#include <optional>
#include <span>
#include <vector>

#include "compute/analysis/measures.hpp"
#include "compute/core/map.hpp"
#include "compute/core/structure.hpp"
#include "compute/device/device_array.hpp"
#include "compute/field/field.hpp"
#include "compute/ops/map_view.hpp"

namespace molvolt {

// Reads a map by trilinear interpolation. Gives nothing for a point outside the map.
std::optional<Reading> read_from(const Map& map, const Vec3d& point);

// Where a probe is among atoms that are measured from `centre`; with no reading yet.
ProbeResult locate(const Probe& probe, std::span<const PointCharge> atoms, const Vec3d& centre);

// LeftOut lists the atoms and residues whose charges a probe does not feel.
struct LeftOut {
  std::vector<int> atoms, residues;
  LeftOut for_counterpart(const Counterpart& other) const;
};

// A probe always leaves out its own atoms, since the potential on a charge has no meaning, and those that are no more
// than `bonds` bonds from them.
LeftOut left_out_by(const Probe& probe, const Structure& structure, bool feels_own_residue, int bonds);

// A probe reader reads probes in a field. If that is a sum over pairs, it also finds each residue's share, in float64.
class ProbeReader {
 public:
  explicit ProbeReader(Device& device) : device_(device), point_(device), readings_(device) {}

  // Fills in the reading of a probe that has been located. The field is of the structure's atoms, and unless the task
  // is a sum over pairs, it has been solved.
  void read(ProbeResult& result, Field& field, const FieldTask& task, const Structure& structure,
            const LeftOut& left_out);

 private:
  Device& device_;
  DeviceArray<Vec3f> point_;
  DeviceArray<Reading> readings_;
};

}  // namespace molvolt
