#include "compute/topology/radii.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "compute/core/elements.hpp"
#include "compute/core/errors.hpp"
#include "compute/topology/bonds.hpp"

namespace molvolt {
namespace {

// Sitkoff, Sharp and Honig, J. Phys. Chem. 98:1978 (1994). A saturated carbon and its hydrogens are one sphere.
// Elements that they did not fit keep Bondi's radius.
float parse_radius(const Structure& structure, const BondGraph& bonds, int atom) {
  const auto is_united_carbon = [&](int n) {
    const auto is_hydrogen = [&](int partner) { return structure.atoms[partner].element == kHydrogen; };
    return structure.atoms[n].element == kCarbon && bonds[n].size() == 4 && std::ranges::any_of(bonds[n], is_hydrogen);
  };
  switch (const std::uint8_t element = structure.atoms[atom].element) {
    case kHydrogen: return std::ranges::any_of(bonds[atom], is_united_carbon) ? 0 : 1;
    case kCarbon: return is_united_carbon(atom) ? 2 : 1.7F;
    case kNitrogen: return 1.5F;
    case kOxygen: return 1.4F;
    case kSulfur: return 1.85F;
    default: return van_der_waals_radius(element);
  }
}

// Onufriev, Bashford and Case, Proteins 55:383 (2004), with the values that Amber's LEaP gives.
float mbondi2_radius(const Structure& structure, const BondGraph& bonds, int atom) {
  constexpr std::uint8_t kSilicon = 14, kChlorine = 17;
  const auto is_nitrogen = [&](int partner) { return structure.atoms[partner].element == kNitrogen; };
  switch (structure.atoms[atom].element) {
    case kHydrogen: return std::ranges::any_of(bonds[atom], is_nitrogen) ? 1.3F : 1.2F;
    case kCarbon:
    case kChlorine: return 1.7F;
    case kNitrogen: return 1.55F;
    case kSilicon: return 2.1F;
    case kPhosphorus: return 1.85F;
    case kSulfur: return 1.8F;
    default: return 1.5F;
  }
}

}  // namespace

std::vector<float> boundary_radii(const Structure& structure, RadiusSet set) {
  const bool needs_bonds = set == RadiusSet::mbondi2 || set == RadiusSet::parse;
  const BondGraph bonds = needs_bonds ? graph_of(find_bonds(structure), structure.atoms.size()) : BondGraph{};
  std::vector<float> radii(structure.atoms.size());
  for (int i = 0; i < structure.charged(); ++i) {
    const Atom& atom = structure.atoms[i];
    if (atom.is_solvent) continue;
    if (set != RadiusSet::file && atom.element == 0)
      throw InputError(structure.source,
                       fmt::format("the element of {} is unknown, so it has no {} radius", describe_atom(structure, i),
                                   kRadiusSets[static_cast<int>(set)].name));
    switch (set) {
      case RadiusSet::file: radii[i] = static_cast<float>(atom.radius); break;
      case RadiusSet::mbondi2: radii[i] = mbondi2_radius(structure, bonds, i); break;
      case RadiusSet::parse: radii[i] = parse_radius(structure, bonds, i); break;
      case RadiusSet::bondi: radii[i] = van_der_waals_radius(atom.element); break;
    }
  }
  return radii;
}

}  // namespace molvolt
