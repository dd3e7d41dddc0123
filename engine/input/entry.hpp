#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compute/core/map.hpp"
#include "compute/core/structure.hpp"
#include "compute/core/transform.hpp"
#include "compute/io/file_set.hpp"
#include "compute/titration/titration.hpp"
#include "engine/input/fetch.hpp"

namespace molvolt {

using Molecule = std::shared_ptr<const Structure>;

// A sample is a molecule that is built into the program.
struct Sample {
  const char* title;
  const char* explanation;
  std::array<const char*, 2> files;  // the second may be null
};

inline constexpr std::array<Sample, 4> kSamples{{
    {"Villin headpiece", "A small helical protein, ready for dynamics.", {"villin.prmtop.gz", "villin.rst7.gz"}},
    {"Dihydrofolate reductase", "An enzyme of 159 residues, ready for dynamics.", {"dhfr.prmtop.gz", "dhfr.rst7.gz"}},
    {"Barnase", "A ribonuclease whose positive active site attracts RNA. Charges only.", {"barnase.pqr.gz"}},
    {"Peptide on an RNA hairpin", "Phage lambda's N peptide bound to boxB RNA. Charges only.", {"peptide_rna.pqr.gz"}},
}};

// A Titrator says where a molecule is titrated, if it is opened at a pH. That changes no result, so all are equal.
struct Titrator {
  std::optional<Backend> backend;
  int threads = 0;                  // 0 for all cores; as many may read a large file
  std::function<Progress()> start;  // if it is set, it is called as the work begins
  bool operator==(const Titrator& /*other*/) const { return true; }
};

// An input spec says what to open, and how.
struct InputSpec {
  std::vector<std::filesystem::path> files;
  const Sample* sample = kSamples.data();  // if there are no files; null for atoms that a program has handed over
  Molecule atoms;                          // those, if they are to be treated as a file's would be
  PreparationSettings preparation;
  std::optional<Unit> map_unit;
  std::optional<Index> only_frame;  // counting from 0
  std::optional<Solvation> solvation;
  Transform transform;             // from the files' coordinates to the scene's
  bool keeps_first_rules = false;  // as in Structure
  bool needs_bonds = true;         // if not, they are found only to check other frames
  Titrator titrator;
  Servers servers;
  Sharing sharing;  // only while all the ranks open this input together

  bool is_handed_over() const { return files.empty() && sample == nullptr; }
  bool has_added_water() const { return solvation || (atoms && atoms->is_solvated); }
  bool operator==(const InputSpec&) const = default;
};

// These texts are in the selection language. An empty one selects all, or for `aligned` the backbone.
struct Selections {
  std::string drawn, charged;
  std::string boxed;    // the atoms that the grid is laid around
  std::string aligned;  // the atoms that are superposed
  std::string part;     // one side of a complex; here an empty text selects none
  std::string partner;  // the other side, less any atoms of the part
  std::string over;     // the atoms whose surface is summed
  bool operator==(const Selections&) const = default;
};

// An entry is one thing that is open: a structure, a map from a file, or both.
struct Entry {
  InputSpec input;
  Molecule molecule;               // has positions; beside a map it may have no charges, or no atoms
  std::shared_ptr<const Map> map;  // or null
  Selections selections;           // for any job on it that has none of its own
  double net_charge = 0;
  std::shared_ptr<const Titration> titration;  // if it was titrated as it opened
  bool is_compared_file = false;               // it was opened only to be compared with the first entry
  bool operator==(const Entry&) const = default;
};

// The input's files by their roles, with any entry that it names by its code fetched.
FileSet files_of(const InputSpec& input);

// Reads the files, and prepares a structure that has no charges. With a pH and no states for that, it titrates the
// molecule first, and the entry's input then has the states.
Entry open_entry(const InputSpec& input);

// Those two steps, for an input with a pH.
Titration titration_of(InputSpec input, Device& device, const Progress& progress);
Entry open_titrated(InputSpec input, std::shared_ptr<const Titration> titration);

// The molecule as it is titrated: in its standard states, with its hydrogen bonds optimised, and with no box of water.
Molecule open_for_titration(InputSpec input);

// The entry at another pH, or with none in its standard states. It is titrated only if it has not been.
Entry at_ph(const Entry& entry, std::optional<double> ph, bool mean_charges, const Titrator& titrator);

// Opens an input that may differ from the entry's only in its pH, and then takes that one's titration.
Entry open_again(const Entry& entry, InputSpec input);

// The structure as its files give it, with nothing prepared.
Structure read_unprepared(const InputSpec& input);

// An entry of atoms that a program has made, which are taken as they are.
Entry entry_of(Structure structure);

// Refuses a structure whose map would be all zeros.
void require_field(const Structure& structure);
void require_field(const Entry& entry);  // but not atoms from a program, which may well sum no charge at all
bool has_field(const Structure& structure);

void require_frame(const Structure& structure, Index frame);

// What the user should know of how it was read and prepared, a line each.
std::vector<std::string> notes_on(const Structure& structure);

}  // namespace molvolt
