#pragma once

#include <string>
#include <vector>

#include "compute/core/point_charges.hpp"
#include "compute/topology/interactions.hpp"
#include "engine/settings/settings.hpp"

// Centring the picture on some atoms, and showing a ligand's pocket.
namespace molvolt {

// The selected atoms; or, if those are several ligands or ions that lie apart, the largest of them. None for no text.
std::vector<int> focus_atoms(const Structure& structure, const std::string& selection);

// The slab that opens a ligand's pocket, or that just clears a residue's surface.
float usual_slab(const Structure& structure, std::span<const int> focus);

// The hydrogen bonds and metals' bonds from the selected atoms to others; or among them, if they are all that is drawn.
std::vector<Interaction> hydrogen_bonds_of(const Structure& structure, std::span<const PointCharge> atoms,
                                           const Mask& selected, const Mask& drawn);

// Each throws SelectionError if no atom is selected.
void focus_on(Look& look, const Structure& structure, const std::string& selection);
void focus_if_ligand(Look& look, const Structure& structure, const std::string& selection);
// It focuses, draws the hydrogen bonds, and labels the residues that they go to, in place of the last pocket's.
void show_pocket(Settings& settings, const Structure& structure, const std::string& selection);
void leave_focus(Settings& settings, const Structure& structure);

}  // namespace molvolt
