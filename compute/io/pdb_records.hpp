#pragma once

#include <optional>
#include <ostream>
#include <string>
#include <string_view>

#include "compute/core/structure.hpp"

// What PDB and PQR files have in common.
namespace molvolt {

// The OPM database and its PPM server turn a protein so that its membrane lies about z = 0, and say in a remark how
// thick it is. This gives nothing for any other remark.
std::optional<double> membrane_thickness_in(std::string_view remark);
std::string membrane_remark(double thickness);
void write_membrane_remark(std::ostream& out, const Structure& structure);  // if it has a membrane

// Hybrid-36 goes on from 9999 with A000, counting in base 36 (Grosse-Kunstleve, cci.lbl.gov/hybrid_36).
std::string from_hybrid36(std::string_view field);
std::string to_hybrid36(Index value, int width);

// The name as it stands from column 13 on, so that its element ends in column 14.
std::string aligned_name(const std::string& name, std::uint8_t element);

}  // namespace molvolt
