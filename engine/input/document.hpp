#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compute/core/map.hpp"
#include "compute/core/structure.hpp"

// What is worked on: from the user's files, or one of the samples in the binary.
namespace molvolt {

using Molecule = std::shared_ptr<const Structure>;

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

// What to open, and how.
struct InputSpec {
  std::vector<std::filesystem::path> files;
  const Sample* sample = kSamples.data();  // if there are no files
  PreparationSettings preparation;
  std::optional<Unit> map_unit;
  std::optional<Index> only_frame;            // counting from 0
  std::vector<std::filesystem::path> others;  // to compare with: a structure, a map, or both
  std::optional<Solvation> solvation;
};

struct Document {
  InputSpec input;
  Molecule molecule;               // has positions; beside a map it may have no charges, or no atoms
  std::shared_ptr<const Map> map;  // from a file; else null
  Molecule other;                  // to compare with; else null
  double net_charge = 0;           // of the molecule
};

// Reads the files, and prepares a structure that has no charges.
Document open_document(const InputSpec& input);

// With this map or structure to compare with, in place of any that it had.
Document with_others(Document document, const std::vector<std::filesystem::path>& paths);

void require_atoms(const Document& document);

// Refuses a structure whose map would be all zeros.
void require_field(const Structure& structure);
bool has_field(const Structure& structure);

void require_frame(const Structure& structure, Index frame);

// What the user should know of how it was read and prepared, a line each.
std::vector<std::string> notes_on(const Structure& structure);

std::string title_of(const Structure& structure);

}  // namespace molvolt
