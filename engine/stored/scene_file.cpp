#include "engine/stored/scene_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "compute/core/limits.hpp"
#include "compute/core/text.hpp"
#include "compute/io/formats.hpp"
#include "compute/io/json.hpp"
#include "engine/settings/bounds.hpp"

namespace molvolt {
namespace fs = std::filesystem;
namespace {

constexpr const char* kFormat = "molvolt scene";
constexpr int kVersion = 1;

// Copies values to JSON or from it, so that one list of the fields does for both. A key that is absent keeps its
// default.
class Archive {
 public:
  Archive(Json& json, bool reading, std::string place) : json_(json), reading_(reading), place_(std::move(place)) {}

  bool reading() const { return reading_; }

  template <class Key, class Fields>
  void at(const Key& key, Fields fields) {
    if constexpr (!std::is_integral_v<Key>) {
      if (reading_) require(json_.is_object(), "an object");
      if (reading_ && !json_.contains(key)) return;
    }
    const Archive inner(json_[key], reading_, fmt::format("{}/{}", place_, key));
    fields(inner);
    inner.require_all_read();
    if constexpr (!std::is_integral_v<Key>) {
      if (reading_) json_.erase(key);
    }
  }

  template <class Number>
  void number(Number& value, double least, double most) {
    if (!reading_) return void(json_ = value);
    require(
        (std::is_integral_v<Number> ? json_.is_number_integer() : json_.is_number()) && json_ >= least && json_ <= most,
        fmt::format("a number from {:g} to {:g}", least, most));
    value = json_.get<Number>();
  }

  void plain(bool& value) { copy(value, json_.is_boolean(), "true or false"); }
  void plain(std::string& value) { copy(value, json_.is_string(), "text"); }

  template <class Table, class Value>
  void choice(const Table& table, Value& value) {
    for (const auto& row : table)
      if (reading_ ? json_ == row.name : value == row.value)
        return reading_ ? void(value = row.value) : void(json_ = row.name);
    require(false, fmt::format("a name such as \"{}\"", table[0].name));
  }

  template <class Value, class Fields>
  void maybe(std::optional<Value>& value, Fields fields) {
    if (reading_) value = json_.is_null() ? std::nullopt : std::optional(Value{});
    if (value) fields(*this, *value);
  }

  template <class Item, class Fields>
  void list(std::vector<Item>& items, Index most, Fields fields) {
    if (!reading_) json_ = Json::array();
    require(json_.is_array() && std::ssize(json_) <= most, fmt::format("a list of {} at most", most));
    if (reading_) items.resize(json_.size());
    for (std::size_t n = 0; n < items.size(); ++n) at(n, [&](Archive item) { fields(item, items[n]); });
  }

  template <int size = 3, class Vector>
  void numbers(Vector& vector, double least, double most) {
    require(!reading_ || (json_.is_array() && json_.size() == size), fmt::format("a list of {} numbers", size));
    for (int n = 0; n < size; ++n)
      at(static_cast<std::size_t>(n), [&](Archive item) { item.number(vector[n], least, most); });
  }

  // The same, under a key.
  template <class Number>
  void number(const char* key, Number& value, double least, double most) {
    at(key, [&](Archive in) { in.number(value, least, most); });
  }
  template <class Number>
  void number(const char* key, std::optional<Number>& value, double least, double most) {
    maybe(key, value, [&](Archive& in, Number& inner) { in.number(inner, least, most); });
  }
  template <class Number>
  void number(const char* key, Number& value, const Bounds& bounds) {
    number(key, value, bounds.least, bounds.most);
  }
  template <class Value>
  void plain(const char* key, Value& value) {
    at(key, [&](Archive in) { in.plain(value); });
  }
  template <class Table, class Value>
  void choice(const char* key, const Table& table, Value& value) {
    at(key, [&](Archive in) { in.choice(table, value); });
  }
  template <class Value, class Fields>
  void maybe(const char* key, std::optional<Value>& value, Fields fields) {
    at(key, [&](Archive in) { in.maybe(value, fields); });
  }
  template <class Item, class Fields>
  void list(const char* key, std::vector<Item>& items, Index most, Fields fields) {
    at(key, [&](Archive in) { in.list(items, most, fields); });
  }
  template <int size = 3, class Vector>
  void numbers(const char* key, Vector& vector, double least, double most) {
    at(key, [&](Archive in) { in.numbers<size>(vector, least, most); });
  }

  void require_all_read() const {
    if (reading_ && json_.is_object() && !json_.empty())
      throw std::invalid_argument(fmt::format("{}/{} is no key of a scene", place_, json_.begin().key()));
  }

  void require(bool holds, const std::string& what) const {
    if (!holds) throw std::invalid_argument(fmt::format("{} must be {}", place_, what));
  }

 private:
  template <class Value>
  void copy(Value& value, bool fits, const char* what) {
    if (!reading_) return void(json_ = value);
    require(fits, what);
    value = json_.get<Value>();
  }

  Json& json_;
  bool reading_;
  std::string place_;
};

constexpr Index kMostItems = 100'000;
constexpr double kMostPotential = 1e12, kLeastPotential = 1e-15;

// Each is stored from the scene's folder, so that the two can move together, and from the root, so that the scene can
// move alone.
void visit_paths(Archive& archive, const char* key, std::vector<fs::path>& paths, const fs::path& folder) {
  archive.list(key, paths, kMostItems, [&](Archive& in, fs::path& path) {
    std::string absolute = in.reading() ? "" : fs::weakly_canonical(fs::absolute(path)).string();
    std::string relative = fs::path(absolute).lexically_proximate(folder).string();
    in.plain("path", relative);
    in.plain("absolute", absolute);
    std::error_code ignored;
    path = fs::exists(folder / relative, ignored) || !fs::exists(absolute, ignored)
               ? (folder / relative).lexically_normal()
               : fs::path(absolute);
  });
}

void visit(Archive in, InputSpec& origin, const fs::path& folder) {
  visit_paths(in, "files", origin.files, folder);
  visit_paths(in, "compared_files", origin.others, folder);
  visit_paths(in, "ligands", origin.preparation.ligands, folder);
  std::vector<Choice<const Sample*>> samples;
  samples.reserve(kSamples.size());
  for (const Sample& sample : kSamples) samples.push_back({&sample, sample.title});
  if (origin.files.empty()) in.choice("sample", samples, origin.sample);
  in.maybe("map_units", origin.map_unit, [](Archive& a, Unit& unit) { a.choice(kUnits, unit); });
  in.number("only_frame", origin.only_frame, 0, 1e15);
  in.maybe("solvation", origin.solvation, [](Archive& a, Solvation& solvation) {
    a.choice("shape", kBoxShapes, solvation.shape);
    a.number("padding", solvation.padding, kWaterPaddingBounds);
  });
  in.plain("prepare", origin.preparation.replace_charges);
  in.choice("keep", kKeeps, origin.preparation.keep);
  in.maybe("assembly", origin.preparation.assembly, [](Archive& a, std::string& name) { a.plain(name); });
  in.list("protonation", origin.preparation.protonations, kMostItems, [](Archive& a, Protonation& wish) {
    a.plain("residues", wish.residues);
    a.plain("state", wish.state);
  });
}

void visit_field(Archive in, Settings& settings) {
  in.choice("model", models(), settings.potential.model);
  in.number("dielectric", settings.potential.dielectric, kDielectricBounds);
  in.number("salt", settings.potential.salt_molar, kSaltBounds);
  in.number("temperature", settings.potential.temperature, kMapTemperatureBounds);
  in.choice("units", kUnits, settings.potential.unit);
  in.choice("method", kMethods, settings.method.method);
  in.number("accuracy", settings.method.accuracy, kFinestAccuracy, kRoughestAccuracy);
  in.number("spacing", settings.grid.spacing, kSpacingBounds);
  in.number("padding", settings.grid.padding, kPaddingBounds);
  in.maybe("shape", settings.grid.shape, [](Archive& a, Vec3<Index>& shape) { a.numbers(shape, 1, 1e9); });
  in.maybe("origin", settings.grid.origin,
           [](Archive& a, Vec3d& origin) { a.numbers(origin, -kMaxCoordinate, kMaxCoordinate); });
  in.plain("from_file", settings.shows_file_map);
  in.choice("sum", kSummed, settings.summed);
  in.choice("statistic", kStatistics, settings.statistic);
}

void visit_picture(Archive in, Settings& settings) {
  Look& look = settings.look;
  for (const auto& row : kShown) in.plain(row.name, look.*row.value);
  in.choice("style", kAtomStyles, look.atom_style);
  in.choice("colour", kColourings, look.colouring);
  in.number("colour_range", look.colour_range, kLeastPotential, kMostPotential);
  in.number("negative_level", settings.levels.negative, -kMostPotential, 0);
  in.number("positive_level", settings.levels.positive, 0, kMostPotential);
  in.number("isosurface_opacity", look.isosurface_opacity, 0, 1);
  in.plain("histogram", settings.shows_histogram);
  in.number("surface_opacity", look.surface_opacity, 0, 1);
  in.number("surface_offset", settings.surface.offset, kOffsetBounds);
  in.number("surface_spacing", settings.surface.spacing, kSurfaceSpacingBounds);
  in.number("probe_radius", settings.surface.probe_radius, kProbeRadiusBounds);
  in.number("patch_level", settings.patch_level, 0, kMostPotential);
  in.plain("occlusion", look.occlusion);
  in.number("line_count", settings.line_count, 1, kMaxLines);
  in.choice("slice_axis", kSliceAxes, look.slice_axis);
  in.numbers("slice_normal", look.slice_normal, -1.001, 1.001);
  in.require(std::abs(glm::length(look.slice_normal) - 1) < 0.01F, "given a slice_normal of length 1");
  in.number("slice_offset", look.slice_offset, -1, 1);
  in.number("slice_opacity", look.slice_opacity, 0, 1);
  in.plain("solvent", settings.shows_solvent);
  in.plain("contours", look.contours);
  in.plain("clip", look.clip);
}

void visit_comparison(Archive in, Settings& settings) {
  ComparisonSettings& comparison = settings.comparison;
  in.choice("with", kCompared, comparison.with);
  in.choice("view", kViews, settings.view);
  in.plain("mutations", comparison.mutations);
  in.plain("off", comparison.off);
  in.choice("model", models(), comparison.model);
  in.maybe("ion", comparison.ion, [](Archive& a, int& ion) { a.choice(kIons, ion); });
  in.number("ion_count", comparison.ion_count, 1, kMaxIons);
  in.number("ion_to_atoms", comparison.ion_spacing.from_atoms, kIonDistanceBounds);
  in.number("ion_to_ions", comparison.ion_spacing.from_ions, kIonDistanceBounds);
}

void visit_motion(Archive in, Settings& settings) {
  in.number("frame", settings.playback.frame, 0, 1e15);
  in.number("frames_per_second", settings.playback.frames_per_second, 1, 240);
  in.choice("solvent", kSolvents, settings.dynamics.solvent);
  in.choice("thermostat", kThermostats, settings.dynamics.thermostat);
  in.number("timestep", settings.dynamics.timestep_fs, kTimestepBounds);
  in.number("temperature", settings.dynamics.temperature, kTemperatureBounds);
  in.number("friction", settings.dynamics.friction, kFrictionBounds);
  in.number("seed", settings.dynamics.seed, kSeedBounds);
  in.number("minimize", settings.minimise_first, kMinimiseBounds);
  in.number("gb_salt", settings.dynamics.gb_salt_molar, kSaltBounds);
  in.number("cutoff", settings.dynamics.cutoff, kCutoffBounds);
  in.number("ewald_tolerance", settings.dynamics.ewald_tolerance, kEwaldToleranceBounds);
  in.number("pressure", settings.dynamics.pressure_bar, kPressureBounds);
  in.plain("hmr", settings.dynamics.heavy_hydrogens);
  in.numbers("field", settings.dynamics.field_mv_per_cm, -1e4, 1e4);
  in.list("pinned", settings.restraints.pinned, kMaxDynamicsAtoms,
          [](Archive& a, int& atom) { a.number(atom, 0, 2e9); });
  in.maybe("box", settings.pose_cell, [](Archive& a, Cell& cell) {
    for (const auto& [key, edge] : {std::pair("a", &cell.a), {"b", &cell.b}, {"c", &cell.c}})
      a.numbers(key, *edge, -kMaxCoordinate, kMaxCoordinate);
    a.require(reduced(cell) == cell && cell.a.y == 0 && cell.a.z == 0 && cell.b.z == 0, "a periodic box");
  });
  std::vector<PointCharge> pose = settings.pose ? *settings.pose : std::vector<PointCharge>{};
  in.list("pose", pose, kMaxAtoms, [](Archive& a, PointCharge& atom) {
    Vec3f position = atom.position();
    a.numbers(position, -kMaxCoordinate, kMaxCoordinate);
    atom = {position.x, position.y, position.z, 0};
  });
  if (!pose.empty()) settings.pose = std::make_shared<const std::vector<PointCharge>>(std::move(pose));
}

void visit(Archive in, Viewing& viewing) {
  in.numbers("target", viewing.camera.target, -1e9, 1e9);
  in.numbers<4>("turn", viewing.camera.turn, -1.001, 1.001);
  in.require(std::abs(glm::length(viewing.camera.turn) - 1) < 0.01F, "given a turn of length 1");
  in.number("distance", viewing.camera.distance, 1, 1e8);
  in.numbers<2>("size", viewing.size, 16, kMaxPictureSide);
  in.number("type_scale", viewing.type_scale, 0.1, 30);
}

void visit(Archive in, Scene& scene, const fs::path& folder) {
  Settings& settings = scene.settings;
  in.at("input", [&](Archive a) { visit(std::move(a), scene.input, folder); });
  in.number("atoms", scene.atoms, 0, 1e12);
  in.at("selections", [&](Archive a) {
    a.plain("draw", settings.selections.drawn);
    a.plain("charges", settings.selections.charged);
    a.plain("grid", settings.selections.boxed);
    a.plain("align", settings.selections.aligned);
  });
  in.at("field", [&](Archive a) { visit_field(std::move(a), settings); });
  in.at("picture", [&](Archive a) { visit_picture(std::move(a), settings); });
  in.at("view", [&](Archive a) { visit(std::move(a), scene.viewing); });
  in.list("probes", settings.probes, kMaxPinnedProbes, [](Archive& a, Probe& probe) {
    a.list("atoms", probe.atoms, 2, [](Archive& b, int& atom) { b.number(atom, 0, 2e9); });
    if (probe.atoms.empty()) a.numbers("point", probe.point, -kMaxCoordinate, kMaxCoordinate);
  });
  in.plain("probes_feel_own_residue", settings.probes_feel_own_residue);
  in.at("comparison", [&](Archive a) { visit_comparison(std::move(a), settings); });
  in.at("figure", [&](Archive a) {
    a.numbers<2>("size", settings.figure.size, 16, kMaxPictureSide);
    a.choice("background", kBackgrounds, settings.figure.background);
    a.number("supersample", settings.figure.supersampling, 1, kMaxSupersampling);
    a.plain("legend", settings.figure.legend);
  });
  in.at("kernel", [&](Archive a) {
    a.plain("name", scene.kernel);
    a.number("block_size", scene.launch.block_size, 0, 1e6);
    a.number("tile_atoms", scene.launch.tile_atoms, 0, 1e6);
    a.number("points_per_thread", scene.launch.points_per_thread, 0, 1e6);
  });
  in.at("motion", [&](Archive a) { visit_motion(std::move(a), settings); });
}

// By its name, in the scene's folder or beside a file that was located; or else the next such file of its format.
void relocate(fs::path& input, std::vector<fs::path>& located, std::span<const fs::path> hints) {
  std::error_code ignored;
  auto found = std::ranges::find(located, input.filename(), &fs::path::filename);
  if (found == located.end()) {
    if (fs::exists(input, ignored)) return;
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
                 fmt::format("its input {} is missing; open the scene together with that file", input.string())),
      opened_(std::make_shared<const std::vector<fs::path>>(opened.begin(), opened.end())) {}

bool is_scene(const fs::path& path) { return in_capitals(path.extension().string()) == in_capitals(kSceneExtension); }

void save_scene(const fs::path& path, const Document& document, const Settings& settings, const Viewing& viewing) {
  Scene scene{document.input,         settings, settings.kernel.variant->name,
              settings.kernel.launch, viewing,  std::ssize(document.molecule->atoms)};
  Json json;
  visit({json, false, ""}, scene, fs::weakly_canonical(fs::absolute(path)).parent_path());
  write_versioned(path, kFormat, kVersion, json);
}

Scene load_scene(std::span<const fs::path> paths) {
  const fs::path& path = *std::ranges::find_if(paths, is_scene);
  Json json = read_versioned(path, kFormat, kVersion);
  Scene scene{.file = path.string()};
  if (!json.contains("input")) throw InputError(scene.file, "the scene is damaged: it names no input");
  try {
    for (const char* key : {"format", "version"}) json.erase(key);
    const Archive whole(json, true, "");
    visit(whole, scene, fs::weakly_canonical(fs::absolute(path)).parent_path());
    whole.require_all_read();
  } catch (const std::invalid_argument& error) {
    throw InputError(scene.file, fmt::format("the scene is damaged: {}", error.what()));
  }

  std::vector<fs::path> located(paths.begin(), paths.end());
  std::erase(located, path);
  for (std::vector<fs::path>* inputs : {&scene.input.files, &scene.input.others, &scene.input.preparation.ligands})
    for (fs::path& input : *inputs) relocate(input, located, paths);
  if (!located.empty()) throw InputError(located[0].string(), "it stands for none of the inputs of " + scene.file);
  return scene;
}

std::optional<KernelChoice> kernel_of(const Scene& scene, const Ladder& ladder, Backend backend) {
  const auto found = std::ranges::find_if(
      ladder, [&](const KernelVariant* kernel) { return kernel->backend == backend && kernel->name == scene.kernel; });
  if (found == ladder.end()) return std::nullopt;
  try {
    return configure(**found, scene.launch, info(scene.settings.potential.model).law.value());
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

void require_fit(const Scene& scene, const Document& document) {
  const Structure& structure = *document.molecule;
  const Settings& settings = scene.settings;
  if (std::ssize(structure.atoms) != scene.atoms)
    throw InputError(scene.file, fmt::format("it was saved with {}, but {} now gives {}", counted(scene.atoms, "atom"),
                                             structure.source, structure.atoms.size()));
  require_frame(structure, settings.playback.frame);
  const auto is_lost = [&](const Probe& probe) {
    return !probe.atoms.empty() && std::ranges::max(probe.atoms) >= scene.atoms;
  };
  if (std::ranges::any_of(settings.probes, is_lost) || is_lost({settings.restraints.pinned}) ||
      (settings.pose_cell && (!settings.pose || !structure.cell)) ||
      (settings.pose && std::ssize(*settings.pose) != scene.atoms) ||
      (settings.shows_file_map &&
       (!document.map || settings.statistic != Statistic::none || settings.comparison.with != Compared::none)) ||
      (settings.statistic != Statistic::none && settings.comparison.with != Compared::none))
    throw InputError(scene.file, "the scene is damaged: its probes, pose or map do not fit its input");
}

}  // namespace molvolt
