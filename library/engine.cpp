#include <fmt/format.h>

#include "app/drawing/drawing.hpp"
#include "compute/io/output_file.hpp"
#include "compute/platform/temporary_folder.hpp"
#include "engine/commands/output_checks.hpp"
#include "library/options.hpp"
#include "library/results.hpp"

namespace molvolt::api {

struct EngineHandle {
  std::function<void(const std::string&)> note;
  std::function<bool(const std::string&, double)> progress;
  molvolt::Engine inner{{[this](const std::string& words) {
                           if (note) note(words);
                         },
                         [this](const char* activity) -> Progress {
                           return [this, activity](double done) { return !progress || progress(activity, done); };
                         },
                         graphics()}};

  // Between calls the engine holds no entry. After a failure it keeps no half-made solution either.
  template <class Work>
  auto guarded(Work&& work) {
    try {
      auto made = work();
      inner.use({});
      return made;
    } catch (...) {
      inner.use({});
      inner.forget_solutions();
      rethrow_as_public();
    }
  }
};

namespace {

molvolt::Arguments inner_arguments(const Json& by_name) {
  molvolt::Arguments arguments;
  for (const auto& [name, value] : by_name.items()) arguments.set(name, value);
  return arguments;
}

// Lays an argument over those that an entry was opened with.
void lay_over(Json& arguments, const GivenOption& given) {
  const Parameter& row = *given.option->parameter;
  if (given.value.is_null()) return void(arguments.erase(row.name));
  Json& value = arguments[row.name];
  if (value.is_string() && given.value.is_string() && row.joined_by != nullptr) {
    value = value.get<std::string>() + row.joined_by + given.value.get<std::string>();
  } else if (value.is_array() && given.option->takes_list()) {
    value.insert(value.end(), given.value.begin(), given.value.end());
  } else {
    value = given.value;
  }
}

Json laid_over(Json former, const Arguments& arguments) {
  const std::vector<Option> options = options_of_open();
  for (const GivenOption& given : match_options("open", options, arguments)) lay_over(former, given);
  return former;
}

// `open` gives the engine its document.
template <class Open>
EntryState opened_by(molvolt::Engine& engine, Json arguments, const Open& open) {
  open(inner_arguments(arguments));
  arguments.erase("states-at-ph");  // the entry has them now, and they fit no other way of opening it
  return {engine.opened(), std::move(arguments)};
}

// The back end and the threads are for later commands too, so no note says that they have no effect.
Entry finished_entry(molvolt::Engine& engine, EntryState state) {
  Json of_input = state.arguments;
  for (const auto& [name, value] : state.arguments.items())
    if (parameter(name).group == ParameterGroup::device) of_input.erase(name);
  engine.note_unused_input(inner_arguments(of_input));
  return entry_from(std::move(state));
}

EntryState opened_again(molvolt::Engine& engine, const EntryState& entry, Json arguments) {
  Request wanted;
  inner_arguments(arguments).apply(wanted);
  const PreparationSettings& preparation = wanted.input.preparation;
  if (entry.has_prepared_charges && preparation != PreparationSettings{.mutations = preparation.mutations})
    arguments["prepare"] = true;
  engine.use(entry.opened);
  EntryState again =
      opened_by(engine, std::move(arguments), [&](const molvolt::Arguments& all) { engine.reopen(all); });
  again.has_prepared_charges = entry.has_prepared_charges;
  again.map = entry.map;
  again.other = entry.other;
  return again;
}

// The entry as the command line would open it for a call. One frame of a molecule that has its own charges is the same
// however it is come by, so that takes no reading of the topology.
EntryState opened_for_call(molvolt::Engine& engine, const EntryState& entry, Json arguments) {
  if (arguments == entry.arguments) return entry;
  Json in_all_frames = arguments;
  in_all_frames.erase("frame");
  if (in_all_frames != entry.arguments || entry.molecule()->report || entry.opened.document.input().solvation)
    return opened_again(engine, entry, std::move(arguments));
  EntryState one = entry;
  molvolt::Entry& first = one.opened.document.entries.front();
  Structure structure = *first.molecule;
  const Index frame = first.input.only_frame.emplace(arguments["frame"].get<Index>() - 1);
  require_frame(structure, frame);
  keep_only_frame(structure, frame);
  first.molecule = std::make_shared<const Structure>(std::move(structure));
  return one;
}

molvolt::Entry first_entry_of(const EntryState& state) {
  molvolt::Entry first = state.opened.document.first();
  if (state.map) first.map = std::make_shared<const Map>(placed_map_of(*state.map).map);
  return first;
}

const Command& command_of_library(const std::string& name) {
  if (name.empty()) throw UsageError("a command needs a name");
  return command(name);
}

bool needs_entry(const Command& command) {
  return command.input == Command::Input::entry || command.input == Command::Input::entry_or_sample;
}

bool changes_opening(const GivenOption& given, const EntryState& entry) {
  const Parameter* row = given.option->parameter;
  if (row == nullptr || given.value.is_null()) return false;
  const std::string_view name = row->name;
  return row->invalidates == Invalidates::input || name == "add" || (name == "frame" && !entry.opened.scene);
}

void check_call(const Command& command, Call& call) {
  snap_grid_for_ccp4(call);
  if (command.check_outputs != nullptr) command.check_outputs(call);
}

// As on the command line, the call has the arguments of the opening too. One that says how to open the molecule opens
// it again, for this call only.
Result run_on_entry(molvolt::Engine& engine, const Command& command, const EntryState& entry,
                    const Arguments& arguments, Call call) {
  if (!needs_entry(command)) throw UsageError(fmt::format("{} takes files, and no molecule", command.name));
  const std::vector<Option> options = command.options();
  const std::vector<GivenOption> given = match_options(command.name, options, arguments);
  Json opening = entry.arguments;
  for (const GivenOption& one : given)
    if (changes_opening(one, entry)) lay_over(opening, one);
  if (command.name == std::string_view("prepare") && !entry.molecule()->report) opening["prepare"] = true;

  const auto is_given = [&](const char* name) {
    return std::ranges::any_of(given, [&](const GivenOption& one) { return one.option->names[0] == name; });
  };
  for (const auto& [name, value] : opening.items()) {
    const Parameter& row = parameter(name);
    const bool is_taken = std::ranges::count(options, &row, &Option::parameter) > 0;
    if (is_taken && !(name == "backend" && is_given("devices"))) call.arguments.set(name, value);
  }
  for (const GivenOption& one : given)
    if (!changes_opening(one, entry)) give_to_call(one, call);
  if (call.arguments.has("random-atoms")) throw UsageError("random_atoms takes the place of a molecule");
  call.files = entry.opened.scene ? Paths{entry.opened.scene->file} : entry.opened.document.input().files;
  check_call(command, call);

  const EntryState used = opened_for_call(engine, entry, opening);
  Opened opened = used.opened;
  opened.document.entries.front() = first_entry_of(used);
  if (used.other) call.arguments.set("with-entry", opened.document.add(first_entry_of(Access::state(*used.other))));
  protect_inputs(call, opened.document);
  engine.use(std::move(opened));
  return result_of(command, engine, call);
}

Structure read_text(const std::string& name, const std::string& text) {
  struct FramesInFile {
    TemporaryFolder folder;
    std::shared_ptr<Trajectory> frames;
  };
  const auto kept = std::make_shared<FramesInFile>();
  const std::filesystem::path path = kept->folder.path() / std::filesystem::path(name).filename();
  write_file(path, [&](std::ostream& out) { out << text; });
  try {
    Structure structure = read_atoms(sort_files({&path, 1}));
    structure.source = name;
    kept->frames = structure.frames;
    if (structure.frames) structure.frames = {kept, kept->frames.get()};  // so the file lasts while they may be read
    return structure;
  } catch (const molvolt::InputError& error) {
    const std::string_view words = error.what();
    throw InputError(words.starts_with(path.string()) ? name + std::string(words.substr(path.string().size()))
                                                      : error.what());
  }
}

Entry open_structure(molvolt::Engine& engine, Structure structure, const Arguments& arguments) {
  const auto atoms = std::make_shared<const Structure>(std::move(structure));
  const auto open = [&](const molvolt::Arguments& all) { engine.open_atoms(atoms, all); };
  return finished_entry(engine, opened_by(engine, laid_over(Json::object(), arguments), open));
}

}  // namespace

Engine::Engine() : state_(std::make_shared<EngineHandle>()) {}

void Engine::on_note(std::function<void(const std::string&)> listener) { state_->note = std::move(listener); }

void Engine::on_progress(std::function<bool(const std::string&, double)> listener) {
  state_->progress = std::move(listener);
}

Entry Engine::open(const Paths& files, const Arguments& arguments) {
  molvolt::Engine& inner = state_->inner;
  const auto open = [&](const molvolt::Arguments& all) { inner.open(files, all); };
  return state_->guarded(
      [&] { return finished_entry(inner, opened_by(inner, laid_over(Json::object(), arguments), open)); });
}

Entry Engine::open_atoms(const Atoms& atoms, const Arguments& arguments) {
  return state_->guarded([&] { return open_structure(state_->inner, structure_from(atoms), arguments); });
}

Entry Engine::open_text(const std::string& name, const std::string& text, const Arguments& arguments) {
  return state_->guarded([&] { return open_structure(state_->inner, read_text(name, text), arguments); });
}

Entry Engine::reopen(const Entry& entry, const Arguments& arguments) {
  const EntryState& former = Access::state(entry);
  return state_->guarded([&] {
    return finished_entry(state_->inner, opened_again(state_->inner, former, laid_over(former.arguments, arguments)));
  });
}

Result Engine::run(const std::string& command, const Entry& entry, const Arguments& arguments) {
  return state_->guarded(
      [&] { return run_on_entry(state_->inner, command_of_library(command), Access::state(entry), arguments, {}); });
}

Result Engine::probe(const Entry& entry, const Array& points, const Arguments& arguments) {
  return state_->guarded([&] {
    require_shape(points, "the points", {-1, 3});
    if (points.shape[0] > kMaxProbes) throw InputError(fmt::format("there are more than {} points", kMaxProbes));
    Call call{.probe_sites = {points_in(points.to_vector())}};
    const auto is_usable = [](double x) { return std::abs(x) <= kMaxCoordinate; };
    for (const Vec3d& point : call.probe_sites.points)
      if (!is_usable(point.x) || !is_usable(point.y) || !is_usable(point.z))
        throw InputError(fmt::format("the point {:g} {:g} {:g} is not within {:g} Å of the origin", point.x, point.y,
                                     point.z, kMaxCoordinate));
    return run_on_entry(state_->inner, command("probe"), Access::state(entry), arguments, std::move(call));
  });
}

Result Engine::run_on_files(const std::string& name, const Paths& files, const Arguments& arguments) {
  return state_->guarded([&] {
    const Command& command = command_of_library(name);
    const bool needs_files = command.input == Command::Input::entry || command.input == Command::Input::files;
    if (needs_files && files.empty()) throw UsageError(name + " needs a file");
    Call call{.files = files};
    const std::vector<Option> options = command.options();
    for (const GivenOption& given : match_options(name, options, arguments)) give_to_call(given, call);
    if (name == "prepare") call.arguments.set("prepare", true);
    const bool is_random = call.arguments.has("random-atoms");
    if (!files.empty() && (is_random || command.input == Command::Input::none))
      throw UsageError((is_random ? "random_atoms" : name) + " takes no files");
    check_call(command, call);
    if (needs_entry(command) && !is_random) state_->inner.open(files, call.arguments);
    protect_inputs(call, state_->inner.document());
    return result_of(command, state_->inner, call);
  });
}

std::string version() { return MOLVOLT_VERSION; }

}  // namespace molvolt::api
