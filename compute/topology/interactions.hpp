#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "compute/core/mask.hpp"
#include "compute/core/structure.hpp"
#include "compute/core/sum_job.hpp"

namespace molvolt {

// An Interaction is a close pair of heavy atoms, one of each of two sides. docs/energies.md has the criteria.
struct Interaction {
  enum class Kind : std::uint8_t { metal, salt_bridge, hydrogen_bond, contact };

  Kind kind;
  int first, second;
  double distance;

  bool is_clash() const {
    constexpr double kNearest = 2.2;  // Å
    return kind != Kind::metal && distance < kNearest;
  }
  const char* name() const {
    return std::array{"metal", "salt bridge", "hydrogen bond", "contact"}[static_cast<int>(kind)];
  }
};

// By kind, and then by distance. Two residues have at most one salt bridge, and a contact only if they have nothing
// else. The structure must have its bonds.
std::vector<Interaction> find_interactions(const Structure& structure, std::span<const PointCharge> atoms,
                                           const Mask& first, const Mask& second);

}  // namespace molvolt
