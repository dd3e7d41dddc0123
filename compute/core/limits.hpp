#pragma once

#include "compute/core/vec3.hpp"

// Input beyond these is refused. docs/files.md lists them for users.
namespace molvolt {

constexpr Index kMaxAtoms = 10'000'000;         // in a frame; in an mmCIF file, over all its models
constexpr Index kMaxDynamicsAtoms = 2'000'000;  // in a periodic box
constexpr Index kMaxAllPairsAtoms = 200'000;    // with no box, where a step's time grows with their square
constexpr Index kMaxProbes = 10'000'000;
constexpr Index kMaxPinnedProbes = 1000;  // at atoms, or in a scene
constexpr Index kMaxEntries = 1000;       // in a scene
constexpr Index kMaxLines = 5000, kMaxIons = 10'000;
constexpr int kMaxPictureSide = 16384, kMaxSupersampling = 4;
constexpr Index kMaxMapPoints = Index{1} << 31;  // of a map that is read
constexpr Index kMaxLineBytes = Index{1} << 16;
constexpr Index kMaxTextBytes = Index{1} << 32;  // after unpacking
constexpr double kMaxCoordinate = 1e6;           // Å, of atoms and of grid points
constexpr double kMaxCharge = 1000;              // e
constexpr double kMaxRadius = 1000;              // Å
constexpr double kMaxMembraneThickness = 200;    // Å

// Bounds are the limits of a setting, whether it comes from a flag, a scene or a program.
struct Bounds {
  double least, most;
};
constexpr std::size_t kMostSalts = 20;  // that one binding energy is given at
constexpr std::size_t kMostVariants = 100'000;
constexpr Bounds kPhBounds{0, 14};
constexpr double kNeutralPh = 7;
constexpr Index kMostTitratedSites = 4000;  // about 12,000 residues; time and memory grow with its square
constexpr Bounds kDielectricBounds{0.01, 1e4}, kSaltBounds{0, 20}, kMapTemperatureBounds{1, 1e4};
constexpr Bounds kSpacingBounds{1e-3, 1e4}, kPaddingBounds{0, 1e5};
constexpr Bounds kIonRadiusBounds{0, 10}, kProbeRadiusBounds{0, 5};
constexpr int kMostExcludedBonds = 4;
constexpr int kMaxThreads = 1024;

}  // namespace molvolt
