// The public types are copies of the engine's, so that the engine can change under programs that are already built.
#include <fmt/format.h>

#include "compute/analysis/probes.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"
#include "compute/device/devices.hpp"
#include "compute/field/field.hpp"
#include "compute/field/models.hpp"
#include "compute/io/formats.hpp"
#include "compute/io/map_file.hpp"
#include "compute/io/matching.hpp"
#include "compute/io/output_file.hpp"
#include "engine/input/document.hpp"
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
  Structure structure{.source = molecule.source.empty() ? "the molecule" : molecule.source, .has_charges = true};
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

Devices devices_of(const Options& options) {
  const int threads = static_cast<int>(bounded("threads", options.threads, {0, kMaxThreads}));
  if (options.backend == Backend::automatic) return {std::nullopt, threads};
  return {options.backend == Backend::cuda ? molvolt::Backend::cuda : molvolt::Backend::cpu, threads};
}

}  // namespace

Molecule read_molecule(const std::vector<std::filesystem::path>& files) {
  if (files.empty()) throw UsageError("no file was named");
  const Document document = open_document({.files = files});
  const Structure& structure = *document.molecule;
  require_field(structure);
  Molecule molecule{.source = structure.source, .notes = notes_on(structure)};
  for (std::size_t i = 0; i < structure.atoms.size(); ++i)
    molecule.atoms.push_back({outer(structure.positions[i]), structure.atoms[i].charge, structure.atoms[i].element});
  return molecule;
}

Map compute_map(const Molecule& molecule, const Options& options) {
  const Structure structure = inner(molecule);
  const PotentialSettings potential = potential_of(options);
  Devices devices = devices_of(options);
  const Grid grid = plan_grid(
      {bounded("spacing", options.spacing, kSpacingBounds), bounded("padding", options.padding, kPaddingBounds)},
      bounding_box(structure.positions), devices.grid_budget(sizeof(float), 2 * sizeof(float)));
  Field field(devices.chosen(), structure, centred_charges(structure));
  field.solve({grid.seen_from(centre_of(structure)),
               potential,
               with_defaults(devices.chosen().fastest_kernel()),
               {kMethods.at(static_cast<int>(options.method)).value,
                bounded("accuracy", options.accuracy, {kFinestAccuracy, kRoughestAccuracy})}});

  Map map{{grid.shape.x, grid.shape.y, grid.shape.z},
          outer(grid.origin),
          outer(grid.spacing),
          field.map().download(),
          options,
          field.report().error};
  const auto scale = static_cast<float>(potential.units_per_kcal());
  for (float& value : map.values) value *= scale;
  map.options.method = field.report().method == molvolt::Method::direct ? Method::direct : Method::multilevel;
  map.options.backend = devices.has_gpu() ? Backend::cuda : Backend::cpu;
  return map;
}

void write_map(const std::filesystem::path& path, const Map& map, const Molecule& molecule) {
  const Structure structure = inner(molecule);
  const PotentialSettings potential = potential_of(map.options);
  molvolt::Map whole{{{map.shape[0], map.shape[1], map.shape[2]}, inner(map.origin), inner(map.spacing)},
                     map.values,
                     describe(potential),
                     potential.unit,
                     potential.temperature,
                     structure.source};
  if (std::ranges::min(map.shape) < 1 || whole.grid.points() != std::ssize(map.values))
    throw UsageError("the map's values do not fill its shape");
  const auto scale = static_cast<float>(potential.units_per_kcal());
  for (float& value : whole.values) value /= scale;
  const MapWriter& writer = map_writer_for("the map", path);
  write_file(
      path, [&](std::ostream& out) { molvolt::write_map(out, writer, whole, structure, [](double) { return true; }); });
}

std::vector<Reading> probe(const Molecule& molecule, const std::vector<Point>& points, const Options& options) {
  const Structure structure = inner(molecule);
  const PotentialSettings potential = potential_of(options);
  if (points.empty()) return {};
  std::vector<Vec3d> places;
  for (const Point& point : points) {
    for (const double x : point) bounded("a coordinate", x, {-kMaxCoordinate, kMaxCoordinate});
    places.push_back(inner(point) - centre_of(structure));
  }
  Devices devices = devices_of(options);
  const double scale = potential.units_per_kcal();
  std::vector<Reading> readings;
  for (const auto& [value, field] :
       Field(devices.chosen(), structure, centred_charges(structure)).read({.potential = potential}, places))
    readings.push_back({value * scale, outer(field * scale)});
  return readings;
}

}  // namespace molvolt::api
