#pragma once

#include <filesystem>
#include <optional>
#include <ostream>

#include "compute/core/sharing.hpp"
#include "compute/core/structure.hpp"
#include "compute/io/line_reader.hpp"

namespace molvolt {

Structure read_pqr(const std::filesystem::path& path);

// Gives the same. A large file is cut into parts, for this process's threads (0 for all cores) and for any other
// processes that share the work.
Structure read_pqr_in_parts(const std::filesystem::path& path, const Sharing& sharing, int threads);

// Reads the lines from the reader's place to `end`, and on to the next atom. Returns nothing if they cannot be read
// apart from the rest: if they hold a second frame, or alternate locations.
std::optional<Structure> read_pqr_part(LineReader& reader, Index end);
void warn_of_occupancies(Structure& structure);

void write_pqr(std::ostream& out, const Structure& structure);

}  // namespace molvolt
