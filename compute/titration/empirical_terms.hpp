#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "compute/core/mask.hpp"
#include "compute/core/structure.hpp"

namespace molvolt {

// A pKa's shift from its model compound's is a sum of named terms, each times a weight. tools/fit_pka.py fits those.
using PkaTerms = std::map<std::string, double>;

struct PkaWeights {
  double inner_dielectric, spacing;  // that they were fitted for
  PkaTerms weights;

  double of(const std::string& term) const;  // 0 if it has none
};

PkaWeights read_pka_weights(const std::filesystem::path& path);  // an empty path gives the built-in ones

// For each group, the terms that count what lies around it: hydrogen bonds, which a continuum makes too weak, and
// burial.
std::vector<PkaTerms> empirical_terms(const Structure& structure, std::span<const Vec3d> positions, const Mask& present,
                                      std::span<const IonisableGroup> groups);

}  // namespace molvolt
