// MDL's SD files, whose records RDKit reads, and files of one SMILES a line.
#include "compute/io/sdf.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "compute/chemistry/rdkit.hpp"
#include "compute/core/elements.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"
#include "compute/core/text.hpp"
#include "compute/io/fields.hpp"
#include "compute/io/line_reader.hpp"

namespace molvolt {
namespace {

constexpr int kMostAtomsInRecord = 2000, kMostAtomsToShape = 300;
constexpr std::size_t kMostLinesInRecord = 20'000, kLongestSmiles = 2000;

class StoredPoses final : public Trajectory {
 public:
  std::vector<Vec3d> read(Index frame) override { return poses[frame]; }
  std::vector<std::vector<Vec3d>> poses;
};

bool is_same_molecule(const Compound& first, const Compound& second) {
  const auto same_atom = [](const Compound::Atom& a, const Compound::Atom& b) {
    return a.element == b.element && a.hydrogens == b.hydrogens;
  };
  const auto same_bond = [](const Compound::Bond& a, const Compound::Bond& b) {
    return std::minmax(a.first, a.second) == std::minmax(b.first, b.second);
  };
  return first.charge() == second.charge() && std::ranges::equal(first.atoms, second.atoms, same_atom) &&
         std::ranges::is_permutation(first.bonds, second.bonds, same_bond);
}

Structure structure_of(Compound compound, const std::filesystem::path& path, bool needs_shape) {
  Structure structure{
      .source = path.string(), .residues = {{.name = "UNL", .number = "1", .hetero = true}}, .frame_count = 1};
  compound.name = "UNL";
  if (needs_shape && compound.size() > kMostAtomsToShape)
    throw std::runtime_error(fmt::format("a molecule with no shape may have {} atoms", kMostAtomsToShape));
  if (needs_shape && compound.molecules().size() > 1)
    throw std::runtime_error("it is a salt or a mixture, and has no shape; keep only the molecule that you want");
  structure.positions = needs_shape ? geometries().conformation(compound) : compound.positions();
  structure.is_generated = needs_shape;
  if (needs_shape)
    structure.notes.emplace_back("the file gives no shape, so the molecule has one of its possible conformations");
  for (const Compound::Atom& atom : compound.atoms)
    structure.atoms.push_back(
        {.name = atom.name, .element = atom.element, .formal_charge = static_cast<std::int8_t>(atom.charge)});
  for (const Compound::Bond& bond : compound.bonds)
    structure.bonds.push_back({bond.first, bond.second, static_cast<BondOrder>(bond.order)});
  const bool has_all_hydrogens = std::ranges::none_of(compound.atoms, &Compound::Atom::hydrogens);
  structure.definitions = {{compound.with_hydrogens_counted(), title_of(structure), true, has_all_hydrogens}};
  return structure;
}

Structure structure_of_smiles(const std::string& smiles, const std::filesystem::path& path) {
  try {
    if (smiles.size() > kLongestSmiles)
      throw std::runtime_error(fmt::format("it has over {} characters", kLongestSmiles));
    return structure_of(patterns().from_smiles(smiles), path, true);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("the SMILES {} cannot be used: {}", excerpt(smiles), error.what()));
  }
}

// A RecordText is one record of an SD file.
struct RecordText {
  std::string table;            // the connection table, from the three lines of its header on; empty at the file's end
  Index line = 0;               // of its counts
  std::vector<double> charges;  // from the field that RDKit and OpenFF write them in
};

void read_charges(LineReader& reader, std::vector<double>& charges) {
  if (!reader.next_with_text()) return;
  do {
    if (reader.line().starts_with('>') || reader.line().starts_with("$$$$")) return reader.put_back();
    for (const std::string_view field : split(reader.line()))
      charges.push_back(number_in(reader, field, "a partial charge", kMaxCharge));
  } while (std::ssize(charges) <= kMostAtomsInRecord && reader.next_with_text());
}

void give_charges(Structure& structure, std::span<const double> charges) {
  if (std::ranges::count(charges, 0) == std::ssize(charges)) return;
  if (charges.size() != structure.atoms.size())
    throw std::runtime_error(fmt::format("it has {} for {}", counted(std::ssize(charges), "partial charge"),
                                         counted(std::ssize(structure.atoms), "atom")));
  if (!structure.definitions[0].states_hydrogens)
    return structure.warn({"its partial charges are not used, since it lacks hydrogens"});
  structure.has_charges = true;
  for (std::size_t n = 0; n < charges.size(); ++n) structure.atoms[n].charge = charges[n];
}

// Editors lose or add blank lines in the header, so the line of counts is looked for.
RecordText next_record(LineReader& reader) {
  std::vector<std::string> header;
  RecordText record;
  std::string& table = record.table;
  bool has_ended = false;
  for (std::size_t lines = 0; reader.next() && !reader.line().starts_with("$$$$");) {
    const std::string_view line = reader.line();
    if (has_ended && line.starts_with('>') && in_capitals(line).find("<ATOM.DPROP.PARTIALCHARGE>") != std::string::npos)
      read_charges(reader, record.charges);
    if (has_ended) continue;
    if (++lines > kMostLinesInRecord) reader.fail(fmt::format("a record may have {} atoms", kMostAtomsInRecord));
    if (!table.empty()) {
      if (!trimmed(line).empty()) table.append(line).push_back('\n');
      has_ended = in_capitals(line).starts_with("M  END");
    } else if (const std::string counts = in_capitals(trimmed(line));
               counts.ends_with("V2000") || counts.ends_with("V3000") ||
               (lines == 4 && counts.size() > 5 && counts.find_first_not_of(" 0123456789") == std::string::npos)) {
      const bool says_flat = std::ranges::any_of(header, [](const std::string& text) { return text.find("2D") == 20; });
      table = fmt::format("\n{:20}{}\n\n{}\n", "", says_flat ? "2D" : "", line);
      record.line = reader.number();
    } else if (!trimmed(line).empty()) {
      header.emplace_back(line);
    }
  }
  if (table.empty() && !header.empty()) reader.fail("the record has no line of counts that ends in V2000 or V3000");
  if (!table.empty() && !has_ended) reader.fail("the record has no line \"M  END\", so it is cut off");
  return record;
}

}  // namespace

Structure read_sdf(const std::filesystem::path& path) {
  LineReader reader(path);
  Structure structure;
  Compound first;
  const auto frames = std::make_shared<StoredPoses>();
  std::vector<double> first_charges;
  std::vector<Index> others;  // counting from 1
  Index records = 0, with_other_charges = 0;
  for (RecordText text = next_record(reader); !text.table.empty(); text = next_record(reader)) {
    ++records;
    try {
      MolRecord record = geometries().read_record(text.table);
      const std::vector<Vec3d> positions = record.compound.positions();
      if (record.compound.size() > kMostAtomsInRecord)
        throw std::runtime_error(fmt::format("it has over {} atoms", kMostAtomsInRecord));
      if (!std::ranges::all_of(positions, [](const Vec3d& at) { return length(at) < kMaxCoordinate; }))
        throw std::runtime_error("a coordinate is past the limit, or no number");
      if (first.atoms.empty()) {
        first = record.compound;
        structure = structure_of(first, path, record.is_flat);
        give_charges(structure, first_charges = text.charges);
        frames->poses.push_back(structure.positions);
      } else if (!record.is_flat && is_same_molecule(first, record.compound)) {
        frames->poses.push_back(positions);
        with_other_charges += !text.charges.empty() && text.charges != first_charges ? 1 : 0;
      } else {
        others.push_back(records);
      }
    } catch (const std::runtime_error& error) {
      throw InputError(reader.file(), text.line, fmt::format("this molecule cannot be used: {}", error.what()));
    }
    if (std::ssize(frames->poses) * first.size() > kMaxAtoms)
      reader.fail(fmt::format("the poses have over {} atoms together", kMaxAtoms));
  }
  if (first.atoms.empty()) throw InputError(reader.file(), "there is no molecule");
  structure.frame_count = std::ssize(frames->poses);
  if (structure.frame_count > 1) structure.frames = frames;
  if (constexpr std::size_t kMostNamed = 10; !others.empty())
    structure.warn(
        {fmt::format("only the first molecule is read, and not {} of others, or with the atoms in another order "
                     "({}{}); the frames are "
                     "numbered without those",
                     counted(std::ssize(others), "record"),
                     fmt::join(std::span(others).first(std::min(others.size(), kMostNamed)), ", "),
                     others.size() > kMostNamed ? ", …" : "")});
  if (with_other_charges > 0)
    structure.warn({fmt::format("all poses have the first one's partial charges, though the file gives others for {}",
                                counted(with_other_charges, "pose"))});
  return structure;
}

Structure read_smiles(const std::filesystem::path& path) {
  if (is_typed_smiles(path)) return structure_of_smiles(path.string().substr(kTypedSmiles.size()), path);
  LineReader reader(path);
  Structure structure;
  Index others = 0;
  while (reader.next_with_text()) {
    const std::string smiles(split(reader.line(), " \t,;").empty() ? "#" : split(reader.line(), " \t,;")[0]);
    if (smiles.starts_with('#') || in_capitals(smiles).ends_with("SMILES")) continue;  // a comment or a heading
    if (!structure.atoms.empty()) {
      ++others;
      continue;
    }
    try {
      structure = structure_of_smiles(smiles, path);
    } catch (const std::runtime_error& error) {
      reader.fail(error.what());
    }
  }
  if (structure.atoms.empty()) throw InputError(reader.file(), "there is no SMILES");
  if (others > 0) structure.warn({fmt::format("only the first of {} molecules is read", others + 1)});
  return structure;
}

}  // namespace molvolt
