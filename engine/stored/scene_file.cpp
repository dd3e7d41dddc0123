#include "engine/stored/scene_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "compute/core/limits.hpp"
#include "compute/core/text.hpp"
#include "compute/io/formats.hpp"
#include "compute/io/json.hpp"
#include "compute/topology/selection.hpp"
#include "engine/settings/defaults.hpp"
#include "engine/stored/archive.hpp"

namespace molvolt {
namespace fs = std::filesystem;
namespace {

constexpr const char* kFormat = "molvolt scene";
constexpr Index kMostItems = 100'000;

// JSON holds only UTF-8, so any other name is stored as its bytes too. Returns whether it is.
bool visit_name(Archive& in, const std::string& key, std::string& name) {
  std::vector<int> bytes;
  if (!in.reading() && Json::parse(to_text(name)) != name)
    for (const unsigned char byte : name) bytes.push_back(byte);
  in.text(key.c_str(), name);
  if (in.reading() || !bytes.empty())
    in.list((key + "_bytes").c_str(), bytes, kMostItems, [](Archive& a, int& byte) { a.number(byte, 1, 255); });
  if (!bytes.empty()) name.assign(bytes.begin(), bytes.end());
  return !bytes.empty();
}

// Such a name stands for no place on this machine, so it is stored as it is.
bool is_no_path(const fs::path& name) { return is_typed_smiles(name) || is_entry_code(name); }

void visit_camera(Archive& in, Camera& camera) {
  in.numbers("target", camera.target, -1e9, 1e9);
  in.numbers<4>("turn", camera.turn, -1.001, 1.001);
  in.require(std::abs(glm::length(camera.turn) - 1) < 0.01F, "given a turn of length 1");
  in.number("distance", camera.distance, 1, 1e8);
}

void visit_stored_view(Archive& in, StoredView& view) {
  in.text("name", view.name);
  visit_camera(in, view.camera);
  in.text("focus", view.focus);
  in.maybe("slab", view.slab, [](Archive& a, float& depth) { a.number(depth, -1000, 1000); });
}

void visit(Archive in, Viewing& viewing) {
  visit_camera(in, viewing.camera);
  in.numbers<2>("size", viewing.size, 16, kMaxPictureSide);
  in.number("type_scale", viewing.type_scale, 0.1, 30);
}

void visit_motion(Archive in, Scene& scene) {
  in.number("frame", scene.pose.frame, 0, 1e15);
  in.number("frames_per_second", scene.frames_per_second, 1, 240);
  in.list("pinned", scene.settings.motion.pinned, kMaxDynamicsAtoms,
          [](Archive& a, int& atom) { a.number(atom, 0, 2e9); });
  in.maybe("box", scene.pose.cell, [](Archive& a, Cell& cell) {
    for (const auto& [key, edge] : {std::pair("a", &cell.a), {"b", &cell.b}, {"c", &cell.c}})
      a.numbers(key, *edge, -kMaxCoordinate, kMaxCoordinate);
    a.require(reduced(cell) == cell && cell.a.y == 0 && cell.a.z == 0 && cell.b.z == 0, "a periodic box");
  });
  std::vector<PointCharge> pose = scene.pose.atoms ? *scene.pose.atoms : std::vector<PointCharge>{};
  in.list("pose", pose, kMaxAtoms, [](Archive& a, PointCharge& atom) {
    Vec3f position = atom.position();
    a.numbers(position, -kMaxCoordinate, kMaxCoordinate);
    atom = {position.x, position.y, position.z, 0};
  });
  if (!pose.empty()) scene.pose.atoms = std::make_shared<const std::vector<PointCharge>>(std::move(pose));
}

// This walks over a scene's parts, and finds the least version of the format that has all that it writes.
class SceneVisitor {
 public:
  explicit SceneVisitor(const fs::path& scene) : folder_(fs::weakly_canonical(fs::absolute(scene)).parent_path()) {}

  int version() const { return version_; }

  void visit_scene(Archive in, Scene& scene) {
    visit_entry(in, scene, scene.atoms, true);
    for (const char* section : {"field", "picture", "comparison", "figure"})
      in.at(section, [&](Archive a) { visit_rows(a, section, scene); });
    visit_rows(in, "", scene);
    in.at("view", [&](Archive a) { visit(std::move(a), scene.viewing); });
    in.list("probes", scene.settings.measure.probes, kMaxPinnedProbes, [](Archive& a, Probe& probe) {
      a.list("atoms", probe.atoms, 2, [](Archive& b, int& atom) { b.number(atom, 0, 2e9); });
      if (probe.atoms.empty()) a.numbers("point", probe.point, -kMaxCoordinate, kMaxCoordinate);
    });
    in.at("kernel", [&](Archive a) {
      a.text("name", scene.kernel);
      a.number("block_size", scene.launch.block_size, 0, 1e6);
      a.number("tile_atoms", scene.launch.tile_atoms, 0, 1e6);
      a.number("points_per_thread", scene.launch.points_per_thread, 0, 1e6);
    });
    in.at("motion", [&](Archive a) {
      visit_rows(a, "motion", scene);
      visit_motion(a, scene);
    });

    std::vector<StoredView>& views = scene.settings.picture.stored_views;
    if (in.reading() || !views.empty())
      in.list("stored_views", views, kMostStoredViews,
              [](Archive& a, StoredView& view) { visit_stored_view(a, view); });

    // Some of version 1's keys have since gained values.
    const Settings& settings = scene.settings;
    if (settings.has_boundary() || info(settings.comparison.model).has_boundary ||
        settings.measure.surface.probe_radius < 1 || settings.picture.look.colouring > Colouring::charge ||
        !views.empty())
      version_ = std::max(version_, 2);
    if (!in.reading() && scene.further_entries.empty()) return;
    version_ = std::max(version_, 2);
    in.list("entries", scene.further_entries, kMaxEntries, [&](Archive& a, StoredEntry& entry) {
      Request request{.input = entry.input, .settings = {.selections = entry.selections}};
      if (a.reading()) request.input.sample = nullptr;  // only the first entry is a sample by default
      visit_entry(a, request, entry.atoms, false);
      a.require(!request.input.is_handed_over(), "given an input with files");
      entry = {request.input, request.settings.selections, entry.atoms};
    });
  }

 private:
  void visit_rows(Archive& in, std::string_view section, Request& request) {
    for (const Parameter& row : parameters()) {
      if (row.key.section == nullptr || row.key.section != section) continue;
      if (!in.reading() && !row.is_stored(request)) continue;
      version_ = std::max(version_, row.key.version);
      in.at(row.key.name, [&](Archive a) { a.parameter(row, request); });
    }
  }

  // Each is stored from the scene's folder, so that the two can move together, and from the root, so that the scene can
  // move alone.
  void visit_paths(Archive& archive, const char* key, std::vector<fs::path>& paths) {
    archive.list(key, paths, kMostItems, [&](Archive& in, fs::path& path) {
      std::string absolute = path.string(), relative = absolute;
      if (is_entry_code(path)) version_ = std::max(version_, 2);
      if (!in.reading() && !is_no_path(path)) {
        absolute = fs::weakly_canonical(fs::absolute(path)).string();
        relative = fs::path(absolute).lexically_proximate(folder_).string();
      }
      for (const auto& [name_key, name] : {std::pair("path", &relative), {"absolute", &absolute}})
        if (visit_name(in, name_key, *name)) version_ = std::max(version_, 2);
      std::error_code ignored;
      path = !is_no_path(absolute) && (fs::exists(folder_ / relative, ignored) || !fs::exists(absolute, ignored))
                 ? (folder_ / relative).lexically_normal()
                 : fs::path(absolute);
    });
  }

  void visit_rules(Archive& in, InputSpec& input) {
    int rules = in.reading() || input.keeps_first_rules ? 1 : 2;
    if (in.reading() || rules > 1) in.number("rules", rules, 1, 2);
    input.keeps_first_rules = rules == 1;
    version_ = std::max(version_, input.solvation.value_or(Solvation{}).water != WaterModel::tip3p ? 2 : rules);
  }

  void visit_entry(Archive& in, Request& request, Index& atoms, bool is_first) {
    in.at("input", [&](Archive a) {
      InputSpec& input = request.input;
      visit_paths(a, "files", input.files);
      if (is_first) visit_paths(a, "compared_files", request.compared_files);
      visit_paths(a, "ligands", input.preparation.ligands);
      if (a.reading() || !input.preparation.ligand_smiles.empty())
        a.list("ligand_smiles", input.preparation.ligand_smiles, kMostItems,
               [](Archive& b, std::string& text) { b.text(text); });
      visit_rules(a, input);
      std::vector<Choice<const Sample*>> samples;
      samples.reserve(kSamples.size());
      for (const Sample& sample : kSamples) samples.push_back({&sample, sample.title});
      if (input.files.empty()) a.choice("sample", samples, input.sample);
      a.list("protonation", input.preparation.protonations, kMostItems, [](Archive& b, Protonation& wish) {
        b.text("residues", wish.residues);
        b.text("state", wish.state);
      });
      visit_rows(a, "input", request);
    });
    in.number("atoms", atoms, 0, 1e12);
    in.at("selections", [&](Archive a) { visit_rows(a, "selections", request); });
  }

  fs::path folder_;
  int version_ = 1;
};

void require_selections(const Scene& scene, const Entry& entry) {
  try {
    for (const std::string& text : {entry.selections.drawn, entry.selections.charged, entry.selections.boxed})
      select_some(*entry.molecule, text);
  } catch (const SelectionError& error) {
    throw InputError(scene.file, fmt::format("a selection of its entry {} cannot be used: {}",
                                             title_of(*entry.molecule), error.what()));
  }
}

void require_atom_count(const Scene& scene, Index atoms, const Structure& structure) {
  if (std::ssize(structure.atoms) == atoms || atoms == kAnyAtomCount) return;
  throw InputError(scene.file, fmt::format("it was saved with {}, but {} now gives {}", counted(atoms, "atom"),
                                           structure.source, structure.atoms.size()));
}

// By its name, in the scene's folder or beside a file that was located; or else the next such file of its format.
void relocate(fs::path& input, std::vector<fs::path>& located, std::span<const fs::path> hints) {
  std::error_code ignored;
  auto found = std::ranges::find(located, input.filename(), &fs::path::filename);
  if (found == located.end()) {
    if (is_no_path(input) || fs::exists(input, ignored)) return;
    for (const fs::path& hint : hints) {
      if (const fs::path beside = hint.parent_path() / input.filename(); fs::exists(beside, ignored))
        return void(input = beside);
    }
    found = std::ranges::find(located, format_of(input), format_of);
  }
  if (found == located.end()) throw MissingInput(hints, input);
  input = *found;
  located.erase(found);
}

}  // namespace

MissingInput::MissingInput(std::span<const fs::path> opened, const fs::path& input)
    : InputError(std::ranges::find_if(opened, is_scene)->string(),
                 fmt::format("its input {} is missing; open the scene together with that file, in the same format",
                             input.string())),
      opened_(std::make_shared<const std::vector<fs::path>>(opened.begin(), opened.end())) {}

bool is_scene(const fs::path& path) { return in_capitals(path.extension().string()) == in_capitals(kSceneExtension); }

void save_scene(const fs::path& path, const Document& document, const SceneState& state, const Viewing& viewing) {
  Scene scene{{.input = document.input(), .compared_files = document.compared_files(), .settings = state.settings},
              state.pose,
              state.controls.playback.frames_per_second,
              state.controls.kernel.variant->name,
              state.controls.kernel.launch,
              viewing,
              std::ssize(document.molecule()->atoms)};
  for (const Entry& entry : document.entries) {
    if (entry.input.is_handed_over())
      throw UsageError(entry.molecule->source + " came from no file, so a scene cannot name it");
    if (&entry != &document.first() && !entry.is_compared_file)
      scene.further_entries.push_back({entry.input, entry.selections, std::ssize(entry.molecule->atoms)});
  }
  // Where the first rules give the same, the scene names those, so that every release opens it.
  const auto needs_later_rules = [&](const Entry& entry) {
    return entry.molecule->needs_later_rules ||
           (state.settings.picture.look.has_surface() && colours_without_water(state.settings, *entry.molecule));
  };
  if (std::ranges::none_of(document.entries, needs_later_rules)) {
    scene.input.keeps_first_rules = true;
    for (StoredEntry& entry : scene.further_entries) entry.input.keeps_first_rules = true;
  }
  Json json;
  SceneVisitor visitor(path);
  visitor.visit_scene({json, false, ""}, scene);
  write_versioned(path, kFormat, visitor.version(), json);
}

Scene load_scene(std::span<const fs::path> paths) {
  const fs::path& path = *std::ranges::find_if(paths, is_scene);
  Json json = read_versioned(path, kFormat, kSceneVersion);
  Scene scene;
  scene.file = path.string();
  if (!json.contains("input")) throw InputError(scene.file, "the scene is damaged: it names no input");
  try {
    for (const char* key : {"format", "version"}) json.erase(key);
    const Archive whole(json, true, "");
    SceneVisitor(path).visit_scene(whole, scene);
    whole.require_all_read();
  } catch (const std::invalid_argument& error) {
    throw InputError(scene.file, fmt::format("the scene is damaged: {}", error.what()));
  }

  std::vector<fs::path> located(paths.begin(), paths.end());
  std::erase(located, path);
  std::vector lists{&scene.input.files, &scene.compared_files, &scene.input.preparation.ligands};
  for (StoredEntry& entry : scene.further_entries)
    lists.insert(lists.end(), {&entry.input.files, &entry.input.preparation.ligands});
  for (std::vector<fs::path>* inputs : lists)
    for (fs::path& input : *inputs) relocate(input, located, paths);
  if (!located.empty()) throw InputError(located[0].string(), "it stands for none of the inputs of " + scene.file);
  return scene;
}

std::optional<KernelChoice> kernel_of(const Scene& scene, const Ladder& ladder, Backend backend) {
  const auto found = std::ranges::find_if(
      ladder, [&](const KernelVariant* kernel) { return kernel->backend == backend && kernel->name == scene.kernel; });
  const std::optional<PairLaw> law = info(scene.settings.field.potential.model).law;
  if (found == ladder.end() || !law) return std::nullopt;
  try {
    return configure(**found, scene.launch, law.value());
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

Document open_scene(const Scene& scene) {
  Document document = with_compared_files(open_document(scene.input), scene.compared_files);
  document.entries.front().selections = scene.settings.selections;
  const Structure& structure = *document.molecule();
  require_atom_count(scene, scene.atoms, structure);
  require_frame(structure, scene.pose.frame);

  const FieldSettings& field = scene.settings.field;
  const auto is_lost = [&](const Probe& probe) {
    return !probe.atoms.empty() && std::ranges::max(probe.atoms) >= scene.atoms;
  };
  const bool has_statistic = field.statistic != Statistic::none;
  const bool compares = scene.settings.comparison.with != Compared::none;
  if (std::ranges::any_of(scene.settings.measure.probes, is_lost) || is_lost({scene.settings.motion.pinned}) ||
      (scene.pose.cell && (!scene.pose.atoms || !structure.cell)) ||
      (scene.pose.atoms && std::ssize(*scene.pose.atoms) != scene.atoms) ||
      (field.shows_file_map && (!document.map() || has_statistic || compares)) || (has_statistic && compares))
    throw InputError(scene.file, "the scene is damaged: its probes, pose or map do not fit its input");

  for (const StoredEntry& stored : scene.further_entries) {
    InputSpec input = stored.input;
    input.servers = scene.input.servers;
    Entry entry = open_entry(input);
    require_atom_count(scene, stored.atoms, *entry.molecule);
    entry.selections = stored.selections;
    require_selections(scene, entry);
    document.add(std::move(entry));
  }
  if (scene.settings.comparison.entry > std::ssize(scene.further_entries))
    throw InputError(scene.file, "the scene is damaged: /comparison/entry must be the number of one of its entries");
  return document;
}

}  // namespace molvolt
