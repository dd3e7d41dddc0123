#pragma once

#include <vector>

#include "compute/analysis/request.hpp"
#include "engine/settings/settings.hpp"

// What the layers come to for one structure, and the usual layers and pocket.
namespace molvolt {

// The look's layers that are not hidden; or, if it has none at all, those that its switches stand for.
std::vector<Layer> layers_of(const Look& look, const Structure& structure);

// The atoms that a layer draws in the scene's entry of this number. There may be none.
Mask atoms_of(const Layer& layer, const Structure& structure, const Mask& drawn, Index entry);

// A surface is coloured from just outside it, which is where a ligand or a partner lies. So if there are layers, the
// field is of the molecules that have a surface and the ions on them, unless the settings say whose it is.
Enclosure enclosure_of(const Settings& settings, const Structure& structure, const Mask& drawn, Index entry);

// While this stays the same, and the atoms that are drawn do, so does the enclosure.
std::pair<std::vector<std::pair<std::string, int>>, bool> surfaces_depend_on(const Settings& settings);

// Turns the switches into layers that draw the same.
void make_layers_explicit(Settings& settings, const Structure& structure);

// Where the switches put a surface round a polymer and its ligands alike, it becomes the polymer's alone, with the
// ligands as sticks and the ions as spheres. Else nothing changes.
void take_ligands_out_of_surface(Settings& settings, const Structure& structure);

bool encloses_part_of_molecule(const Mask& surface, const Structure& structure);  // of a polymer

// Gives each layer that is coloured by B-factor and has no range that of the middle nine tenths of its atoms.
void settle_b_factor_ranges(Look& look, const Structure& structure);

}  // namespace molvolt
