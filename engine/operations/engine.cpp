// The operations that open entries and say what they hold. The others are in the files beside this one.
#include "engine/operations/engine.hpp"

#include <algorithm>
#include <ranges>

#include "compute/core/elements.hpp"
#include "compute/core/errors.hpp"
#include "compute/io/file_set.hpp"
#include "compute/topology/selection.hpp"
#include "engine/operations/job.hpp"
#include "engine/output/ph_text.hpp"
#include "engine/output/tables.hpp"
#include "engine/settings/further_entries.hpp"

namespace molvolt {
namespace {

Titrator titrator_for(const Request& request, const Host& host) {
  Titrator titrator{request.compute.backend, request.compute.threads};
  if (host.progress) titrator.start = [&host] { return host.progress("titrating"); };
  return titrator;
}

std::optional<Scene> scene_among(const Engine::Paths& files, const Arguments& arguments, const Host& host) {
  if (std::ranges::none_of(files, is_scene)) return std::nullopt;
  Scene scene = load_scene(files);
  Request request = scene;
  arguments.apply(request);
  if (request.input != scene.input) request.input.preparation.at_ph.reset();
  if (request.input.preparation.ph != scene.input.preparation.ph) {
    const auto is_on_atoms = [](const Probe& probe) { return !probe.atoms.empty(); };
    if (scene.pose.atoms || !scene.settings.motion.pinned.empty() ||
        std::ranges::any_of(scene.settings.measure.probes, is_on_atoms))
      throw InputError(scene.file, "it has moved atoms, pins or probes, which another pH would give to other atoms");
    scene.atoms = kAnyAtomCount;
  }
  scene.input = request.input;
  scene.input.titrator = titrator_for(request, host);
  scene.input.keeps_first_rules = scene.input.keeps_first_rules && !scene.input.preparation.ph;
  if (scene.input.only_frame && request.frame) scene.input.only_frame = request.frame;
  if (arguments.has("with")) scene.compared_files = request.compared_files;
  return scene;
}

Entry open_files(const Engine::Paths& files, const Arguments& arguments, bool keeps_all_frames, const Host& host) {
  Request request{.input = {.files = files}};
  arguments.apply(request);
  if (!keeps_all_frames) request.input.only_frame = request.frame;
  request.input.titrator = titrator_for(request, host);
  Entry entry = open_entry(request.input);
  entry.selections = request.settings.selections;
  return entry;
}

FileSummary::OfStructure summarise(const Structure& structure) {
  FileSummary::OfStructure summary{std::ssize(structure.atoms), std::ssize(structure.residues), structure.frame_count};
  for (const Atom& atom : structure.atoms) ++summary.elements[element_symbol(atom.element)];
  for (const Assembly& assembly : structure.assemblies) summary.assemblies.push_back(assembly.name);
  const bool has_positions = !structure.positions.empty();
  if (has_positions) summary.centroid = centroid(structure.positions);
  if (structure.has_charges) summary.net_charge = net_charge(structure);
  if (has_positions && structure.has_charges) summary.dipole = dipole(structure);
  summary.dynamics_obstacle = has_positions ? dynamics_obstacle(structure, {.solvent = usual_solvent(structure)})
                                            : force_field_obstacle(structure);
  return summary;
}

FileSummary::OfMap summarise(const Map& map) {
  const auto highest = std::ranges::max_element(map.values);
  const double scale = map.units_per_kcal();
  return {map.grid,
          map.grid.point(highest - map.values.begin()),
          std::ranges::min(map.values) * scale,
          *highest * scale,
          map.unit,
          map.model};
}

}  // namespace

Engine::Engine(Host host) : state_(std::make_unique<EngineState>(std::move(host))) {}

Engine::~Engine() = default;

const Document& Engine::document() const { return state_->document; }

Noted Engine::open(const Paths& files, const Arguments& arguments, bool keeps_all_frames) {
  std::optional<Scene> scene = scene_among(files, arguments, state_->host);
  Document document =
      scene ? open_scene(*scene) : Document{{open_files(files, arguments, keeps_all_frames, state_->host)}};
  Request request;
  arguments.apply(request);
  for (const std::string& text : request.added) document.add(open_added(document, text));
  state_->document = std::move(document);
  state_->scene = std::move(scene);
  state_->pipeline.reset();
  Noted noted;
  for (const Entry& entry : state_->document.entries)
    for (const std::string& words : notes_on(entry)) state_->note(noted, words);
  return noted;
}

Index Engine::add(const Paths& files, const Arguments& arguments) {
  if (std::ranges::any_of(files, is_scene))
    throw UsageError("a scene takes the place of all entries, so it cannot be added");
  Entry entry = open_files(files, arguments, false, state_->host);
  Noted noted;
  for (const std::string& words : notes_on(entry)) state_->note(noted, words);
  return state_->document.add(std::move(entry));
}

Index Engine::add_structure(Structure structure) { return state_->document.add(entry_of(std::move(structure))); }

FileSummary Engine::inspect(const Paths& files, const Arguments& arguments) {
  const std::optional<Scene> scene = scene_among(files, arguments, state_->host);
  Request request{.input = scene ? scene->input : InputSpec{.files = files}};
  arguments.apply(request);
  const FileSet sorted = files_of(request.input);
  Structure structure = read_unprepared(request.input);

  FileSummary summary;
  if (!sorted.atoms.empty()) summary.structure = summarise(structure);
  if (!sorted.map.empty()) summary.map = summarise(read_map(sorted.map, request.input.map_unit, structure));
  for (const std::string& words : notes_on(structure)) state_->note(summary, words);
  for (const std::string& words : arguments.unused(
           request,
           {.has_map = summary.map.has_value(), .is_fetched = std::ranges::any_of(request.input.files, is_entry_code)}))
    state_->note(summary, words);
  return summary;
}

TableResult Engine::select(const std::string& selection, const Arguments& arguments) {
  Job job(*state_, arguments);
  job.keep_only_pose();
  job.note_unused({});
  return job.finish(TableResult{{}, atom_table(job.structure(), atoms_in(select_atoms(job.structure(), selection)))});
}

StructureResult Engine::prepared(const Arguments& arguments) {
  Job job(*state_, arguments);
  job.keep_only_pose();
  if (job.structure().atoms.empty()) throw InputError(job.structure().source, "a structure is needed here, not a map");
  if (!job.structure().report)
    throw InputError(job.structure().source, "it was opened with its own charges, and not prepared");
  job.note_unused({});
  return job.finish(StructureResult{{}, job.document.molecule()});
}

}  // namespace molvolt
