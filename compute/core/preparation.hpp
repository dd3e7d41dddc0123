#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compute/core/choice.hpp"
#include "compute/core/compound.hpp"

// What the user asks of preparation, and what it answers.
namespace molvolt {

enum class Keep : std::uint8_t { polymer, solute, all };

inline constexpr std::array<Choice<Keep>, 3> kKeeps{{
    {Keep::polymer, "polymer", "Protein, DNA and RNA alone."},
    {Keep::solute, "solute", "Ions and ligands too, but no water."},
    {Keep::all, "all", "Water too, as TIP3P."},
}};

// The protonation states of side chains. Those of one amino acid stand together, and have its name as their value.
inline constexpr std::array<Choice<std::string_view>, 15> kStates{{
    {"ASP", "ASP", "Aspartate, with a charge of -1."},
    {"ASP", "ASH", "Aspartic acid, neutral."},
    {"GLU", "GLU", "Glutamate, with a charge of -1."},
    {"GLU", "GLH", "Glutamic acid, neutral."},
    {"HIS", "HID", "Neutral, with the hydrogen on ND1."},
    {"HIS", "HIE", "Neutral, with the hydrogen on NE2."},
    {"HIS", "HIP", "With both hydrogens, and a charge of +1."},
    {"LYS", "LYS", "With a charge of +1."},
    {"LYS", "LYN", "Neutral."},
    {"CYS", "CYS", "A thiol, neutral."},
    {"CYS", "CYM", "A thiolate, with a charge of -1."},
    {"TYR", "TYR", "A phenol, neutral."},
    {"TYR", "TYM", "A phenolate, with a charge of -1."},
    {"ARG", "ARG", "With a charge of +1."},
    {"ARG", "ARN", "Neutral."},
}};

// The states of a chain's first and last residue, each with the charged one first.
inline constexpr std::array<std::string_view, 4> kEndStates{"NH3", "NH2", "COO", "COOH"};

// The rows of the amino acid that has this state or name; none if it has only one state.
std::span<const Choice<std::string_view>> states_like(std::string_view state);

enum class LigandCharges : std::uint8_t { ashgc, none };

inline constexpr std::array<Choice<LigandCharges>, 2> kLigandCharges{{
    {LigandCharges::ashgc, "ashgc",
     "Ligands and modified residues get AM1-BCC-like charges from AshGC, and Sage's bonded terms."},
    {LigandCharges::none, "none", "They are only drawn, unless a file gives their charges."},
}};

// The states of a whole ligand: as its file has it, or as the rules for pH 7 make it.
inline constexpr const char *kStateOfFile = "FILE", *kStateAtPh7 = "PH7";

struct Protonation {
  std::string
      residues;  // a place, as "A:57" or "57"; or a name, as "HIS". A ligand's atom follows a slash, as in "A:301/N4".
  std::string state;  // as "HIP"; or a formal charge, as "+1"
  bool operator==(const Protonation&) const = default;
};

bool is_for_compound(const Protonation& request);  // and not for an amino acid

// A GroupAtPh is what titration has found for one ionisable group at one pH.
struct GroupAtPh {
  std::string key;  // as in IonisableGroup
  int charge;       // in its most likely state
  double mean_charge;
  bool operator==(const GroupAtPh&) const = default;
};

// PreparationSettings are what the user asks of preparation.
struct PreparationSettings {
  bool replace_charges = false;  // prepare even a file that has its own
  Keep keep = Keep::solute;
  std::optional<std::string> assembly;    // its name; empty for the file's first
  std::vector<Protonation> protonations;  // if two name one residue, the later holds
  std::vector<std::filesystem::path> ligands;
  std::vector<std::string> ligand_smiles;  // each as NAME=SMILES
  LigandCharges ligand_charges = LigandCharges::ashgc;
  bool keeps_five_prime_phosphates = false;
  std::string mutations;  // as "E35Q,A:52=ASN"

  // With a pH, the hydrogen bonds are optimised, and the report lists the ionisable groups. Preparation does not
  // titrate: the groups take the states of `at_ph`, and any that it does not name keep their standard ones.
  std::optional<double> ph;
  std::optional<std::vector<GroupAtPh>> at_ph;
  bool mean_charges = false;
  bool operator==(const PreparationSettings&) const = default;
};

enum class BoxShape : std::uint8_t { rectangular, dodecahedron };

inline constexpr std::array<Choice<BoxShape>, 2> kBoxShapes{{
    {BoxShape::rectangular, "rectangular", "The fewest atoms, for a run too short for the molecule to turn."},
    {BoxShape::dodecahedron, "dodecahedron", "It keeps the padding however the molecule turns."},
}};

enum class WaterModel : std::uint8_t { tip3p, spce, opc3, tip4pew, opc };

inline constexpr std::array<Choice<WaterModel>, 5> kWaterModels{{
    {WaterModel::tip3p, "tip3p", "Three points. The usual water for ff14SB."},
    {WaterModel::spce, "spce", "Three points: SPC/E."},
    {WaterModel::opc3, "opc3", "Three points, fitted as OPC was."},
    {WaterModel::tip4pew, "tip4pew", "Four points: TIP4P-Ew."},
    {WaterModel::opc, "opc", "Four points. The usual water for ff19SB."},
}};

struct Solvation {
  BoxShape shape = BoxShape::rectangular;
  double padding = 10;  // Å of water on each side
  WaterModel water = WaterModel::tip3p;
  bool operator==(const Solvation&) const = default;
};

// What became of atoms that are not in the field.
enum class Fate : std::uint8_t { removed, drawn, partly_drawn };

// A Finding lists residues of one name that preparation treated in the same way.
struct Finding {
  std::string residue;
  std::string what;
  std::vector<std::string> places;
  int atoms = 0;
  Fate fate = Fate::removed;  // matters only for atoms that are left out of the field
  std::string remedy;         // of a warning: the protonation that would answer it, if any
};

// A Site is a residue whose protonation can be set.
struct Site {
  std::string place;
  std::string state;
};

// What keeps a group's protonation from following the pH.
enum class Held : std::uint8_t { no, by_file, by_user, by_metal };

constexpr const char *kAminoEnd = "NTR", *kCarboxylEnd = "CTR";

// An IonisableGroup can take or give one proton. An acid then has a charge of 0 or -1, and a base of +1 or 0.
struct IonisableGroup {
  std::string key;   // as "A:35", "A:1/NTR" or "A:301/N4"; "#2" marks the second residue of one place
  std::string kind;  // an amino acid, or one of the two ends; empty for a ligand's atom
  int residue = 0;
  std::vector<int> atoms;  // the heavy atoms that share its charge
  bool is_acid = false;
  int charge = 0;        // as it has been prepared
  double model_pka = 0;  // of such a group alone in water
  Held held = Held::no;
  double added_charge = 0;  // on those atoms, to make it the mean over its states

  int charge_with(bool proton) const { return (proton ? 1 : 0) - (is_acid ? 1 : 0); }
  bool has_proton() const { return charge == charge_with(true); }
};

// A GroupReport lists the residues that got the same template of their own, and says where each part of that came from.
struct GroupReport {
  std::string residue;
  std::vector<std::string> places;
  std::string smiles;  // with * for each residue that it is bonded to
  int charge = 0;
  std::string bonds_from, state_from, charges_from, terms_from;
  std::vector<std::string> guesses;
  Compound formula;  // with the first one's positions
};

// A PreparationReport says what preparation added, changed and left out.
struct PreparationReport {
  int heavy_atoms_added = 0, hydrogens_added = 0, disulfides = 0;
  int thiolates = 0;  // cysteines that are so because they bind a metal
  std::vector<Finding> changed;
  std::vector<Finding> left_out;  // of the field; what the user did not ask to leave out is still drawn
  std::vector<Site> sites;
  std::vector<GroupReport> groups;
  int restrained_metals = 0;
  std::vector<IonisableGroup> ionisable;  // only with a pH
};

// As "2 × SO4 (A:302, A:303): no charges". A long list of places is cut short.
std::string describe(const Finding& finding);
std::string describe(const GroupReport& group);

}  // namespace molvolt
