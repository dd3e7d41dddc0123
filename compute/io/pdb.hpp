#pragma once

#include <ostream>

#include "compute/core/structure.hpp"
#include "compute/io/line_reader.hpp"

namespace molvolt {

Structure read_pdb_frame(LineReader& reader);
Structure read_pdbqt_frame(LineReader& reader);

// For the wwPDB's files of assemblies, which have each copy as a model.
Structure read_pdb_models_together(const std::filesystem::path& path);
void write_pdb(std::ostream& out, const Structure& structure);

}  // namespace molvolt
