// The public types are copies of the engine's, so that the engine can change under programs that are already built.
#include <fmt/format.h>

#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"
#include "compute/io/matching.hpp"
#include "compute/topology/radii.hpp"
#include "engine/operations/engine.hpp"
#include "molvolt/molvolt.hpp"

namespace molvolt::api {
namespace {

template <class Table, class... Public>
constexpr bool is_in_order_of(const Table& table, Public... values) {
  std::size_t n = 0;
  return table.size() == sizeof...(values) && ((static_cast<int>(table[n++].value) == static_cast<int>(values)) && ...);
}
static_assert(is_in_order_of(kMethods, Method::automatic, Method::direct, Method::multilevel));
static_assert(Options{}.salt_molar == PotentialSettings{}.salt_molar &&
              Options{}.temperature == PotentialSettings{}.temperature && Options{}.spacing == GridSettings{}.spacing &&
              Options{}.padding == GridSettings{}.padding && Options{}.accuracy == MethodSettings{}.accuracy);

Vec3d inner(const Point& point) { return {point[0], point[1], point[2]}; }
Point outer(const Vec3d& vector) { return {vector.x, vector.y, vector.z}; }

double bounded(const char* name, double value, const Bounds& bounds) {
  if (value >= bounds.least && value <= bounds.most) return value;
  throw UsageError(fmt::format("{} is {:g}, and must be from {:g} to {:g}", name, value, bounds.least, bounds.most));
}

Structure inner(const Molecule& molecule) {
  bounded("the number of atoms", static_cast<double>(molecule.atoms.size()), {1, kMaxAtoms});
  Structure structure{.source = molecule.source.empty() ? "the molecule" : molecule.source,
                      .residues = {{.name = "UNK"}},
                      .frame_count = 1,
                      .has_charges = true};
  for (const Atom& atom : molecule.atoms) {
    structure.atoms.push_back({.element = static_cast<std::uint8_t>(bounded("an element", atom.element, {0, 118})),
                               .charge = bounded("a charge", atom.charge, {-kMaxCharge, kMaxCharge})});
    structure.positions.push_back(inner(atom.position));
  }
  require_usable(structure.positions, structure.source, 0);
  return structure;
}

PotentialSettings potential_of(const Options& options) {
  if (options.dielectric) bounded("dielectric", *options.dielectric, kDielectricBounds);
  return {models().at(static_cast<int>(options.model)).value, options.dielectric,
          bounded("salt_molar", options.salt_molar, kSaltBounds),
          bounded("temperature", options.temperature, kMapTemperatureBounds)};
}

// The bounds are checked here too, so that a message has the name that the caller knows.
Arguments arguments_of(const Options& options) {
  const PotentialSettings potential = potential_of(options);
  Arguments arguments{{"model", info(potential.model).name}, {"map-temperature", potential.temperature}};
  if (potential.dielectric) arguments.set("dielectric", *potential.dielectric);
  if (bounded("threads", options.threads, {0, kMaxThreads}) > 0) arguments.set("threads", options.threads);
  if (options.backend != Backend::automatic)
    arguments.set("backend", options.backend == Backend::cuda ? "cuda" : "cpu");
  return arguments;
}

// A Problem is an engine that holds a caller's molecule, with the arguments for what is asked of it.
struct Problem {
  // The boundary is null for a sum over pairs.
  Problem(const Molecule& molecule, const Options& options, const Boundary* boundary)
      : arguments(arguments_of(options)) {
    Structure structure = inner(molecule);
    if (boundary != nullptr) add_boundary(structure, *boundary, options);
    if (boundary == nullptr || boundary->ions.empty()) arguments.set("salt", options.salt_molar);
    engine.add_structure(std::move(structure));
  }

  void add_grid(const Options& options) {
    arguments.set("spacing", bounded("spacing", options.spacing, kSpacingBounds));
    arguments.set("accuracy", bounded("accuracy", options.accuracy, {kFinestAccuracy, kRoughestAccuracy}));
  }

  Engine engine;
  Arguments arguments;

 private:
  void add_boundary(Structure& structure, const Boundary& boundary, const Options& options) {
    if (!boundary.radii.empty() && boundary.radii.size() != structure.atoms.size())
      throw UsageError(fmt::format("there are {} radii for {} atoms", boundary.radii.size(), structure.atoms.size()));
    for (std::size_t i = 0; i < boundary.radii.size(); ++i)
      structure.atoms[i].radius = bounded("a radius", boundary.radii[i], {0, kMaxRadius});
    add_grid(options);
    arguments.set("model", info(molvolt::Model::pb).name);
    arguments.set("radii", boundary.radii.empty() ? "mbondi2" : "file");
    arguments.set("inner-dielectric", boundary.inner_dielectric);
    arguments.set("probe-radius", boundary.probe_radius);
    arguments.set("fill-cavities", boundary.fill_cavities);
    if (!boundary.ions.empty()) arguments.set("ions", boundary.ions);
    // Defaults are left out, so that no note says that they have no effect.
    const Boundary usual;
    if (boundary.nonlinear) arguments.set("nonlinear", true);
    for (const auto& [name, member] : {std::pair("ion-radius", &Boundary::ion_radius),
                                       {"membrane", &Boundary::membrane},
                                       {"membrane-centre", &Boundary::membrane_centre},
                                       {"membrane-dielectric", &Boundary::membrane_dielectric}})
      if (boundary.*member != usual.*member) arguments.set(name, boundary.*member);
  }
};

const Boundary* usual_boundary(const Options& options) {
  static const Boundary usual;
  return options.model == Model::pb ? &usual : nullptr;
}

Map map_of(const Molecule& molecule, const Options& options, const Boundary* boundary) {
  Problem problem(molecule, options, boundary);
  problem.add_grid(options);
  problem.arguments.set("padding", bounded("padding", options.padding, kPaddingBounds));
  problem.arguments.set("method", kMethods.at(static_cast<int>(options.method)).name);
  MapResult result = problem.engine.map(problem.arguments);

  molvolt::Map& made = result.placed.map;
  const Grid& grid = made.grid;
  Map map{{grid.shape.x, grid.shape.y, grid.shape.z},
          outer(grid.origin),
          outer(grid.spacing),
          std::move(made.values),
          options,
          result.report.error};
  const auto scale = static_cast<float>(made.units_per_kcal());
  for (float& value : map.values) value *= scale;
  if (boundary != nullptr) map.options.model = Model::pb;
  if (result.report.method)
    map.options.method = result.report.method == molvolt::Method::direct ? Method::direct : Method::multilevel;
  map.options.backend = result.backend == molvolt::Backend::cuda ? Backend::cuda : Backend::cpu;
  return map;
}

std::vector<Reading> readings_of(const Molecule& molecule, const std::vector<Point>& points, const Options& options,
                                 const Boundary* boundary) {
  Problem problem(molecule, options, boundary);
  if (points.empty()) return {};
  ProbeSites sites;
  for (const Point& point : points) {
    for (const double x : point) bounded("a coordinate", x, {-kMaxCoordinate, kMaxCoordinate});
    sites.points.push_back(inner(point));
  }
  const ProbeReadings result = problem.engine.probe(sites, problem.arguments);
  const double scale = result.layout.units.units_per_kcal();
  std::vector<Reading> readings;
  for (const ProbeRow& row : result.frames.at(0).rows)
    readings.push_back({row.reading.potential * scale, outer(row.reading.field * scale)});
  return readings;
}

}  // namespace

Molecule read_molecule(const std::vector<std::filesystem::path>& files) {
  if (files.empty()) throw UsageError("no file was named");
  Engine engine;
  const Noted opened = engine.open(files);
  const Structure& structure = *engine.document().molecule();
  require_field(structure);
  Molecule molecule{.source = structure.source, .notes = opened.notes};
  for (std::size_t i = 0; i < structure.atoms.size(); ++i)
    molecule.atoms.push_back({outer(structure.positions[i]), structure.atoms[i].charge, structure.atoms[i].element});
  return molecule;
}

Boundary read_boundary(const std::vector<std::filesystem::path>& files) {
  if (files.empty()) throw UsageError("no file was named");
  Engine engine;
  engine.open(files);
  const Structure& structure = *engine.document().molecule();
  Boundary boundary{.membrane = structure.membrane_thickness};
  for (const float radius : boundary_radii(structure, RadiusSet::file)) boundary.radii.push_back(radius);
  return boundary;
}

Map compute_map(const Molecule& molecule, const Options& options) {
  return map_of(molecule, options, usual_boundary(options));
}

Map compute_pb_map(const Molecule& molecule, const Boundary& boundary, const Options& options) {
  return map_of(molecule, options, &boundary);
}

void write_map(const std::filesystem::path& path, const Map& map, const Molecule& molecule) {
  const auto structure = std::make_shared<const Structure>(inner(molecule));
  const PotentialSettings potential = potential_of(map.options);
  molvolt::Map whole{
      {{map.shape[0], map.shape[1], map.shape[2]}, inner(map.origin), inner(map.spacing)},
      map.values,
      potential.has_boundary() ? info(potential.model).name : describe(potential),  // a map does not keep its Boundary
      potential.unit,
      potential.temperature,
      structure->source};
  if (std::ranges::min(map.shape) < 1 || whole.grid.points() != std::ssize(map.values))
    throw UsageError("the map's values do not fill its shape");
  const auto scale = static_cast<float>(potential.units_per_kcal());
  for (float& value : whole.values) value /= scale;
  export_map(path, {std::move(whole), structure});
}

std::vector<Reading> probe(const Molecule& molecule, const std::vector<Point>& points, const Options& options) {
  return readings_of(molecule, points, options, usual_boundary(options));
}

std::vector<Reading> probe_pb(const Molecule& molecule, const Boundary& boundary, const std::vector<Point>& points,
                              const Options& options) {
  return readings_of(molecule, points, options, &boundary);
}

Energies solvation(const Molecule& molecule, const Boundary& boundary, const Options& options) {
  Problem problem(molecule, options, &boundary);
  SolvationResult result = problem.engine.solvation(problem.arguments);
  return {result.solvation, result.coulomb, std::move(result.notes)};
}

}  // namespace molvolt::api
