// The wwPDB format 3.3, with the departures that simulation programs make: four-letter residue names, any serial
// number, residue numbers in hybrid-36 or of five digits, segments, and frames that END separates.
//
// gemmi reads the assemblies. The atoms are read here, because gemmi stops at the first END, takes a damaged
// coordinate for 0, reads "TIP3W" as residue TIP of chain 3W, and holds all frames in memory.
#include "compute/io/pdb.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <gemmi/pdb.hpp>
#include <map>
#include <set>
#include <utility>

#include "compute/core/elements.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"
#include "compute/io/fields.hpp"
#include "compute/io/gemmi_assemblies.hpp"
#include "compute/io/links.hpp"
#include "compute/io/pdb_records.hpp"
#include "compute/io/sites.hpp"

namespace molvolt {
namespace {

struct Columns {
  std::size_t first, last;  // counting from 1, as the format does
  std::string_view of(std::string_view line) const {
    return line.substr(std::min(first - 1, line.size()), last - first + 1);
  }
};

constexpr Columns kRecordField{1, 6}, kNameField{13, 16}, kLocationField{17, 17}, kResidueField{18, 21},
    kChainField{22, 22}, kNumberField{23, 26}, kInsertionField{27, 27}, kOccupancyField{55, 60}, kFactorField{61, 66},
    kSegmentField{73, 76}, kElementField{77, 78}, kChargeField{79, 80}, kSerialField{7, 11}, kSpaceGroupField{56, 66};
constexpr std::array<Columns, 3> kPositionField{{{31, 38}, {39, 46}, {47, 54}}};

struct LinkColumns {
  Columns name;  // none for a disulfide
  Columns chain, number, insertion, symmetry;
};
constexpr std::array<LinkColumns, 2> kDisulfideEnds{
    {{{}, {16, 16}, {18, 21}, {22, 22}, {60, 65}}, {{}, {30, 30}, {32, 35}, {36, 36}, {67, 72}}}};
constexpr std::array<LinkColumns, 2> kLinkEnds{{{kNameField, kChainField, kNumberField, kInsertionField, {60, 65}},
                                                {Columns{43, 46}, {52, 52}, {53, 56}, {57, 57}, {67, 72}}}};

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
  return std::ranges::all_of(kPositionField, [&](const Columns& at) { return coordinate(line, at).has_value(); });
}

// A PdbReader reads one frame of a PDB file, from where its LineReader stands.
class PdbReader {
 public:
  PdbReader(LineReader& reader, bool is_for_docking) : reader_(reader), is_for_docking_(is_for_docking) {}

  Structure read() && {
    bool ended = false;
    while (!ended && reader_.next()) ended = take_line();
    Structure structure = std::move(sites_).finish(reader_.file());
    structure.cell = cell_;
    structure.is_crystal = has_symmetry_ || is_deposited_;
    structure.links = find_links(structure, links_);
    structure.membrane_thickness = membrane_thickness_;
    if (is_deposited_ && !ended) reader_.fail("the entry has no END record, so it is cut off");
    if (has_header_ && !ended) structure.warn({"there is no END record, so the file may be cut off"});
    if (!assembly_remarks_.empty())
      structure.assemblies = from_gemmi(gemmi::read_pdb_string(assembly_remarks_, reader_.file()).assemblies);
    return structure;
  }

 private:
  // Returns whether the line ends the frame.
  bool take_line() {
    const std::string_view line = reader_.line();
    const std::string record = in_capitals(trimmed(kRecordField.of(trimmed(line))));
    if (record.starts_with("ATOM") || record == "HETATM") {
      const bool is_heading = sites_.size() == 0 && line.find_first_of("0123456789") == std::string_view::npos;
      if (!is_heading) add_atom(record == "HETATM");
    } else if (record == "END" || record == "ENDMDL" || record.starts_with("MODEL")) {
      return sites_.size() > 0;
    } else if (record.starts_with("TER")) {
      after_ter_ = true;
    } else if (record == "CRYST1") {
      take_cell(line);
    } else if (record == "SSBOND" || record == "LINK") {
      take_link(line, record == "LINK" ? kLinkEnds : kDisulfideEnds);
    } else if (record == "CONECT") {
      take_connections(line);
    } else if (record == "REMARK") {
      if (line.starts_with("REMARK 350")) assembly_remarks_.append(line).push_back('\n');
      membrane_thickness_ = membrane_thickness_in(line).value_or(membrane_thickness_);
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

  void take_cell(std::string_view line) {
    const auto fields = split(trimmed(line).substr(6));
    const auto number = [&](std::size_t n) { return n < fields.size() ? parse_number(fields[n]).value_or(0) : 0; };
    cell_ = cell_of({number(0), number(1), number(2)}, {number(3), number(4), number(5)});
    std::string group(kSpaceGroupField.of(line));
    std::erase(group, ' ');
    has_symmetry_ = !group.empty() && group != "P1";
  }

  // A link to an atom of another copy in the crystal is no bond within this file.
  void take_link(std::string_view line, const std::array<LinkColumns, 2>& ends) {
    const auto text = [&](const Columns& columns) { return std::string(trimmed(columns.of(line))); };
    if (text(ends[0].symmetry) != text(ends[1].symmetry)) return;
    NamedLink& link = links_.emplace_back();
    for (std::size_t n = 0; n < 2; ++n)
      link[n] = {false, text(ends[n].chain), from_hybrid36(text(ends[n].number)) + text(ends[n].insertion),
                 ends[n].name.first > 0 ? text(ends[n].name) : "SG"};
  }

  // Of CONECT's bonds only disulfides count. Distances show the rest, and many programs leave the serials stale.
  void take_connections(std::string_view line) {
    const auto sulfur = [&](std::size_t field) {
      return sulfurs_.find(trimmed(Columns{7 + 5 * field, 11 + 5 * field}.of(line)));
    };
    for (std::size_t field = 1; field <= 4 && sulfur(0) != sulfurs_.end(); ++field)
      if (sulfur(field) != sulfurs_.end()) links_.push_back({sulfur(0)->second, sulfur(field)->second});
  }

  // PDBQT has a charge and an AutoDock type where PDB has the segment and the element.
  void take_docking_fields(AtomSite& site) const {
    const auto fields = split(Columns{67, 100}.of(reader_.line()));
    if (fields.size() < 2) reader_.fail("a PDBQT atom needs its charge and its AutoDock type after column 66");
    const std::string_view type = fields.back();
    site.atom.charge = number_in(reader_, fields[fields.size() - 2], "the charge", kMaxCharge);
    const bool is_plain = type.size() == 2 && std::string_view("HD HS NA NS OA OS SA").find(type) % 3 == 0;
    site.atom.element =
        type == "A" || type.starts_with("CG") ? kCarbon : element_of_symbol(is_plain ? type.substr(0, 1) : type);
    site.atom.formal_charge = 0;
    site.residue.segment.clear();
  }

  void add_atom(bool hetero) {
    const std::string_view line = reader_.line();
    const std::size_t size = std::min(line.find_last_not_of(kBlanks) + 1, kElementField.last);
    if (reader_.is_cut_off() && size < std::max(last_size_, kPositionField[2].last))
      reader_.fail("the file ends in the middle of an atom");
    last_size_ = size;
    require_room_for_atom(reader_, sites_.size());

    AtomSite site{
        .atom = {.name = std::string(trimmed(kNameField.of(line))),
                 .element = element_of_symbol(kElementField.of(line)),
                 .b_factor = static_cast<float>(
                     std::clamp(parse_number(trimmed(kFactorField.of(line))).value_or(0), -1e6, 1e6))},
        .residue = {.name = std::string(trimmed(kResidueField.of(line))),
                    .chain = std::string(trimmed(kChainField.of(line))),
                    .number = from_hybrid36(trimmed(kNumberField.of(line))).append(trimmed(kInsertionField.of(line))),
                    .segment = std::string(trimmed(kSegmentField.of(line))),
                    .hetero = hetero,
                    .starts_chain = std::exchange(after_ter_, false),
                    .fills_column_21 = !trimmed(Columns{21, 21}.of(line)).empty()},
        .position = position(),
        .location = {
            std::string(trimmed(kLocationField.of(line)))[0],
            static_cast<float>(std::clamp(parse_number(trimmed(kOccupancyField.of(line))).value_or(1), 0.0, 1e6))}};
    if (site.atom.name.empty()) reader_.fail("the atom has no name in columns 13 to 16");
    if (const std::string_view charge = kChargeField.of(line);
        charge.size() == 2 && charge[0] > '0' && charge[0] <= '9')
      site.atom.formal_charge = static_cast<std::int8_t>(charge[1] == '+'   ? charge[0] - '0'
                                                         : charge[1] == '-' ? '0' - charge[0]
                                                                            : 0);
    if (is_for_docking_) take_docking_fields(site);
    if (site.atom.name == "SG")
      sulfurs_[std::string(trimmed(kSerialField.of(line)))] = {false, site.residue.chain, site.residue.number, "SG"};
    sites_.add(std::move(site));
  }

  Vec3d position() const {
    Vec3d result;
    for (int axis = 0; axis < 3; ++axis) {
      const Columns& columns = kPositionField[axis];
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
  bool is_for_docking_;
  std::optional<Cell> cell_;
  std::vector<NamedLink> links_;
  std::map<std::string, LinkEnd, std::less<>> sulfurs_;  // by serial
  double membrane_thickness_ = 0;
  SiteCollector sites_;
  std::string assembly_remarks_;
  std::size_t last_size_ = 0;
  bool after_ter_ = false, has_header_ = false, is_deposited_ = false, has_symmetry_ = false;
};

}  // namespace

Structure read_pdb_frame(LineReader& reader) { return PdbReader(reader, false).read(); }

Structure read_pdbqt_frame(LineReader& reader) {
  Structure structure = PdbReader(reader, true).read();
  structure.has_charges = true;
  structure.warn({"these are a docking program's charges, without nonpolar hydrogens; --prepare gives Amber's"});
  return structure;
}

Structure read_pdb_models_together(const std::filesystem::path& path) {
  LineReader reader(path);
  Structure whole = read_pdb_frame(reader);
  std::map<std::string, int> copies;  // of each chain so far
  for (const Residue& residue : whole.residues) copies[residue.chain] = 1;
  for (Structure model; !(model = read_pdb_frame(reader)).atoms.empty();) {
    require_room_for_atom(reader,
                          2 * (std::ssize(whole.atoms) + std::ssize(model.atoms)));  // hydrogens will double them
    for (Atom& atom : model.atoms) {
      atom.residue += static_cast<int>(whole.residues.size());
      whole.atoms.push_back(std::move(atom));
    }
    std::ranges::copy(model.positions, std::back_inserter(whole.positions));
    std::set<std::string> chains;
    model.residues.front().starts_chain = true;
    for (Residue& residue : model.residues) {
      if (chains.insert(residue.chain).second) ++copies[residue.chain];
      residue.chain = chain_of_copy(residue.chain, copies[residue.chain]);
      whole.residues.push_back(std::move(residue));
    }
  }
  return whole;
}

}  // namespace molvolt
