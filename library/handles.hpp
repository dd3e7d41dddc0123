// What the public classes of engine.hpp hold, and how the library's files reach it.
#pragma once

#include <map>
#include <mutex>

#include "compute/core/errors.hpp"
#include "engine/commands/command.hpp"
#include "molvolt/engine.hpp"

namespace molvolt::api {

struct EntryState {
  Opened opened;
  Json arguments = Json::object();    // that it was opened with, by their parameters' names
  bool has_prepared_charges = false;  // it was moved, so they now count as its own, but they came from preparation
  std::optional<GridMap> map;         // in place of any that it was opened with
  std::optional<Entry> other;         // that it is compared with

  const Molecule& molecule() const { return opened.document.molecule(); }
};

struct GridMapState {
  PlacedMap placed;     // with no values
  Array device_values;  // in the map's unit
  std::once_flag downloaded;
  Array host_values;
};

struct ResultState {
  std::function<Value()> value;
  std::vector<std::string> notes;
  std::map<std::string, Table> tables;
  std::map<std::string, Array> arrays;
  std::map<std::string, GridMap> maps;
};

// The public classes befriend this, so that their header need not name what they hold.
struct Access {
  template <class Handle>
  static auto& state(const Handle& handle) {
    return *handle.state_;
  }
  template <class Handle, class State>
  static Handle handle(std::shared_ptr<State> state) {
    Handle made;
    made.state_ = std::move(state);
    return made;
  }
  static const Json& json(const Value& value) { return *static_cast<const Json*>(value.state_.get()); }
};

inline Value value_of(Json json) { return Access::handle<Value>(std::make_shared<const Json>(std::move(json))); }
inline Entry entry_from(EntryState state) {
  return Access::handle<Entry>(std::make_shared<EntryState>(std::move(state)));
}
Entry entry_holding(Structure structure);  // as it is; it can be opened again in other ways

GridMap map_from(const KeptMap& kept);
GridMap map_from(PlacedMap placed);
PlacedMap placed_map_of(const GridMap& map);

// It owns the elements, each of which is one or more numbers of the type.
template <class Element>
Array array_of(std::vector<Element> elements, Array::Type type, std::vector<std::int64_t> shape) {
  const auto owner = std::make_shared<const std::vector<Element>>(std::move(elements));
  return {{owner, owner->data()}, type, std::move(shape)};
}
Array array_of(std::vector<Vec3d> points);

void require_shape(const Array& array, const std::string& name,
                   std::initializer_list<std::int64_t> shape);  // -1 is any
std::vector<Vec3d> points_in(std::span<const double> numbers);

PeriodicBox box_of(const std::optional<Cell>& cell);
std::optional<Cell> cell_from(const PeriodicBox& box);

Structure structure_from(const Atoms& atoms);
// Gives a structure these positions, (atoms, 3) or (frames, atoms, 3), in place of its frames.
void place_atoms(Structure& structure, const Array& positions);
// Refuses positions at which the bonds cannot be right, as in another unit or order.
void require_fitting_bonds(const Structure& structure);

// Throws the current exception again, as its public kind if it has one.
[[noreturn]] void rethrow_as_public();

template <class Work>
auto with_public_errors(Work&& work) {
  try {
    return work();
  } catch (...) {
    rethrow_as_public();
  }
}

}  // namespace molvolt::api
