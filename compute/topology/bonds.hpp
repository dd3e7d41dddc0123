#pragma once

#include <span>
#include <vector>

#include "compute/core/structure.hpp"

namespace molvolt {

// Joins the non-metals that lie within the sum of their covalent radii and a little more. The orders are unknown.
std::vector<ChemicalBond> bonds_by_distance(std::span<const Atom> atoms, std::span<const Vec3d> positions);

// One bond of unknown order for each of the topology's terms, even that between a rigid water's hydrogens.
std::vector<ChemicalBond> bonds_in(const Topology& topology);

// The bonds to draw: the file's or the topology's if there are any, else those that the distances suggest.
std::vector<ChemicalBond> find_bonds(const Structure& structure);

// The bonds that remain in a structure made from another's atoms. Its atom n was the other's atom sources[n], or is
// new if that is -1.
std::vector<ChemicalBond> bonds_among(std::span<const ChemicalBond> bonds, std::span<const int> sources);

// Gives each bond of unknown order in `to` the order of the bond in `from` that joins the same atoms, if there is one.
void copy_orders(std::span<const ChemicalBond> from, std::span<ChemicalBond> to);

using BondGraph = std::vector<std::vector<int>>;  // each atom's partners

BondGraph graph_of(std::span<const ChemicalBond> bonds, std::size_t atoms);

}  // namespace molvolt
