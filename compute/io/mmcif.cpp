// PDBx/mmCIF. gemmi parses the syntax. The atom_site table is taken row by row, so that atoms
// keep their order and only the coordinates and names are required. The author's names and numbers are preferred.
#include "compute/io/mmcif.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <gemmi/numb.hpp>
#include <gemmi/read_cif.hpp>
#include <set>
#include <utility>

#include "compute/core/elements.hpp"
#include "compute/core/limits.hpp"
#include "compute/io/binary_cif.hpp"
#include "compute/io/fields.hpp"
#include "compute/io/line_reader.hpp"
#include "compute/io/matching.hpp"
#include "compute/io/mmcif_header.hpp"
#include "compute/io/sites.hpp"

namespace molvolt {
namespace {

namespace cif = gemmi::cif;

enum Column : std::uint8_t {
  kX,
  kY,
  kZ,
  kGroup,
  kSymbol,
  kAuthName,
  kName,
  kAuthResidue,
  kResidue,
  kAuthChain,
  kSegment,
  kAuthNumber,
  kNumber,
  kInsertion,
  kLocation,
  kOccupancy,
  kCharge,
  kModel,
  kIsotropicFactor
};

cif::Table atom_sites(cif::Block& block) {
  return block.find("_atom_site.",
                    {"Cartn_x", "Cartn_y", "Cartn_z", "?group_PDB", "?type_symbol", "?auth_atom_id", "?label_atom_id",
                     "?auth_comp_id", "?label_comp_id", "?auth_asym_id", "?label_asym_id", "?auth_seq_id",
                     "?label_seq_id", "?pdbx_PDB_ins_code", "?label_alt_id", "?occupancy", "?pdbx_formal_charge",
                     "?pdbx_PDB_model_num", "?B_iso_or_equiv"});
}

// Lines above the first block are taken for a title, and blanked so that gemmi's line numbers stay right. `is_unclosed`
// is set if the file ends on an atom, without the "#" that should close its table.
cif::Document parse(LineReader& reader, bool& is_unclosed) {
  std::string text;
  for (bool begun = false; reader.next(); text += '\n') {
    begun = begun || in_capitals(trimmed(reader.line())).starts_with("DATA_");
    if (begun) text += reader.line();
  }
  if (text.find_first_not_of('\n') == std::string::npos)
    throw InputError(reader.file(), "there is no data_ block; this is not an mmCIF file");
  // The wwPDB closes each table with a "#".
  const std::string_view last_line =
      std::string_view(text).substr(text.rfind('\n', text.find_last_not_of(" \t\n")) + 1);
  is_unclosed =
      text.find("\n#") != std::string::npos && (last_line.starts_with("ATOM") || last_line.starts_with("HETATM"));
  try {
    return gemmi::read_cif_from_memory(text.data(), text.size(), "");
  } catch (const std::runtime_error& error) {
    std::string_view what = error.what();  // as ":12:0(345): Wrong number of values in loop _atom_site.*"
    Index line = 0;
    std::from_chars(what.begin() + (what.starts_with(':') ? 1 : 0), what.end(), line);
    if (const std::size_t words = what.find(": "); words != std::string_view::npos) what.remove_prefix(words + 2);
    const std::string message = fmt::format("the mmCIF is damaged or cut off ({})", what);
    throw line > 0 ? InputError(reader.file(), line, message) : InputError(reader.file(), message);
  }
}

AtomSite site_of(const cif::Table::Row& row) {
  const auto text = [&](Column column) { return row.has2(column) ? row.str(column) : ""; };
  const auto either = [&](Column best, Column other) { return text(row.has2(best) ? best : other); };
  const auto number = [&](Column column, double otherwise) { return cif::as_number(text(column), otherwise); };
  return {
      .atom = {.name = either(kAuthName, kName),
               .element = element_of_symbol(text(kSymbol)),
               .formal_charge = static_cast<std::int8_t>(std::clamp(number(kCharge, 0), -9.0, 9.0)),
               .b_factor = static_cast<float>(std::clamp(number(kIsotropicFactor, 0), -1e6, 1e6))},
      .residue = {.name = either(kAuthResidue, kResidue),
                  .chain = either(kAuthChain, kSegment),
                  .number = either(kAuthNumber, kNumber) + text(kInsertion),
                  .segment = text(kSegment),
                  .hetero = in_capitals(text(kGroup)) == "HETATM"},
      .position = {number(kX, NAN), number(kY, NAN), number(kZ, NAN)},
      .location = {std::string(text(kLocation))[0], static_cast<float>(std::clamp(number(kOccupancy, 1), 0.0, 1e6))}};
}

std::vector<Structure> read_models(cif::Table& table, const std::string& file) {
  if (std::cmp_greater(table.length(), kMaxAtoms))
    throw InputError(file, fmt::format("the file is over the limit of {} atoms", kMaxAtoms));
  std::vector<SiteCollector> collectors;
  std::unordered_map<std::string, std::size_t> places;  // by the model's number
  Index count = 0;
  for (const cif::Table::Row row : table) {
    AtomSite site = site_of(row);
    ++count;
    if (site.atom.name.empty())
      throw InputError(file, fmt::format("atom {} has no label_atom_id or auth_atom_id", count));
    const auto [place, is_new] = places.try_emplace(row.has(kModel) ? row[kModel] : "", collectors.size());
    if (is_new) collectors.emplace_back();
    collectors[place->second].add(std::move(site));
  }
  std::vector<Structure> models;
  models.reserve(collectors.size());
  for (SiteCollector& collector : collectors) {
    models.push_back(std::move(collector).finish(file));
    require_usable(models.back().positions, file, std::ssize(models) - 1);
  }
  return models;
}

void refuse_if_chains_are_missing(cif::Block& block, const Structure& structure) {
  std::set<std::string> present;
  for (const Residue& residue : structure.residues) present.insert(residue.segment);
  for (const std::string& id : block.find_values("_struct_asym.id")) {
    if (!present.contains(cif::as_string(id)))
      throw InputError(structure.source,
                       fmt::format("the file is cut off: its atoms end before those of its chain {}", excerpt(id)));
  }
}

// A ModelTrajectory holds the positions of an mmCIF file's models in memory. A model with other atoms than the first is
// refused only when it is read.
class ModelTrajectory final : public Trajectory {
 public:
  explicit ModelTrajectory(const std::vector<Structure>& models) : file_(models[0].source) {
    for (const Structure& model : models) {
      const bool same = std::ranges::equal(model.atoms, models[0].atoms, {}, &Atom::name, &Atom::name);
      positions_.push_back(same ? model.positions : std::vector<Vec3d>{});
    }
  }

  std::vector<Vec3d> read(Index frame) override {
    if (positions_[frame].empty())
      throw InputError(file_, fmt::format("frame {} has other atoms than the first", frame + 1));
    return positions_[frame];
  }
  std::optional<Cell> cell(Index /*frame*/) override { return shared_cell; }

  std::optional<Cell> shared_cell;

 private:
  std::string file_;
  std::vector<std::vector<Vec3d>> positions_;
};

Structure structure_in(cif::Document document, const std::string& file, bool is_unclosed) {
  const auto has_atoms = [](cif::Block& block) { return atom_sites(block).length() > 0; };
  const auto block = std::ranges::find_if(document.blocks, has_atoms);
  if (block == document.blocks.end())
    throw InputError(file, "there is no _atom_site table with Cartn_x, Cartn_y and Cartn_z");
  cif::Table table = atom_sites(*block);
  std::vector<Structure> models = read_models(table, file);
  const auto frames = models.size() > 1 ? std::make_shared<ModelTrajectory>(models) : nullptr;

  Structure structure = std::move(models[0]);
  if (is_unclosed) refuse_if_chains_are_missing(*block, structure);
  read_mmcif_header(*block, structure);
  if (frames) frames->shared_cell = structure.cell;
  structure.frames = frames;
  structure.frame_count = std::ssize(models);
  if (std::any_of(block + 1, document.blocks.end(), has_atoms))
    structure.warn({fmt::format("only the first block with atoms, {}, is read", excerpt(block->name))});
  return structure;
}

}  // namespace

Structure read_mmcif(const std::filesystem::path& path) {
  refuse_too_many_atom_lines(path);
  LineReader reader(path);
  bool is_unclosed = false;
  cif::Document document = parse(reader, is_unclosed);
  return structure_in(std::move(document), reader.file(), is_unclosed);
}

Structure read_binary_mmcif(const std::filesystem::path& path) {
  return structure_in(read_binary_cif(path), path.string(), false);
}

}  // namespace molvolt
