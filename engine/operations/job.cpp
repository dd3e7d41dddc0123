#include "engine/operations/job.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "compute/bench/step_tuner.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/text.hpp"
#include "compute/topology/residue_kinds.hpp"
#include "compute/topology/selection.hpp"
#include "engine/output/pb_text.hpp"
#include "engine/settings/defaults.hpp"
#include "engine/settings/energy_plans.hpp"

namespace molvolt {

void EngineState::note(Noted& result, const std::string& words) const {
  result.notes.push_back(words);
  if (host.note) host.note(words);
}

Job::Job(EngineState& engine, const Arguments& arguments, const Request& defaults, bool needs_entry)
    : request(defaults), document(engine.document), engine_(engine), arguments_(arguments) {
  if (needs_entry && document.entries.empty() && !is_given("random-atoms")) throw UsageError("nothing is open");
  const Index entry = is_given("entry") ? arguments.find("entry")->get<Index>() : 0;
  if (entry > 0 && entry >= std::ssize(document.entries)) throw UsageError(fmt::format("there is no entry {}", entry));
  if (engine.scene && entry == 0) {
    scene = &*engine.scene;
    request = static_cast<const Request&>(*scene);
    request.shot.figure.size = scene->viewing.size;
    pose = scene->pose;
  }
  if (document.entries.empty()) {
    arguments.apply(request);
    return;
  }

  std::swap(document.entries[0], document.entries[entry]);
  document.entries[0].is_compared_file = false;
  request.input = document.input();
  settings.selections = document.first().selections;
  arguments.apply(request);
  if (scene != nullptr && !is_given("dielectric") &&
      settings.field.potential.model != scene->settings.field.potential.model)
    settings.field.potential.dielectric.reset();  // that was another model's
  if (structure().frame_notes) frame_notes_before_ = structure().frame_notes->all().size();
  const std::optional<Index>& only_frame = request.input.only_frame;  // which is then the entry's frame 0
  if (only_frame && request.frame && request.frame != only_frame)
    throw UsageError("the entry was opened with one frame, so it has no other");
  if (request.input != document.input())
    throw UsageError(fmt::format("these say how to read the files, so they must be given when they are opened: {}",
                                 fmt::join(arguments.names_that_invalidate(Invalidates::input), ", ")));
  if (std::optional<Index>& other = settings.comparison.entry; other == 0 || other == entry) other = entry - *other;
  if (const std::optional<Index>& other = settings.comparison.entry; is_given("with-entry") && other &&
                                                                     *other < std::ssize(document.entries) &&
                                                                     document.entries[*other].molecule->atoms.empty())
    settings.comparison.with = Compared::map;
  if (request.frame) pose = {only_frame ? 0 : *request.frame};

  if (is_given("with") && request.compared_files != document.compared_files()) {
    std::erase_if(document.entries, std::mem_fn(&Entry::is_compared_file));
    document = with_compared_files(document, request.compared_files);
    if (const Entry* other = document.compared_structure())
      for (const std::string& words : notes_on(*other->molecule)) note(words);
  }
  document = at_temperature(std::move(document), settings.field.potential.temperature);
  const Selections& texts = settings.selections;
  if (structure().frame_count > 1 && looks_at_positions(texts.drawn + texts.charged + texts.boxed + texts.part +
                                                        texts.partner + settings.comparison.off))
    note("\"within\" selects by the first frame's positions; those atoms stay selected in every frame");
}

void Job::note_frames() {
  if (document.entries.empty() || !structure().frame_notes) return;
  for (const std::string& words : structure().frame_notes->all() | std::views::drop(frame_notes_before_))
    note(structure().source + ": " + words);
}

void Job::note_once(const std::string& words) {
  if (std::ranges::count(noted_.notes, words) == 0) note(words);
}

void Job::note_unused(Workload work) {
  if (!document.entries.empty() && request.bench.random_atoms == 0) {
    const auto is_prepared = [](const Entry& entry) { return entry.molecule->report.has_value(); };
    work.has_atoms = !structure().atoms.empty();
    const bool compares_map = settings.comparison.with == Compared::map;
    work.has_map = document.map() && (settings.field.shows_file_map || compares_map || work.keeps_settings);
    work.has_counterpart = selected.other != nullptr;
    work.has_many_atoms = std::ssize(structure().atoms) > kMostAtomsColouredDirectly;
    work.has_box = structure().cell.has_value();
    work.has_solvent = structure().solvent > 0;
    work.has_membrane = structure().membrane_thickness > 0;
    work.has_further_entries = std::ranges::count(document.entries, false, &Entry::is_compared_file) > 1;
    work.has_own_layers = has_own_layers_;
    work.is_fetched = std::ranges::any_of(input_files(document), is_entry_code);
    work.is_prepared = std::ranges::any_of(document.entries, is_prepared);
  }
  work.uses_device = has_context_ || request.input.preparation.ph;
  work.has_gpu = has_context_ && context().has_gpu();
  work.shares_work = has_context_ && is_shared();
  for (const std::string& words : arguments_.unused(request, work)) note_once(words);
}

void Job::note_first_frame() {
  if (structure().frame_count > 1 && scene == nullptr && !request.frame)
    note(fmt::format("{}: using the first of {} frames; --frame picks another", structure().source,
                     structure().frame_count));
}

void Job::note_method(const SolveReport& report) {
  const MethodSettings& asked = settings.field.method;
  if (asked.method == Method::multilevel && report.method == Method::direct)
    note(fmt::format("multilevel summation cannot meet an accuracy of {:g} on this grid", asked.accuracy));
}

void Job::note_solve(const SolveReport& report) {
  for (const std::string& words : remarks_on(report, settings.field.potential)) note_once(words);
}

Progress Job::stoppable_progress(const char* activity) const {
  return engine_.host.progress ? engine_.host.progress(activity) : ignore_progress;
}

Progress Job::progress(const char* activity) const {
  return [report = stoppable_progress(activity)](double done) {
    if (!report(done)) throw Cancelled();
    return true;
  };
}

void Job::keep_only_pose() {
  require_frame(structure(), pose.frame);
  note_first_frame();
  if (scene == nullptr && pose == Pose{}) return;
  document.entries.front().molecule = std::make_shared<const Structure>(as_shown(structure(), settings, pose));
  pose = {};
}

void Job::settle_source(bool is_drawn) {
  FieldSettings& field = settings.field;
  if (request.compute.names_kernel() || request.compute.backend == Backend::gl) {
    if (field.method.method == Method::multilevel)
      throw UsageError("a kernel, its launch settings and --backend gl are for --method direct, not multilevel");
    field.method.method = Method::direct;
  }
  if (request.bench.random_atoms > 0) return;
  const bool takes_its_place = field.statistic != Statistic::none || settings.comparison.with != Compared::none;
  field.shows_file_map = !takes_its_place && (scene != nullptr ? field.shows_file_map : document.map() != nullptr);
  if (scene == nullptr && !is_given("sum")) field.summed = usual_summed(document.first(), is_drawn);
  if (settings.has_boundary() && !field.shows_file_map) settle_boundary();
}

void Job::settle_boundary() {
  FieldSettings& field = settings.field;
  if (request.compute.backend == Backend::gl)
    throw UsageError("OpenGL only sums over pairs, so it cannot solve the pb model");
  if (structure().cell && is_given("sum") && field.summed != Summed::solute)
    throw UsageError("the pb model has a solvent of its own, so it takes only --sum solute");
  if (structure().cell) field.summed = Summed::solute;
  if (is_given("salt")) field.potential.pb.ions.clear();  // which a scene may have
  if (structure().solvent > 0)
    note("the box's water and salt are left out, since the pb model has a solvent of its own");
  if (!structure().cell) note_unboxed_water();
  if (structure().membrane_thickness > 0 && !field.potential.pb.membrane.thickness)
    note(fmt::format("{}: using the file's membrane, {:g} Å thick; --membrane 0 leaves it out", structure().source,
                     structure().membrane_thickness));
}

// Bound waters may well be meant, but not so many that they are most of the atoms.
void Job::note_unboxed_water() {
  constexpr Index kFewest = 100;
  const Index waters = std::ranges::count(residue_kinds(structure()), ResidueKind::water);
  if (waters >= kFewest && 6 * waters > structure().charged())
    note_once(fmt::format("{}: there is no periodic box, so its {} count as part of the molecule, and not as solvent",
                          structure().source, counted(waters, "water")));
}

void Job::settle_dynamics() {
  DynamicsSettings& dynamics = settings.motion.dynamics;
  if (scene == nullptr && !is_given("solvent")) dynamics.solvent = usual_solvent(structure());
  if (scene == nullptr && !is_given("pressure")) dynamics.pressure_bar = usual_pressure(request.input);

  if (is_given("pressure") && dynamics.pressure_bar > 0 && !dynamics.holds_pressure())
    throw UsageError("--pressure needs a periodic box and a thermostat");
  if (dynamics.gb_salt_molar > 0 && dynamics.solvent != Solvent::obc2 && scene == nullptr)
    throw UsageError("--gb-salt needs --solvent obc2");
  if (const DynamicsSettings usual;
      scene == nullptr && dynamics.solvent != Solvent::pme &&
      (dynamics.cutoff != usual.cutoff || dynamics.ewald_tolerance != usual.ewald_tolerance))
    throw UsageError("--cutoff and --ewald-tolerance are for a periodic box; without one, every pair counts");
  if (!is_step_launch(dynamics.launch))
    throw UsageError("--step-block-size takes 32, 64, 128 or 256, and --step-tile-atoms 2, 4, 8, 16 or 32");

  if (dynamics.launch == LaunchSettings{})
    dynamics.launch = context().tuning.recall_step(dynamics.solvent, structure().charged());
}

void Job::default_to_pb() {
  PotentialSettings& potential = settings.field.potential;
  if (is_given("model") || potential.has_boundary()) return;
  potential.model = Model::pb;
  if (!is_given("dielectric")) potential.dielectric.reset();
}

void Job::settle_complementarity() {
  Look& look = settings.picture.look;
  if (!is_given("complementarity") || !look.complementarity) return;
  default_to_pb();
  if (!is_given("show") && !is_given("layer")) apply_preset(settings, Preset::complementarity, structure());
  look.surface = true;
  if (!shows_complementarity(settings) || (document.map() && scene == nullptr))
    throw UsageError("--complementarity needs a --part and the pb model, and no map from a file");
}

void Job::settle_levels() {
  if (is_given("level") ||
      (scene != nullptr && scene->settings.field.potential.model == settings.field.potential.model))
    return;
  const Settings given = settings;
  set_level(settings, default_level(settings, structure()));
  if (is_given("range")) settings.picture.look.colour_range = given.picture.look.colour_range;
  if (is_given("patch-level")) settings.measure.patch_level = given.measure.patch_level;
}

void Job::settle_energy() {
  const FieldSettings given = settings.field;
  settings = {.field = {given.potential, given.grid, given.method, given.summed},
              .selections = settings.selections,
              .measure = settings.measure,
              .scan = settings.scan};
  default_to_pb();
  if (!settings.has_boundary()) throw_no_solvation(settings.field.potential.model);
  if (document.map()) note(document.map()->source + ": this map is not used");
  document.entries.front().map.reset();
  require_field(document.first());
  require_frame(structure(), pose.frame);
  settle_source(false);
  settle_levels();
  if (is_given("padding") && settings.selections.boxed.empty())
    note("--padding has no effect: the medium is unbounded, and no map is made");
  selected = select_all(settings, document);
}

void Job::settle_field(bool is_drawn) {
  require_frame(structure(), pose.frame);
  settle_complementarity();
  settle_source(is_drawn);
  settle_dynamics();
  const FieldSettings& field = settings.field;
  const Compared with = settings.comparison.with;
  if (field.statistic != Statistic::none && with != Compared::none)
    throw UsageError("a statistic cannot be part of a comparison");
  if (field.summed == Summed::box || (request.shot.plays && settings.motion.dynamics.solvent == Solvent::pme))
    note_fft();
  if (field.summed == Summed::solute && !is_given("sum") && !settings.has_boundary() && structure().solvent > 0)
    note("water and salt are left out of the field; --sum all or --sum box counts them");
  if (document.map() && !field.shows_file_map && with != Compared::map)
    note(document.map()->source + ": this map is not used; the field is summed from the charges");

  settle_levels();
  if ((field.statistic != Statistic::none || with == Compared::structure) &&
      alignment_text(settings, structure()) != settings.selections.aligned)
    note("nothing is superposed, since depth and tilt in the membrane matter; --align names atoms to superpose on");

  selected = select_all(settings, document);
  if (shows_complementarity(settings))
    for (const std::string& words : remarks_on_sides(structure(), settings, selected)) note(words);
  if (scene == nullptr && !selected.other && (with != Compared::none || settings.picture.view != View::both))
    throw UsageError(kNothingToCompare);
}

AnalysisPipeline& Job::pipeline() {
  Device& device = context().chosen();
  std::unique_ptr<AnalysisPipeline>& kept = engine_.pipeline;
  if (!kept || kept->structure() != document.molecule()) {
    kept.reset();  // so that its memory is free for the next
    kept = std::make_unique<AnalysisPipeline>(device, document.molecule());
  }
  return *kept;
}

}  // namespace molvolt
