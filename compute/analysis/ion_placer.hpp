#pragma once

#include "compute/analysis/measures.hpp"
#include "compute/analysis/sphere_sorter.hpp"
#include "compute/core/progress.hpp"
#include "compute/ops/ion_ops.hpp"

namespace molvolt {

// An IonPlacer puts ions one by one at the grid point where their energy is lowest, each in the field of those before
// it.
class IonPlacer {
 public:
  explicit IonPlacer(Device& device) : device_(device), sorter_(device), energies_(device), lows_(device) {}

  // A Job says how many ions of what charge to place, and in which field.
  struct Job {
    MapView map;              // of the atoms
    PairPotential potential;  // between the ions
    Index count;
    double charge;
    IonSpacing spacing;
    bool map_is_sum = true;                 // by that same law, so that float64 can decide between close rivals
    const Structure* implicit = nullptr;    // if set, its box's water and salt are in no ion's way
    double barred_from = 0, barred_to = 0;  // heights that a membrane takes
  };

  // Fills in the measures' ions. Throws if there is no room for them all; returns false if told to give up.
  bool place(const Job& job, std::span<const PointCharge> atoms, Measures& measures, const Progress& progress);

 private:
  Device& device_;
  SphereSorter sorter_;
  DeviceArray<float> energies_;
  DeviceArray<FindLowest::Low> lows_;
};

}  // namespace molvolt
