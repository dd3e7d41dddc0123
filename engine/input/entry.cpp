#include "engine/input/entry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>

#include "assets/embedded.hpp"
#include "compute/analysis/variants.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"
#include "compute/core/text.hpp"
#include "compute/device/devices.hpp"
#include "compute/dynamics/forces.hpp"
#include "compute/io/file_set.hpp"
#include "compute/io/formats.hpp"
#include "compute/io/matching.hpp"
#include "compute/io/output_file.hpp"
#include "compute/io/pdb.hpp"
#include "compute/platform/temporary_folder.hpp"
#include "compute/prepare/labels.hpp"
#include "compute/prepare/prepare.hpp"
#include "compute/prepare/solvate.hpp"
#include "compute/prepare/water_models.hpp"
#include "compute/topology/bonds.hpp"
#include "compute/topology/solvent.hpp"
#include "compute/topology/whole_frames.hpp"

namespace molvolt {
namespace fs = std::filesystem;
namespace {

Structure prepared(const Structure& structure, const InputSpec& input) {
  const PreparationSettings& settings = input.preparation;
  std::vector<Structure> ligands;
  ligands.reserve(settings.ligands.size());
  for (const fs::path& path : settings.ligands) ligands.push_back(read_files({&path, 1}));
  return prepare(structure, settings, ligands, amber_parameters(), input.solvation.has_value());
}

// A file of an assembly has its copies as models, which are one structure if the assembly is asked for.
Structure read_corrected(const FileSet& files, const InputSpec& input) {
  Structure structure = input.atoms ? *input.atoms : read_atoms(files);
  if (is_assembly_name(files.atoms) && structure.assemblies.empty()) {
    const Index models = structure.frame_count;
    if (input.preparation.assembly) {
      structure = read_pdb_models_together(files.atoms);
      structure.cell.reset();
      structure.needs_later_rules = true;
      std::set<std::string> chains;
      for (const Residue& residue : structure.residues) chains.insert(residue.chain);
      const std::string name = without_gz(files.atoms).extension().string().substr(4);
      structure.assemblies = {{name, {{{chains.begin(), chains.end()}, {}, Transform{}.rotation, {}}}}};
    } else if (models > 1) {
      structure.warn(
          {fmt::format("its {} models may be the parts of one assembly; --assembly joins them", models), {}, true});
    }
  }
  structure.frame_notes = std::make_shared<FrameNotes>();
  structure.keeps_first_rules = input.keeps_first_rules;
  if (input.keeps_first_rules && structure.first_assemblies) structure.assemblies = *structure.first_assemblies;
  if (files.coordinates.empty()) remove_membrane_markers(structure);
  make_frames_whole(structure);
  correct_labels(structure);
  return structure;
}

void add_whole_coordinates(Structure& structure, std::span<const fs::path> paths) {
  if (paths.empty()) return;
  add_coordinates(structure, paths);
  make_frames_whole(structure);
}

// Coordinates that do not fit a bare structure may be of the prepared one, as those that `md` writes are.
Structure with_coordinates(const Structure& atoms, const FileSet& files, const InputSpec& input, bool to_prepare) {
  Structure structure = atoms;
  if (!structure.positions.empty()) structure.bonds = find_bonds(structure);  // which the coordinates must respect
  try {
    add_whole_coordinates(structure, files.coordinates);
    return structure;
  } catch (const InputError& misfit) {
    if (!to_prepare || atoms.positions.empty()) throw;
    try {
      structure = prepared(atoms, input);
      add_whole_coordinates(structure, files.coordinates);
      return structure;
    } catch (const InputError&) {
      if (const auto* count = dynamic_cast<const WrongAtomCount*>(&misfit)) throw WrongAtomCount(*count);
      throw misfit;
    }
  }
}

// All other residues keep the file's charges, so that the mutant can be compared with the file.
Structure with_new_side_chains(Structure structure, const std::string& mutations) {
  if (structure.frame_count > 1)
    throw InputError(structure.source, "a mutant cannot follow the file's frames; pick one with --frame");
  structure.bonds = find_bonds(structure);
  const Counterpart mutant = mutant_of(structure, parse_mutations(structure, mutations));
  Structure made = *mutant.structure;
  made.cell = structure.cell;
  made.notes = structure.notes;
  made.warnings = structure.warnings;
  made.notes.push_back(fmt::format(
      "mutated {}, with ff14SB's charges; all else keeps the file's, and dynamics needs --prepare", mutant.title));
  return made;
}

Structure read_structure(const FileSet& files, const InputSpec& input) {
  Structure structure = read_corrected(files, input);
  const bool has_wishes = input.preparation != PreparationSettings{};
  const bool to_prepare = !structure.has_charges || input.preparation.replace_charges;
  const std::string& mutations = input.preparation.mutations;
  if (input.preparation != PreparationSettings{.mutations = mutations} && !to_prepare)
    throw InputError(structure.source,
                     "the file has charges of its own, so it is not prepared; add --prepare to replace them");
  if (!files.coordinates.empty()) structure = with_coordinates(structure, files, input, to_prepare);
  if (structure.positions.empty())
    throw InputError(structure.source, "a topology has no positions; give its coordinates too");
  if (to_prepare && !structure.report && structure.frame_count == 1 && !input.preparation.ligands.empty())
    structure = prepared(structure, input);  // a ligand's poses may be the frames
  if (input.only_frame) {
    require_frame(structure, *input.only_frame);
    keep_only_frame(structure, *input.only_frame);
  }
  if (!to_prepare && !mutations.empty()) return with_new_side_chains(std::move(structure), mutations);
  if (!to_prepare || structure.report) return structure;
  try {
    return prepared(structure, input);
  } catch (const InputError&) {
    if (files.map.empty() || has_wishes) throw;
    return structure;  // beside a map, it need only be drawn
  }
}

Structure in_water(const Structure& dry, const Solvation& solvation) {
  if (const auto obstacle = force_field_obstacle(dry))
    throw InputError(dry.source, "it cannot be solvated: " + *obstacle);
  return solvate(dry, solvation);
}

// The last coordinates may be of the solvated structure, as those that `md` writes are.
Structure read_solvated(FileSet files, const InputSpec& input, const Solvation& solvation) {
  std::vector<fs::path> wet;
  for (;;) {
    try {
      InputSpec dry = input;
      if (!wet.empty()) dry.only_frame.reset();
      Structure structure = in_water(read_structure(files, dry), solvation);
      add_whole_coordinates(structure, wet);
      if (const auto other = wet.empty() ? std::nullopt : other_model_of(structure, solvation.water))
        throw InputError(wet[0].string(),
                         fmt::format("its water has the shape of {}, not of {}; give --water {}", title_of(*other),
                                     title_of(solvation.water), kWaterModels[static_cast<int>(*other)].name));
      structure.is_solvated = wet.empty();
      if (wet.empty() || !input.only_frame) return structure;
      require_frame(structure, *input.only_frame);
      keep_only_frame(structure, *input.only_frame);
      return structure;
    } catch (const WrongAtomCount&) {
      if (files.coordinates.empty() || (files.coordinates.size() == 1 && format_of(files.atoms)->needs_coordinates))
        throw;
      wet.insert(wet.begin(), files.coordinates.back());
      files.coordinates.pop_back();
    }
  }
}

// This trajectory gives another's frames, each moved by the same transform.
class TransformedTrajectory final : public Trajectory {
 public:
  TransformedTrajectory(std::shared_ptr<Trajectory> frames, const Transform& transform)
      : frames_(std::move(frames)), transform_(transform) {}

  std::vector<Vec3d> read(Index frame) override {
    std::vector<Vec3d> positions = frames_->read(frame);
    std::ranges::transform(positions, positions.begin(), transform_);
    return positions;
  }

 private:
  std::shared_ptr<Trajectory> frames_;
  Transform transform_;
};

void transform_structure(Structure& structure, const Transform& transform) {
  std::ranges::transform(structure.positions, structure.positions.begin(), transform);
  std::ranges::transform(structure.velocities, structure.velocities.begin(), Transform{transform.rotation, {}});
  if (structure.frames) structure.frames = std::make_shared<TransformedTrajectory>(structure.frames, transform);
}

// What is left to do for a structure with all its atoms and frames.
void settle_solvent(Structure& structure) {
  if (structure.cell) mark_solvent(structure);
  if (structure.keeps_first_rules) return;
  const bool has_mended_frames = structure.frame_notes && !structure.frame_notes->all().empty();
  if (has_mended_frames || (structure.frames && structure.wrapping_cell)) structure.needs_later_rules = true;
  if (const Index waters = make_water_rigid(structure); waters > 0) {
    structure.needs_later_rules = true;
    structure.notes.push_back(
        fmt::format("the topology lets {} bend, but dynamics keeps water rigid", counted(waters, "water")));
  }
}

}  // namespace

// Coordinates that come in a file of their own may be of the molecule at this pH, as those that `md` writes are. So it
// is the structure's own file that is titrated, if that has positions.
Titration titration_of(InputSpec input, Device& device, const Progress& progress) {
  if (const FileSet files = input.files.empty() ? FileSet{} : files_of(input);
      !files.coordinates.empty() && !format_of(files.atoms)->needs_coordinates) {
    input.files = {files.atoms};
    input.only_frame.reset();
  }
  return titrate(device, *open_for_titration(input), 0, nullptr, {}, progress);
}

Entry open_titrated(InputSpec input, std::shared_ptr<const Titration> titration) {
  input.preparation.at_ph = titration->at(input.preparation.ph.value());
  Entry entry = open_entry(input);
  entry.titration = std::move(titration);
  return entry;
}

FileSet files_of(const InputSpec& input) {
  std::vector<fs::path> paths = input.files;
  for (fs::path& path : paths)
    if (is_entry_code(path)) path = fetch_entry(path, input.servers);
  FileSet files = sort_files(paths);
  files.sharing = input.sharing;
  files.threads = input.titrator.threads;
  return files;
}

Molecule open_for_titration(InputSpec input) {
  if (input.is_handed_over() && !input.atoms) throw UsageError("only a molecule from a file can be titrated");
  input.preparation.ph = input.preparation.ph.value_or(kNeutralPh);
  input.preparation.at_ph.emplace();
  input.solvation.reset();
  input.keeps_first_rules = false;
  const Entry entry = open_entry(input);
  if (!entry.molecule->report) throw InputError(entry.molecule->source, "a structure is needed here, not a map");
  return entry.molecule;
}

Entry at_ph(const Entry& entry, std::optional<double> ph, bool mean_charges, const Titrator& titrator) {
  InputSpec input = entry.input;
  input.keeps_first_rules = false;
  input.titrator = titrator;
  PreparationSettings& preparation = input.preparation;
  preparation.replace_charges = preparation.replace_charges || !entry.molecule->report;
  preparation.ph = ph;
  preparation.mean_charges = ph && mean_charges;
  preparation.at_ph = ph && entry.titration ? std::optional(entry.titration->at(*ph)) : std::nullopt;
  Entry changed = open_entry(input);
  if (!changed.titration) changed.titration = entry.titration;
  changed.selections = entry.selections;
  return changed;
}

Entry open_again(const Entry& entry, InputSpec input) {
  PreparationSettings& wanted = input.preparation;
  wanted.at_ph.reset();
  InputSpec as_before = input;
  as_before.preparation.ph = entry.input.preparation.ph;
  as_before.preparation.mean_charges = entry.input.preparation.mean_charges;
  as_before.preparation.at_ph = entry.input.preparation.at_ph;
  if (entry.titration && wanted.ph && as_before == entry.input) return open_titrated(input, entry.titration);
  return open_entry(input);
}

Structure read_unprepared(const InputSpec& input) {
  const FileSet files = files_of(input);
  Structure structure = read_corrected(files, {.keeps_first_rules = input.keeps_first_rules});
  add_whole_coordinates(structure, files.coordinates);
  return structure;
}

Entry open_entry(const InputSpec& input) {
  if (input.preparation.ph && !input.preparation.at_ph) {
    const Titrator& titrator = input.titrator;
    Devices devices(titrator.backend == Backend::gl ? Backend::cpu : titrator.backend, titrator.threads);
    devices.chosen().bind();
    return open_titrated(input, std::make_shared<const Titration>(titration_of(
                                    input, devices.chosen(), titrator.start ? titrator.start() : ignore_progress)));
  }
  std::vector<fs::path> paths;
  std::optional<TemporaryFolder> folder;  // the readers take files
  if (input.files.empty() && !input.atoms) {
    folder.emplace();
    for (const char* name : input.sample->files)
      if (name != nullptr)
        write_file(paths.emplace_back(folder->path() / name), [&](std::ostream& out) { out << embedded(name); });
  }
  const FileSet files = input.atoms ? FileSet{} : folder ? sort_files(paths) : files_of(input);
  Entry entry{input};
  entry.input.titrator.start = {};
  Structure structure = files.atoms.empty() && !input.atoms ? Structure{}
                        : input.solvation                   ? read_solvated(files, input, *input.solvation)
                                                            : read_structure(files, input);
  settle_solvent(structure);
  if (!files.map.empty()) entry.map = std::make_shared<const Map>(read_map(files.map, input.map_unit, structure));
  if (folder) structure.source = input.sample->title;
  if (const auto code = std::ranges::find_if(input.files, is_entry_code); code != input.files.end())
    structure.source = code->string();
  const bool checks_frames = structure.frames || !files.coordinates.empty() || input.only_frame;
  if (input.needs_bonds || checks_frames) structure.bonds = find_bonds(structure);
  if (input.transform != Transform{}) {
    if (entry.map || structure.cell)
      throw InputError(entry.map ? entry.map->source : structure.source,
                       "a map or a periodic box lies along the axes, so it cannot be given a transform");
    transform_structure(structure, input.transform);
  }
  if (structure.membrane_thickness > 0 && (input.solvation || input.transform != Transform{})) {
    structure.membrane_thickness = 0;
    structure.warn({"the atoms have been moved, so the file's membrane is not used; --membrane gives one"});
  }
  entry.net_charge = net_charge(structure);
  const auto molecule = std::make_shared<Structure>(std::move(structure));
  if (molecule->frame_notes && checks_frames)
    check_bonds_of_frames(molecule, files.coordinates.empty() && !input.only_frame
                                        ? std::nullopt
                                        : std::optional(input.only_frame.value_or(0)));
  entry.molecule = molecule;
  return entry;
}

Entry entry_of(Structure structure) {
  const double charge = net_charge(structure);
  return {.input = {.sample = nullptr},
          .molecule = std::make_shared<const Structure>(std::move(structure)),
          .net_charge = charge};
}

bool has_field(const Structure& structure) {
  return std::ranges::any_of(structure.atoms, [](const Atom& atom) { return atom.charge != 0; });
}

void require_field(const Structure& structure) {
  if (has_field(structure)) return;
  throw InputError(structure.source,
                   structure.has_charges
                       ? "every charge is zero, so there is no field to show; --prepare assigns Amber's"
                       : "a structure is needed here, not a map");
}

void require_field(const Entry& entry) {
  if (!entry.input.is_handed_over()) require_field(*entry.molecule);
}

void require_frame(const Structure& structure, Index frame) {
  if (frame >= std::max<Index>(structure.frame_count, 1))
    throw InputError(structure.source,
                     fmt::format("there is no frame {}, only {}", frame + 1, counted(structure.frame_count, "frame")));
}

std::vector<std::string> notes_on(const Structure& structure) {
  std::vector<std::string> notes = structure.notes;
  if (structure.frame_notes) std::ranges::copy(structure.frame_notes->all(), std::back_inserter(notes));
  if (structure.report) {
    notes.push_back("prepared " + summary_of(structure, *structure.report));
    constexpr std::size_t kMostGroups = 12;
    const std::span groups(structure.report->groups);
    for (const GroupReport& group : groups.first(std::min(groups.size(), kMostGroups)))
      notes.push_back(
          "charged " +
          describe(Finding{group.residue, fmt::format("{}, as {}", describe_charge(group.charge), group.smiles),
                           group.places}));
    if (groups.size() > kMostGroups)
      notes.push_back(fmt::format("and {} more such groups, which prepare lists", groups.size() - kMostGroups));
    for (const Finding& finding : structure.report->left_out) notes.push_back("left out " + describe(finding));
  }
  for (std::string& note : notes) note.insert(0, structure.source + ": ");
  return notes;
}

}  // namespace molvolt
