#include <fmt/format.h>

#include <algorithm>

#include "compute/core/limits.hpp"
#include "compute/device/cuda_device.hpp"
#include "library/handles.hpp"

namespace molvolt::api {
namespace {

std::vector<std::int64_t> shape_of(const Grid& grid) { return {grid.shape.x, grid.shape.y, grid.shape.z}; }

std::shared_ptr<GridMapState> map_state(PlacedMap placed, Array values) {
  auto state = std::make_shared<GridMapState>();
  state->placed = std::move(placed);
  state->device_values = std::move(values);
  return state;
}

void require_within(const char* name, double value, const Bounds& bounds) {
  if (!(value >= bounds.least && value <= bounds.most))
    throw InputError(
        fmt::format("a map's {} is {:g}, and must be from {:g} to {:g}", name, value, bounds.least, bounds.most));
}

}  // namespace

GridMap map_from(const KeptMap& kept) {
  return Access::handle<GridMap>(
      map_state(kept.placed, {kept.values, Array::Type::float32, shape_of(kept.placed.map.grid), kept.gpu}));
}

GridMap map_from(PlacedMap placed) {
  std::vector<float> values = std::exchange(placed.map.values, {});
  const double scale = placed.map.units_per_kcal();
  for (float& value : values) value = static_cast<float>(value * scale);
  Array array = array_of(std::move(values), Array::Type::float32, shape_of(placed.map.grid));
  return Access::handle<GridMap>(map_state(std::move(placed), std::move(array)));
}

PlacedMap placed_map_of(const GridMap& map) {
  PlacedMap placed = Access::state(map).placed;
  const Array array = map.values();
  const std::span values(static_cast<const float*>(array.data.get()), array.size());
  const double scale = placed.map.units_per_kcal();
  placed.map.values.resize(values.size());
  std::ranges::transform(values, placed.map.values.begin(),
                         [&](float value) { return static_cast<float>(value / scale); });
  return placed;
}

GridMap::GridMap(const Array& values, const std::array<double, 3>& origin, const std::array<double, 3>& spacing,
                 const std::string& units, double temperature, const std::string& description,
                 const std::optional<Entry>& of) {
  require_shape(values, "a map's values", {-1, -1, -1});
  require_within("number of points", static_cast<double>(values.size()), {1, kMaxMapPoints});
  require_within("temperature", temperature, kMapTemperatureBounds);
  for (const double x : origin) require_within("origin", x, {-kMaxCoordinate, kMaxCoordinate});
  for (const double step : spacing) require_within("spacing", step, kSpacingBounds);
  const auto* unit = std::ranges::find(kUnits, units, &UnitInfo::name);
  if (unit == kUnits.end())
    throw UsageError(fmt::format("{} is no unit of potential, such as {}", excerpt(units), kUnits[0].name));

  const std::vector<double> wide = values.to_vector();
  std::vector<float> narrow(wide.begin(), wide.end());
  if (!std::ranges::all_of(narrow, [](float value) { return std::isfinite(value); }))
    throw InputError("a map's values must all be finite");
  const Molecule molecule =
      of ? Access::state(*of).molecule() : std::make_shared<const Structure>(Structure{.source = "the map"});
  const Grid grid{{values.shape[0], values.shape[1], values.shape[2]},
                  {origin[0], origin[1], origin[2]},
                  {spacing[0], spacing[1], spacing[2]}};
  state_ = map_state({{grid, {}, description, unit->value, temperature, molecule->source}, molecule},
                     array_of(std::move(narrow), Array::Type::float32, values.shape));
}

Array GridMap::values() const {
  const Array& made = state_->device_values;
  if (made.gpu < 0) return made;
  std::call_once(state_->downloaded, [&] {
    const auto copy = std::make_shared_for_overwrite<float[]>(made.size());
    with_public_errors(
        [&] { copy_from_gpu(copy.get(), made.data.get(), made.size() * Index{sizeof(float)}, made.gpu); });
    state_->host_values = {copy, made.type, made.shape};
  });
  return state_->host_values;
}

Array GridMap::device_values() const { return state_->device_values; }

std::array<double, 3> GridMap::origin() const {
  const Vec3d& origin = state_->placed.map.grid.origin;
  return {origin.x, origin.y, origin.z};
}

std::array<double, 3> GridMap::spacing() const {
  const Vec3d& spacing = state_->placed.map.grid.spacing;
  return {spacing.x, spacing.y, spacing.z};
}

std::string GridMap::units() const { return info(state_->placed.map.unit).name; }

double GridMap::temperature() const { return state_->placed.map.temperature; }

std::string GridMap::description() const { return state_->placed.map.model; }

std::string GridMap::save(const std::filesystem::path& path) const {
  return with_public_errors([&] {
    require_map_name("the map", path);
    export_map(path, placed_map_of(*this));
    return misplacement_in(path, state_->placed.map.grid);
  });
}

Entry GridMap::alone() const { return entry_holding({.source = state_->placed.map.source}).with_map(*this); }

}  // namespace molvolt::api
