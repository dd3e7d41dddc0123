// Tripos MOL2. An atom is
//
//   id  name  x  y  z  type  [substructure id  [substructure name  [charge  [status bits]]]]
//
// and a bond is
//
//   id  atom id  atom id  type  [status bits]
#include "compute/io/mol2.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <unordered_map>

#include "compute/core/elements.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"
#include "compute/io/fields.hpp"

namespace molvolt {
namespace {

using Fields = std::vector<std::string_view>;
enum AtomField : std::uint8_t { kId, kAtomName, kAtomX, kAtomY, kAtomZ, kType, kResidueId, kResidueName, kAtomCharge };

// A SYBYL type names its element ("C.ar", "Cl"). GAFF's and Amber's do not: "ca", "CA" and "na" are no metals.
std::uint8_t element_of(std::string_view type, std::string_view name, const Residue& residue) {
  const std::string_view symbol = type.substr(0, type.find('.'));
  const bool is_sybyl =
      symbol.size() < type.size() || (symbol.size() == 2 && std::isupper(static_cast<unsigned char>(symbol[0])) != 0 &&
                                      std::islower(static_cast<unsigned char>(symbol[1])) != 0);
  if (is_sybyl) return element_of_symbol(symbol);
  if (const std::string capitals = in_capitals(type); capitals == "CL" || capitals == "BR" || type.size() == 1)
    return element_of_symbol(type);
  return guess_element(name, residue.name);
}

// A protein's substructures are named like "ALA12", and a strand's like "DG7".
Residue residue_of(const Fields& fields) {
  Residue residue{.name = std::string(fields.size() > kResidueName ? fields[kResidueName] : "UNL"),
                  .number = std::string(fields.size() > kResidueId ? fields[kResidueId] : "1")};
  const std::size_t letters = std::min(residue.name.find_first_of("0123456789"), residue.name.size());
  const std::string stem = residue.name.substr(0, letters);
  const bool is_nucleotide = (letters == 1 || (letters == 2 && stem[0] == 'D')) &&
                             std::string_view("ACGTU").find(stem.back()) != std::string_view::npos &&
                             (residue.name.size() > 3 || residue.name.substr(letters) == residue.number);
  const std::size_t cut = is_nucleotide ? letters : 3;
  if (residue.name.size() > cut && residue.name.find_first_not_of("0123456789", cut) == std::string::npos) {
    residue.number = residue.name.substr(cut);
    residue.name.resize(cut);
  }
  return residue;
}

// The format's other types are du (dummy), un (unknown) and nc (not connected).
BondOrder bond_order_of(std::string_view type) {
  const std::string capitals = in_capitals(type);
  if (capitals == "1" || capitals == "AM") return BondOrder::single;  // "am" is an amide's C-N
  if (capitals == "2") return BondOrder::double_;
  if (capitals == "3") return BondOrder::triple;
  return capitals == "AR" ? BondOrder::aromatic : BondOrder::unknown;
}

// A Mol2Reader builds a structure from the first molecule of a MOL2 file.
class Mol2Reader {
 public:
  explicit Mol2Reader(const std::filesystem::path& path) : reader_(path) {}

  Structure read() && {
    structure_.source = reader_.file();
    while (reader_.next_with_text()) {
      const std::string_view line = trimmed(reader_.line());
      if (line.starts_with('#')) continue;
      if (line.starts_with('@')) {
        section_ = in_capitals(line.substr(line.find('>') + 1));
        molecules_ += section_ == "MOLECULE" ? 1 : 0;
      } else if (molecules_ == 1) {
        take_line(split(line));
      }
    }
    if (molecules_ == 0) throw InputError(reader_.file(), "there is no @<TRIPOS>MOLECULE record");
    finish();
    return std::move(structure_);
  }

 private:
  void take_line(const Fields& fields) {
    if (section_ == "ATOM") add_atom(fields);
    if (section_ == "BOND") add_bond(fields);
    if (section_ != "MOLECULE") return;
    no_charges_ |= in_capitals(fields[0]) == "NO_CHARGES";
    // The counts follow the name, which may be blank or a number.
    if (++header_lines_ > 2 ||
        !std::ranges::all_of(fields, [](std::string_view f) { return parse_number(f).has_value(); }))
      return;
    announced_atoms_ = parse_number(fields[0]).value_or(0);
    if (header_lines_ == 2 && announced_atoms_ > kMaxAtoms) require_room_for_atom(reader_, kMaxAtoms);
    announced_bonds_ = fields.size() > 1 ? parse_number(fields[1]).value_or(0) : 0;
  }

  void add_atom(const Fields& fields) {
    if (fields.size() <= kType)
      reader_.fail("the line has too few fields; an atom needs an id, a name, x, y, z and a type");
    require_room_for_atom(reader_, std::ssize(structure_.atoms));
    const bool charged = fields.size() > kAtomCharge && !no_charges_;
    if (!structure_.atoms.empty() && charged != structure_.has_charges)
      reader_.fail(charged ? "this atom has a charge, but those before it have none"
                           : "this atom has no charge, but those before it have");
    structure_.has_charges = charged;
    structure_.positions.push_back({number_in(reader_, fields[kAtomX], "x", kMaxCoordinate),
                                    number_in(reader_, fields[kAtomY], "y", kMaxCoordinate),
                                    number_in(reader_, fields[kAtomZ], "z", kMaxCoordinate)});

    const Residue residue = residue_of(fields);
    const auto [place, is_new] = residues_.try_emplace(
        fmt::format("{} {}", fields.size() > kResidueId ? fields[kResidueId] : "", describe(residue)),
        static_cast<int>(structure_.residues.size()));
    // A residue that starts all over again is another chain's.
    const bool again = !is_new && place->second != structure_.atoms.back().residue &&
                       first_names_[place->second] == fields[kAtomName] &&
                       !first_names_[place->second].starts_with('H');
    if (is_new || again) {
      place->second = static_cast<int>(structure_.residues.size());
      structure_.residues.push_back(residue);
      first_names_.emplace_back(fields[kAtomName]);
    }
    atoms_[std::string(fields[kId])] = static_cast<int>(structure_.atoms.size());
    structure_.atoms.push_back(
        {.name = std::string(fields[kAtomName]),
         .residue = place->second,
         .element = element_of(fields[kType], fields[kAtomName], residue),
         .charge = charged ? number_in(reader_, fields[kAtomCharge], "the charge", kMaxCharge) : 0});
  }

  void add_bond(const Fields& fields) {
    if (fields.size() < 4) reader_.fail("the line has too few fields; a bond needs an id, two atoms and a type");
    AtomPair bond{};
    for (int end = 0; end < 2; ++end) {
      const auto atom = atoms_.find(std::string(fields[1 + end]));
      if (atom == atoms_.end()) reader_.fail(fmt::format("there is no atom {}", excerpt(fields[1 + end])));
      bond[end] = atom->second;
    }
    if (bond[0] == bond[1]) reader_.fail("the atom is bonded to itself");
    structure_.bonds.push_back({bond[0], bond[1], bond_order_of(fields[3])});
  }

  void finish() {
    const auto atoms = static_cast<double>(structure_.atoms.size());
    const auto bonds = static_cast<double>(structure_.bonds.size());
    if (atoms == 0 || atoms != announced_atoms_ || bonds < announced_bonds_) {
      throw InputError(
          reader_.file(),
          fmt::format("the molecule announces {} atoms and {} bonds, but has {} and {}; is the file cut off?",
                      announced_atoms_, announced_bonds_, atoms, bonds));
    }
    structure_.frame_count = 1;
    if (molecules_ > 1) structure_.notes.push_back(fmt::format("only the first of {} molecules is read", molecules_));
  }

  LineReader reader_;
  Structure structure_;
  std::string section_;
  std::vector<std::string> first_names_;                   // of each residue's first atom
  std::unordered_map<std::string, int> atoms_, residues_;  // by their ids
  Index molecules_ = 0, header_lines_ = 0;
  double announced_atoms_ = 0, announced_bonds_ = 0;
  bool no_charges_ = false;
};

}  // namespace

Structure read_mol2(const std::filesystem::path& path) { return Mol2Reader(path).read(); }

}  // namespace molvolt
