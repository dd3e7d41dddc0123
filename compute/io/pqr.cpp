// PQR, as APBS defines it, has no fixed columns:
//
//   ATOM|HETATM  serial  name  residue  [chain]  number  x  y  z  charge  radius  [element]
//
// Many programs write PDB's columns all the same, and there neighbouring fields can touch. So a line
// is read from its right-hand end, where the numbers are, and fields that touch are parted.
#include "compute/io/pqr.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "compute/core/elements.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"
#include "compute/io/fields.hpp"
#include "compute/io/pdb_records.hpp"
#include "compute/io/text_frames.hpp"

namespace molvolt {
namespace {

using Fields = std::vector<std::string_view>;
constexpr auto kNone = std::string_view::npos;
constexpr std::string_view kDigits = "0123456789";
constexpr std::array<const char*, 5> kNumberNames{"x", "y", "z", "charge", "radius"};
constexpr const char* kLayout =
    "an atom needs a serial, name, residue name, residue number, x, y, z, charge and radius";

bool is_letter(char c) { return std::isalpha(static_cast<unsigned char>(c)) != 0; }

// A comma separates fields if it is the first separator on the line; otherwise it is a decimal comma.
Fields fields_of(std::string_view line) {
  const std::string_view record_on =
      trimmed(line).substr(std::min(trimmed(line).find_first_of(" \t,;|"), trimmed(line).size()));
  Fields fields = split(line, trimmed(record_on).starts_with(',') ? " \t," : " \t;|");
  for (std::string_view& field : fields)
    if (field.size() >= 2 && field.starts_with('"') && field.ends_with('"')) field = field.substr(1, field.size() - 2);
  std::erase(fields, "");
  return fields;
}

// "-45.031-100.492" or "12.3451000.000" become two fields. Columns have three decimals.
void split_touching_numbers(std::string_view field, Fields& parts) {
  for (std::size_t point = field.find('.'); point != kNone; point = field.find('.')) {
    const std::size_t next_point = field.find('.', point + 1);
    if (next_point == kNone) break;
    const std::size_t sign = field.rfind('-', next_point);
    const std::size_t cut = sign != kNone && sign > point ? sign : point + 4;
    if (cut >= next_point || !parse_number(field.substr(0, cut))) break;
    parts.push_back(field.substr(0, cut));
    field.remove_prefix(cut);
  }
  parts.push_back(field);
}

bool is_residue_number(std::string_view field) {
  return field.find_first_of(kDigits) != kNone && field.find_first_of(".,") == kNone;
}

// As "C", "Cl" or "O1-". "NaN" and "Inf" are too long.
bool is_element_field(std::string_view field) {
  return is_letter(field.front()) && std::ranges::count_if(field, is_letter) <= 2 && field.size() <= 4;
}

// A chain may be a digit, but a longer number there is a residue number with a field too many after it.
bool is_chain(std::string_view field) { return field.size() == 1 || !parse_number(field); }

// The names may differ by the letter of an alternate location in front of one of them.
bool continues_residue(const Residue& a, const Residue& b) {
  return a.chain == b.chain && a.number == b.number && (a.name.ends_with(b.name) || b.name.ends_with(a.name));
}

// An AtomLine is what one ATOM or HETATM line of a PQR file says.
struct AtomLine {
  Atom atom;
  Residue residue;
  Vec3d position;
  char location = 0;  // PDB's column 17: an alternate location, or the start of a name such as NALA
};

// A PqrReader reads one frame of a PQR file, from where its LineReader stands.
class PqrReader {
 public:
  explicit PqrReader(LineReader& reader) : reader_(reader), structure_{.source = reader.file(), .has_charges = true} {}

  Structure read() && {
    while (!ended_ && reader_.next()) take_line();
    warn_of_occupancies(structure_);
    if (later_locations_ > 0)
      structure_.notes.push_back(
          fmt::format("{} atom lines are left out: they give a second location to an atom", later_locations_));
    return std::move(structure_);
  }

  std::optional<Structure> read_part(Index end) && {
    while (!ended_ && reader_.mark().offset < end && reader_.next()) take_line();
    const std::size_t own = structure_.atoms.size();
    while (!ended_ && structure_.atoms.size() == own && reader_.next()) take_line();
    if (!locations_.empty() || (ended_ && !PqrReader(reader_).read().atoms.empty())) return std::nullopt;
    return std::move(structure_);
  }

 private:
  void take_line() {
    Fields fields = fields_of(reader_.line());
    if (fields.empty()) return;
    const std::string record = in_capitals(fields[0]);
    if (record == "END" || record == "ENDMDL" || record == "MODEL") {
      ended_ = !structure_.atoms.empty();
      return;
    }
    if (record == "REMARK")
      structure_.membrane_thickness = membrane_thickness_in(reader_.line()).value_or(structure_.membrane_thickness);
    after_ter_ |= record.starts_with("TER");
    const std::size_t keyword = record.starts_with("ATOM") ? 4 : record.starts_with("HETATM") ? 6 : 0;
    const bool touches_serial = keyword > 0 && record.find_first_of("0123456789*", keyword) != kNone;
    if (keyword == 0 || (record.size() > keyword && !touches_serial)) {
      refuse_if_atom(record, fields);
      return;
    }
    const bool heading = structure_.atoms.empty() && std::ranges::none_of(fields, [](std::string_view field) {
                           return field.find_first_of(".,") != kNone && parse_number(field);
                         });
    if (heading && (fields.size() < 2 || !parse_number(fields[1])) && !touches_serial) return;  // "Atom charges of ..."
    fields.erase(fields.begin(), fields.begin() + (touches_serial ? 1 : std::min<Index>(2, std::ssize(fields))));
    add(parse_atom(std::move(fields)));
  }

  // Other records are skipped, but never one that may be an atom with its keyword mistyped or lost.
  void refuse_if_atom(const std::string& record, const Fields& fields) const {
    for (const std::string_view known :
         {"REMARK", "CRYST", "SCALE", "ORIGX", "MTRIX", "SIGATM", "TITLE", "HEADER", "#"})
      if (record.starts_with(known)) return;
    Fields parts;
    for (const std::string_view field : fields) split_touching_numbers(field, parts);
    const auto is_decimal = [](std::string_view part) { return part.find('.') != kNone && parse_number(part); };
    if (std::ranges::count_if(parts, is_decimal) >= 4)
      reader_.fail(fmt::format("this looks like an atom, but starts with {}, not ATOM or HETATM", excerpt(fields[0])));
  }

  // `fields` start at the atom's name.
  AtomLine parse_atom(Fields fields) {
    AtomLine line;
    if (!fields.empty() && is_element_field(fields.back())) {
      line.atom.element = element_of_symbol(fields.back());
      fields.pop_back();
    }
    Fields numbers;
    numbers.reserve(kNumberNames.size());
    while (numbers.size() < kNumberNames.size() && !fields.empty()) {
      const Index later = std::ssize(numbers);
      split_touching_numbers(fields.back(), numbers);
      std::rotate(numbers.begin(), numbers.begin() + later, numbers.end());
      fields.pop_back();
    }
    if (numbers.size() != kNumberNames.size() || fields.size() < 2 || fields.size() > 5)
      reader_.fail(fmt::format("the line has too {} fields; {}", fields.size() < 2 ? "few" : "many", kLayout));
    parse_names(fields, line);
    check_chain_column(line.residue, numbers[0]);
    parse_numbers(numbers, line);
    if (line.atom.element == 0) line.atom.element = guess_element(line.atom.name, line.residue.name);
    return line;
  }

  void parse_names(Fields fields, AtomLine& line) const {
    std::string_view insertion;
    if (fields.size() >= 4 && fields.back().size() == 1 && is_letter(fields.back().front()) &&
        is_residue_number(fields[fields.size() - 2])) {
      insertion = fields.back();
      fields.pop_back();
    }
    std::string_view number = fields.back();
    if (!is_residue_number(number))
      reader_.fail(fmt::format("{} stands where the residue number should; {}", excerpt(number), kLayout));
    // In PDB's columns the name ends at the 16th, and the residue may follow at once.
    if (const Index at = column_of(fields[0]); at >= 12 && at < 16 && at + std::ssize(fields[0]) >= 20) {
      fields.insert(fields.begin() + 1, fields[0].substr(16 - at));
      fields[0] = fields[0].substr(0, 16 - at);
    }
    if (fields.size() < 3) reader_.fail(fmt::format("the line has too few fields; {}", kLayout));
    if (fields[1].size() == 4 && column_of(fields[1]) == 16) line.location = fields[1].front();
    if (fields.size() > 4 || (fields.size() == 4 && !is_chain(fields[2])))
      reader_.fail(fmt::format("the line has too many fields; {}", kLayout));
    if (fields.size() == 4) {
      line.residue.chain = fields[2];
    } else if (is_letter(number.front())) {  // "B1000"
      line.residue.chain = number.substr(0, 1);
      number.remove_prefix(1);
    }
    line.atom.name = fields[0];
    line.residue.name = fields[1];
    line.residue.number = fmt::format("{}{}", number, insertion);
  }

  Index column_of(std::string_view field) const { return field.data() - reader_.line().data(); }

  // With a digit for a chain, a line that has lost a number looks like a line with no chain.
  void check_chain_column(const Residue& residue, std::string_view x) {
    if (residue.chain.empty() && residue.number == last_chain_ && x.find_first_of(".,") == kNone)
      reader_.fail(fmt::format("the line has too few fields; {}", kLayout));
    last_chain_ = residue.chain;
  }

  void parse_numbers(const Fields& fields, AtomLine& line) const {
    constexpr std::array kLimits{kMaxCoordinate, kMaxCoordinate, kMaxCoordinate, kMaxCharge, kMaxRadius};
    std::array<double, kNumberNames.size()> values{};
    for (std::size_t n = 0; n < values.size(); ++n)
      values[n] = number_in(reader_, fields[n], kNumberNames[n], kLimits[n]);
    if (values[4] < 0)
      reader_.fail(fmt::format("the radius is {:g}; it cannot be negative, and it comes after the charge", values[4]));
    line.position = {values[0], values[1], values[2]};
    line.atom.charge = values[3];
    line.atom.radius = values[4];
  }

  // An atom that comes again under another letter would have its charge counted twice.
  bool is_later_location(const AtomLine& line) {
    if (line.location == 0) return false;
    const std::string atom = fmt::format("{} {} {}", line.residue.chain, line.residue.number, line.atom.name);
    const auto [first, is_new] = locations_.try_emplace(atom, line.location, line.position);
    constexpr double kFarthest = 15;  // Å; numbers start again in files with no chains
    if (is_new || first->second.first == line.location || length(first->second.second - line.position) > kFarthest) {
      first->second = {line.location, line.position};
      return false;
    }
    ++later_locations_;
    return true;
  }

  void add(AtomLine line) {
    require_room_for_atom(reader_, std::ssize(structure_.atoms));
    if (is_later_location(line)) return;
    line.residue.starts_chain = std::exchange(after_ter_, false);
    if (structure_.residues.empty() || !continues_residue(structure_.residues.back(), line.residue))
      structure_.residues.push_back(std::move(line.residue));
    line.atom.residue = static_cast<int>(structure_.residues.size()) - 1;
    structure_.atoms.push_back(std::move(line.atom));
    structure_.positions.push_back(line.position);
  }

  LineReader& reader_;
  Structure structure_;
  std::string last_chain_;
  std::unordered_map<std::string, std::pair<char, Vec3d>> locations_;
  Index later_locations_ = 0;
  bool ended_ = false, after_ter_ = false;
};

}  // namespace

void warn_of_occupancies(Structure& structure) {
  if (structure.atoms.size() > 20 && std::ranges::all_of(structure.atoms, [](const Atom& a) { return a.charge == 1; }))
    structure.warn({"every charge is 1, as a PDB file's occupancies would be; is this really a PQR file?"});
}

std::optional<Structure> read_pqr_part(LineReader& reader, Index end) { return PqrReader(reader).read_part(end); }

Structure read_pqr(const std::filesystem::path& path) {
  return read_text_frames(path, [](LineReader& reader) { return PqrReader(reader).read(); });
}

}  // namespace molvolt
