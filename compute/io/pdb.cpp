// The wwPDB format 3.3, with the departures that simulation programs make: four-letter residue names, any serial
// number, residue numbers in hybrid-36 or of five digits, segments, and frames that END separates.
//
// gemmi reads the assemblies. The atoms are read here, because gemmi stops at the first END, takes a damaged
// coordinate for 0, reads "TIP3W" as residue TIP of chain 3W, and holds all frames in memory.
#include "compute/io/pdb.hpp"

#include <fmt/format.h>
#include <fmt/ostream.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <gemmi/pdb.hpp>
#include <utility>

#include "compute/core/elements.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"
#include "compute/io/fields.hpp"
#include "compute/io/gemmi_assemblies.hpp"
#include "compute/io/sites.hpp"

namespace molvolt {
namespace {

struct Columns {
  std::size_t first, last;  // counting from 1, as the format does
  std::string_view of(std::string_view line) const {
    return line.substr(std::min(first - 1, line.size()), last - first + 1);
  }
};

constexpr Columns kRecord{1, 6}, kName{13, 16}, kLocation{17, 17}, kResidue{18, 21}, kChain{22, 22}, kNumber{23, 26},
    kInsertion{27, 27}, kOccupancy{55, 60}, kSegment{73, 76}, kElement{77, 78}, kCharge{79, 80};
constexpr std::array<Columns, 3> kPosition{{{31, 38}, {39, 46}, {47, 54}}};

// Hybrid-36 goes on from 9999 with A000, counting in base 36 (Grosse-Kunstleve, cci.lbl.gov/hybrid_36).
constexpr Index hybrid36_offset(int width) {
  Index decimal = 10;
  Index first_letter = 10;
  for (int n = 1; n < width; ++n) decimal *= 10, first_letter *= 36;
  return first_letter - decimal;
}

std::string from_hybrid36(std::string_view field) {
  Index value = 0;
  if (field.size() != 4 || std::isupper(static_cast<unsigned char>(field[0])) == 0 ||
      std::from_chars(field.begin(), field.end(), value, 36).ptr != field.end())
    return std::string(field);
  return std::to_string(value - hybrid36_offset(4));
}

std::string to_hybrid36(Index value, int width) {
  std::string text = std::to_string(value);
  if (std::ssize(text) <= width) return text;
  const auto [end, error] = std::to_chars(text.data(), text.data() + width, value + hybrid36_offset(width), 36);
  return error == std::errc() && value > 0 ? in_capitals({text.data(), end}) : std::string(width, '*');
}

// A coordinate must be right-aligned and have a decimal point, so that a line that has slipped by a column does not
// pass.
std::optional<double> coordinate(std::string_view line, const Columns& columns) {
  const std::string_view field = columns.of(line);
  if (line.size() < columns.last || field.ends_with(' ') || field.find_first_of(".,") == std::string_view::npos)
    return std::nullopt;
  return parse_number(trimmed(field));
}

// Whether this is an atom's line with its keyword mistyped, or with something in front of it.
bool looks_like_atom(std::string_view line) {
  const std::size_t keyword = std::min(line.find("ATOM  "), line.find("HETATM"));
  if (keyword != std::string_view::npos) line.remove_prefix(keyword);
  return std::ranges::all_of(kPosition, [&](const Columns& at) { return coordinate(line, at).has_value(); });
}

// A PdbReader reads one frame of a PDB file, from where its LineReader stands.
class PdbReader {
 public:
  explicit PdbReader(LineReader& reader) : reader_(reader) {}

  Structure read() && {
    bool ended = false;
    while (!ended && reader_.next()) ended = take_line();
    Structure structure = std::move(sites_).finish(reader_.file());
    structure.cell = cell_;
    structure.membrane_thickness = membrane_thickness_;
    if (is_deposited_ && !ended) reader_.fail("the entry has no END record, so it is cut off");
    if (has_header_ && !ended) structure.notes.emplace_back("there is no END record, so the file may be cut off");
    if (!assembly_remarks_.empty())
      structure.assemblies = from_gemmi(gemmi::read_pdb_string(assembly_remarks_, reader_.file()).assemblies);
    return structure;
  }

 private:
  // Returns whether the line ends the frame.
  bool take_line() {
    const std::string_view line = reader_.line();
    const std::string record = in_capitals(trimmed(kRecord.of(trimmed(line))));
    if (record.starts_with("ATOM") || record == "HETATM") {
      const bool is_heading = sites_.size() == 0 && line.find_first_of("0123456789") == std::string_view::npos;
      if (!is_heading) add_atom(record == "HETATM");
    } else if (record == "END" || record == "ENDMDL" || record.starts_with("MODEL")) {
      return sites_.size() > 0;
    } else if (record.starts_with("TER")) {
      after_ter_ = true;
    } else if (record == "CRYST1") {
      const auto fields = split(trimmed(line).substr(6));
      const auto number = [&](std::size_t n) { return n < fields.size() ? parse_number(fields[n]).value_or(0) : 0; };
      cell_ = cell_of({number(0), number(1), number(2)}, {number(3), number(4), number(5)});
    } else if (record == "REMARK") {
      if (line.starts_with("REMARK 350")) assembly_remarks_.append(line).push_back('\n');
      take_membrane(line);
    } else if (record == "HEADER" || record == "REVDAT") {
      (record == "HEADER" ? has_header_ : is_deposited_) = true;
    } else if (reader_.is_cut_off() && !record.empty() &&
               (std::string_view("ATOM").starts_with(record) || std::string_view("HETATM").starts_with(record))) {
      reader_.fail("the file ends in the middle of an atom");
    } else if (record != "SIGATM" && !record.starts_with('#') && looks_like_atom(line)) {
      reader_.fail(fmt::format("this looks like an atom, but starts with {}, not ATOM or HETATM", excerpt(record)));
    }
    return false;
  }

  // The OPM database and its PPM server turn a protein so that its membrane lies about z = 0, and say how thick it is.
  void take_membrane(std::string_view remark) {
    constexpr std::string_view kWords = "1/2 OF BILAYER THICKNESS:";
    const std::size_t found = in_capitals(remark).find(kWords);
    if (found == std::string::npos) return;
    const double half = parse_number(trimmed(remark.substr(found + kWords.size()))).value_or(0);
    if (half > 0 && 2 * half <= kMaxMembraneThickness) membrane_thickness_ = 2 * half;
  }

  void add_atom(bool hetero) {
    const std::string_view line = reader_.line();
    const std::size_t size = std::min(line.find_last_not_of(kBlanks) + 1, kElement.last);
    if (reader_.is_cut_off() && size < std::max(last_size_, kPosition[2].last))
      reader_.fail("the file ends in the middle of an atom");
    last_size_ = size;
    require_room_for_atom(reader_, sites_.size());

    AtomSite site{
        .atom = {.name = std::string(trimmed(kName.of(line))), .element = element_of_symbol(kElement.of(line))},
        .residue = {.name = std::string(trimmed(kResidue.of(line))),
                    .chain = std::string(trimmed(kChain.of(line))),
                    .number = from_hybrid36(trimmed(kNumber.of(line))).append(trimmed(kInsertion.of(line))),
                    .segment = std::string(trimmed(kSegment.of(line))),
                    .hetero = hetero,
                    .starts_chain = std::exchange(after_ter_, false)},
        .position = position(),
        .location = {std::string(trimmed(kLocation.of(line)))[0],
                     static_cast<float>(std::clamp(parse_number(trimmed(kOccupancy.of(line))).value_or(1), 0.0, 1e6))}};
    if (site.atom.name.empty()) reader_.fail("the atom has no name in columns 13 to 16");
    if (const std::string_view charge = kCharge.of(line); charge.size() == 2 && charge[0] > '0' && charge[0] <= '9')
      site.atom.formal_charge = static_cast<std::int8_t>(charge[1] == '+'   ? charge[0] - '0'
                                                         : charge[1] == '-' ? '0' - charge[0]
                                                                            : 0);
    sites_.add(std::move(site));
  }

  Vec3d position() const {
    Vec3d result;
    for (int axis = 0; axis < 3; ++axis) {
      const Columns& columns = kPosition[axis];
      const std::optional<double> value = coordinate(reader_.line(), columns);
      if (!value || std::abs(*value) > kMaxCoordinate) {
        reader_.fail(
            fmt::format("columns {} to {} should hold {}, but hold {}; a PDB file's fields stand in fixed columns",
                        columns.first, columns.last, "xyz"[axis], excerpt(columns.of(reader_.line()))));
      }
      result[axis] = *value;
    }
    return result;
  }

  LineReader& reader_;
  std::optional<Cell> cell_;
  double membrane_thickness_ = 0;
  SiteCollector sites_;
  std::string assembly_remarks_;
  std::size_t last_size_ = 0;
  bool after_ter_ = false, has_header_ = false, is_deposited_ = false;
};

// Columns 23 to 27: the number, and the insertion code.
std::string number_field(const std::string& number) {
  Index value = 0;
  const char* end = std::from_chars(number.data(), number.data() + number.size(), value).ptr;
  return end == number.data() ? fmt::format("{:>4.4} ", number)
                              : fmt::format("{:>4}{:1.1}", to_hybrid36(value, 4), end);
}

// A large value gives up decimals to stay in its field.
std::string coordinate_field(double value) {
  for (int decimals = 3; decimals > 0; --decimals)
    if (std::string field = fmt::format("{:8.{}f}", value, decimals); field.size() == 8) return field;
  throw std::runtime_error(fmt::format("a coordinate of {:g} Å does not fit a PDB file; write a PQR file", value));
}

}  // namespace

Structure read_pdb_frame(LineReader& reader) { return PdbReader(reader).read(); }

void write_pdb(std::ostream& out, const Structure& structure) {
  if (structure.cell) {
    const Vec3d sides = lengths_of(*structure.cell);
    const Vec3d angles = degrees_of(*structure.cell);
    fmt::print(out, "CRYST1{:9.3f}{:9.3f}{:9.3f}{:7.2f}{:7.2f}{:7.2f} P 1           1\n", sides.x, sides.y, sides.z,
               angles.x, angles.y, angles.z);
  }
  for (Index i = 0; i < structure.charged(); ++i) {
    const Atom& atom = structure.atoms[i];
    const Residue& residue = structure.residues[atom.residue];
    if (i > 0 && residue.starts_chain && structure.atoms[i - 1].residue != atom.residue) out << "TER\n";
    const std::string element = atom.element == 0 ? "" : in_capitals(element_symbol(atom.element));
    const bool indented =
        atom.name.size() < 4 && element.size() < 2;  // so that the element stands in columns 13 and 14
    const Vec3d& at = structure.positions[i];
    fmt::print(out, "{:<6}{:>5} {:<4.4} {:<4.4}{:1.1}{}   {}{}{}  1.00  0.00      {:<4.4}{:>2}\n",
               residue.hetero ? "HETATM" : "ATOM", to_hybrid36(i + 1, 5), indented ? " " + atom.name : atom.name,
               fmt::format("{:>3}", residue.name), residue.chain, number_field(residue.number), coordinate_field(at.x),
               coordinate_field(at.y), coordinate_field(at.z),
               residue.chain.size() > 1 ? residue.chain : residue.segment, element);
  }
  out << "END\n";
}

}  // namespace molvolt
