#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compute/core/box.hpp"
#include "compute/core/cell.hpp"
#include "compute/core/frame_notes.hpp"
#include "compute/core/preparation.hpp"
#include "compute/core/topology.hpp"
#include "compute/core/vec3.hpp"

namespace molvolt {

// A Location is an alternate-location letter and its occupancy, as PDB and mmCIF files give them.
struct Location {
  char letter = 0;  // 0 unless it is one of several alternates
  float occupancy = 1;
  bool operator==(const Location&) const = default;
};

// A Residue is a named group of atoms, with the labels that its file gives it.
struct Residue {
  std::string name, chain;
  std::string number;            // as written, with any insertion code
  std::string segment;           // CHARMM's segment, or mmCIF's label_asym_id
  bool hetero = false;           // written as HETATM
  bool starts_chain = false;     // follows a TER
  Location location;             // where the whole residue has one letter, and its alternates are other residues
  bool fills_column_21 = false;  // of a PDB file, so the name's last letter may be the chain's first
  bool operator==(const Residue&) const = default;
};

// An Atom is what stays the same about an atom from frame to frame. Its position is in the Structure.
struct Atom {
  std::string name;
  int residue = 0;
  std::uint8_t element = 0;  // atomic number; 0 if unknown
  std::int8_t formal_charge = 0;
  bool is_solvent = false;  // it belongs to a periodic box's water or salt
  double charge = 0;
  double radius = 0;
  float occupancy = 1, b_factor = 0;
};

using AtomPair = std::array<int, 2>;

enum class BondOrder : std::uint8_t { unknown, single, double_, triple, aromatic };

// A ChemicalBond joins two atoms of a structure. The force field's term for it is a Bond.
struct ChemicalBond {
  int first, second;
  BondOrder order = BondOrder::unknown;  // known only where a file or a template states it
  auto operator<=>(const ChemicalBond&) const = default;
};

// A Trajectory reads the frames of a run or an ensemble on demand, one at a time. Only one thread at a time may use it.
class Trajectory {
 public:
  virtual ~Trajectory() = default;
  virtual std::vector<Vec3d> read(Index frame) = 0;  // counting from 0
  virtual std::optional<Cell> cell(Index /*frame*/) { return std::nullopt; }

  std::mutex turn;  // positions_in and cell_in lock it
};

// An Assembly is the recipe for a biological assembly: which chains to copy, and how to move each copy.
struct Assembly {
  struct Copy {
    std::vector<std::string> chains, segments;  // a residue is copied if it is in either
    std::array<Vec3d, 3> rotation;              // by rows
    Vec3d shift;
  };
  std::string name;
  std::vector<Copy> copies;
};

// A Warning is a note on something that may change the result. It may come with a remedy.
struct Warning {
  std::string text;
  std::vector<Protonation> protonations;  // that would follow the file
  bool wants_assembly = false;
};

// A Structure is a molecule or a whole system: its atoms, its first frame, and whatever else its files or preparation
// give. Any atoms that have no charges come last.
struct Structure {
  std::string source;  // the file that the atoms came from
  std::vector<Atom> atoms;
  std::vector<Residue> residues;
  std::vector<Vec3d> positions;   // of the first frame
  std::vector<Vec3d> velocities;  // Å/ps; empty where the file has none
  double time = 0;                // of the first frame, where the file gives it
  std::optional<Cell> cell;       // the first frame's periodic box, if it is from a simulation
  Index frame_count = 0;
  std::shared_ptr<Trajectory> frames;   // may be null where there is only one
  bool is_trajectory = false;           // the frames came in a file of their own
  std::vector<ChemicalBond> bonds;      // empty unless the file has them, or someone has looked for them
  std::vector<ChemicalBond> links;      // bonds between residues that the file declares
  std::vector<Definition> definitions;  // of residues, where the file has them
  bool is_generated = false;            // the file gave no positions, so these are made up
  std::vector<Assembly> assemblies;
  std::optional<std::vector<Assembly>> first_assemblies;  // as the first rules read them, if that may differ
  bool is_crystal = false;                                // the file says so, and its cell is then no simulation's
  std::optional<Cell> wrapping_cell;                      // the box that a simulation may have wrapped the atoms into
  double membrane_thickness = 0;  // of a slab about z = 0, where the file is from the OPM database

  Index passed_over = 0;  // lines of the file that were skipped, as alternate locations

  bool has_charges = false;
  Index uncharged = 0;               // this many atoms at the end are only drawn: preparation found no charges
  bool encloses_uncharged = true;    // in the molecular surface, as when all ligands are left without charges
  Index solvent = 0;                 // how many atoms are marked is_solvent
  bool is_solvated = false;          // molvolt added that water and salt
  std::optional<Topology> topology;  // of the atoms with charges
  std::optional<PreparationReport> report;
  std::vector<std::string> notes;           // what the user should know about how the file was read
  std::vector<Warning> warnings;            // their texts are among the notes too
  std::shared_ptr<FrameNotes> frame_notes;  // may be null

  // Scenes and checkpoints of format version 1 were made by the first rules of reading and preparing, and must keep
  // their atoms. Each later rule is skipped for them, and says here when it has changed anything.
  bool keeps_first_rules = false;
  bool needs_later_rules = false;

  void warn(Warning warning) {
    notes.push_back(warning.text);
    warnings.push_back(std::move(warning));
  }
  Index charged() const { return std::ssize(atoms) - uncharged; }
  bool is_outside_surface(Index atom) const { return !encloses_uncharged && atom >= charged(); }
  Index solute() const { return charged() - solvent; }
};

// Gives a structure that is made from another all that is known of that one's file, its atoms apart.
void inherit_origin(Structure& made, const Structure& from);

// The warnings, and what has been found in the frames so far.
std::vector<Warning> warnings_of(const Structure& structure);

Vec3d centroid(std::span<const Vec3d> positions);  // the origin, if there are none
Box bounding_box(std::span<const Vec3d> positions);
double net_charge(const Structure& structure);
Vec3d dipole(const Structure& structure);  // Σ q x about the coordinate origin, e Å

// What kernels and pictures measure positions from: the centroid of the atoms with charges, less any solvent.
Vec3d centre_of(const Structure& structure, std::span<const Vec3d> positions);
inline Vec3d centre_of(const Structure& structure) { return centre_of(structure, structure.positions); }

// Atoms at the end that the frames lack stay where they are.
std::vector<Vec3d> positions_in(const Structure& structure, Index frame);
std::optional<Cell> cell_in(const Structure& structure, Index frame);
void keep_only_frame(Structure& structure, Index frame);

// Such a name, as in smiles:CCO, stands for the molecule itself, and for no file.
constexpr std::string_view kTypedSmiles = "smiles:";
inline bool is_typed_smiles(const std::string& source) { return source.starts_with(kTypedSmiles); }

std::string title_of(const Structure& structure);               // its file's name, without the folder
std::string place_of(const Residue& residue);                   // as "A:57", or "57" where there is no chain
std::string describe(const Residue& residue);                   // as "HIS A:57"
std::string chain_of_copy(const std::string& chain, int copy);  // in an assembly: "A", "A-2" and so on
// As "atom 12 (CA of ALA 2)", counting from 1.
std::string describe_atom(const Structure& structure, Index atom);

}  // namespace molvolt
