#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "compute/model/structure.hpp"

// The structure on show: from the user's files, or one of the samples in the binary.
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

Molecule open_files(std::span<const std::filesystem::path> paths);
Molecule open_sample(const Sample& sample);

std::string title_of(const Structure& structure);

}  // namespace molvolt
