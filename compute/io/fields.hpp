#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compute/core/text.hpp"
#include "compute/io/line_reader.hpp"

// Cutting lines into fields, and fields into numbers.
namespace molvolt {

std::string_view trimmed(std::string_view text);

std::vector<std::string_view> split(std::string_view text, std::string_view separators = kBlanks);

// A finite number and nothing else. Takes a plus sign, Fortran's D exponent and a decimal comma.
std::optional<double> parse_number(std::string_view field);

// These blame the reader's line for a field that is not what it should be. `what` names it in the message.
double number_in(const LineReader& reader, std::string_view field, std::string_view what, double limit);
Index count_in(const LineReader& reader, std::string_view field, std::string_view what, Index least, Index most);
Vec3d vector_in(const LineReader& reader, std::span<const std::string_view> fields, std::string_view what);  // in Å

void require_room_for_atom(const LineReader& reader, Index atoms_so_far);
// For formats that do not announce their atoms: counts the ATOM and HETATM lines of a large file's first frame, so that
// one that is over the limit is refused before it fills the memory.
void refuse_too_many_atom_lines(const std::filesystem::path& path);

// FortranNumbers reads a file's numbers line by line. They are either right-aligned in fields of a fixed width, where
// they may touch, or separated by any blanks. It remembers which, to notice a last number that is cut off.
class FortranNumbers {
 public:
  void append_line(const LineReader& reader, std::size_t width, std::vector<double>& numbers);

 private:
  Index lines_ = 0, lines_in_columns_ = 0;
};

}  // namespace molvolt
