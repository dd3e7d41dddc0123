// The operations that open entries and say what they hold. The others are in the files beside this one.
#include "engine/operations/engine.hpp"

#include <algorithm>
#include <future>
#include <ranges>

#include "compute/core/elements.hpp"
#include "compute/core/errors.hpp"
#include "compute/device/cuda_device.hpp"
#include "compute/io/file_set.hpp"
#include "compute/io/formats.hpp"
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

InputSpec input_for(InputSpec source, const Arguments& arguments, bool keeps_all_frames, const Host& host) {
  Request request{.input = std::move(source)};
  arguments.apply(request);
  if (!keeps_all_frames) request.input.only_frame = request.frame;
  request.input.titrator = titrator_for(request, host);
  return request.input;
}

Entry with_selections(Entry entry, const Arguments& arguments) {
  Request request;
  arguments.apply(request);
  entry.selections = request.settings.selections;
  return entry;
}

Entry open_source(InputSpec source, const Arguments& arguments, bool keeps_all_frames, const Host& host) {
  return with_selections(open_entry(input_for(std::move(source), arguments, keeps_all_frames, host)), arguments);
}

// Adds the further entries that the arguments name. Only then does the document take the place of what was open.
Noted keep_open(EngineState& engine, Opened opened, const Arguments& arguments) {
  Request request;
  arguments.apply(request);
  for (const std::string& text : request.added) opened.document.add(open_added(opened.document, text));
  engine.document = std::move(opened.document);
  engine.scene = std::move(opened.scene);
  engine.pipeline.reset();
  Noted noted;
  for (const Entry& entry : engine.document.entries)
    for (const std::string& words : notes_on(entry)) engine.note(noted, words);
  return noted;
}

Noted open_files(EngineState& engine, InputSpec source, const Arguments& arguments, bool keeps_all_frames) {
  std::optional<Scene> scene = scene_among(source.files, arguments, engine.host);
  if (engine.host.ranks != nullptr) source.sharing = engine.host.ranks->sharing();
  Document document =
      scene ? open_scene(*scene) : Document{{open_source(std::move(source), arguments, keeps_all_frames, engine.host)}};
  for (Entry& entry : document.entries) entry.input.sharing = {};
  return keep_open(engine, {std::move(document), std::move(scene)}, arguments);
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

Opened Engine::opened() const { return {state_->document, state_->scene}; }

void Engine::use(Opened opened) {
  state_->document = std::move(opened.document);
  state_->scene = std::move(opened.scene);
}

void Engine::forget_solutions() { state_->pipeline.reset(); }

void Engine::note(Noted& result, const std::string& words) const { state_->note(result, words); }

Noted Engine::open(const Paths& files, const Arguments& arguments, bool keeps_all_frames) {
  return open_files(*state_, {.files = files}, arguments, keeps_all_frames);
}

// Finding a million atoms' bonds takes as long as reading them, and so does starting a GPU.
Noted Engine::open_for_map(const Paths& files, const Arguments& arguments) {
  Request request;
  arguments.apply(request);
  const auto has_atoms_alone = [](const std::filesystem::path& path) {
    return format_of(path) != nullptr && format_of(path)->read_map == nullptr;
  };
  std::future<CudaSearch> starting;
  if (request.compute.backend.value_or(Backend::cuda) == Backend::cuda && request.compute.devices.empty() &&
      state_->host.ranks == nullptr && std::ranges::all_of(files, has_atoms_alone))
    starting = std::async(std::launch::async, open_cuda_device, 0);
  return open_files(*state_, {.files = files, .needs_bonds = false}, arguments, false);
}

Noted Engine::open_atoms(std::shared_ptr<const Structure> atoms, const Arguments& arguments) {
  Entry entry = open_source({.sample = nullptr, .atoms = std::move(atoms)}, arguments, false, state_->host);
  return keep_open(*state_, {{{std::move(entry)}}}, arguments);
}

Noted Engine::reopen(const Arguments& arguments) {
  if (state_->scene) return open({state_->scene->file}, arguments);
  const Entry& first = state_->document.first();
  const InputSpec source{.files = first.input.files, .sample = first.input.sample, .atoms = first.input.atoms};
  Entry entry = with_selections(open_again(first, input_for(source, arguments, false, state_->host)), arguments);
  return keep_open(*state_, {{{std::move(entry)}}}, arguments);
}

Noted Engine::note_unused_input(const Arguments& arguments) {
  Job job(*state_, arguments);
  job.note_unused({.computes_field = true});
  return job.finish(Noted{});
}

Index Engine::add(const Paths& files, const Arguments& arguments) {
  if (std::ranges::any_of(files, is_scene))
    throw UsageError("a scene takes the place of all entries, so it cannot be added");
  Entry entry = open_source({.files = files}, arguments, false, state_->host);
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
