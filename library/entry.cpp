#include <fmt/format.h>

#include "compute/core/text.hpp"
#include "compute/topology/radii.hpp"
#include "compute/topology/whole_frames.hpp"
#include "engine/output/file_names.hpp"
#include "library/handles.hpp"

namespace molvolt::api {
namespace {

void require_index(const Entry& entry, std::int64_t frame) {
  if (frame < 0 || frame >= entry.frames())
    throw UsageError(fmt::format("there is no frame {}, only {}", frame + 1, counted(entry.frames(), "frame")));
}

}  // namespace

Entry entry_holding(Structure structure) {
  structure.report.reset();  // which is of the atoms as they were prepared
  structure.notes.clear();
  structure.warnings.clear();
  molvolt::Entry entry = entry_of(std::move(structure));
  entry.input.atoms = entry.molecule;
  return entry_from({{{{std::move(entry)}}}});
}

std::string Entry::title() const { return title_of(*state_->molecule()); }

std::int64_t Entry::frames() const { return std::max<Index>(state_->molecule()->frame_count, 1); }

Array Entry::positions(std::int64_t frame) const {
  const Molecule& molecule = state_->molecule();
  if (frame == 0)
    return {{molecule, molecule->positions.data()}, Array::Type::float64, {std::ssize(molecule->positions), 3}};
  require_index(*this, frame);
  return with_public_errors([&] { return array_of(positions_in(*molecule, frame)); });
}

PeriodicBox Entry::box(std::int64_t frame) const {
  require_index(*this, frame);
  const Structure& structure = *state_->molecule();
  return with_public_errors([&] { return box_of(structure.cell ? cell_in(structure, frame) : std::nullopt); });
}

Array Entry::charges() const {
  const std::vector<Atom>& atoms = state_->molecule()->atoms;
  std::vector<double> charges(atoms.size());
  std::ranges::transform(atoms, charges.begin(), &Atom::charge);
  return array_of(std::move(charges), Array::Type::float64, {std::ssize(atoms)});
}

Array Entry::radii() const {
  const Structure& structure = *state_->molecule();
  const std::vector<float> used = boundary_radii(structure, RadiusSet::file);
  std::vector<double> radii(used.size());  // with all the digits that they were given with
  for (std::size_t i = 0; i < used.size(); ++i) radii[i] = used[i] == 0 ? 0 : structure.atoms[i].radius;
  return array_of(std::move(radii), Array::Type::float64, {std::ssize(used)});
}

Value Entry::arguments() const {
  Json arguments = state_->arguments;
  const Parameter& states = parameter("states-at-ph");
  if (arguments.contains("ph")) arguments[states.name] = states.value.get({.input = state_->opened.document.input()});
  return value_of(arguments);
}

void Entry::save(const std::filesystem::path& path) const {
  with_public_errors([&] {
    require_structure_name("the structure", path);
    require_atoms(state_->opened.document);
    require_no_input(path, input_files(state_->opened.document));
    export_structure(path, *state_->molecule());
  });
}

Entry Entry::moved_to(const Array& positions, const std::optional<PeriodicBox>& box) const {
  return with_public_errors([&] {
    require_atoms(state_->opened.document);
    Structure structure = *state_->molecule();
    if (box) structure.cell = structure.wrapping_cell = cell_from(*box);
    place_atoms(structure, positions);
    structure.frame_notes = std::make_shared<FrameNotes>();
    make_frames_whole(structure);
    if (structure.atoms[0].element != 0) require_fitting_bonds(structure);  // point charges may go anywhere
    EntryState moved = Access::state(entry_holding(std::move(structure)));
    moved.has_prepared_charges = state_->has_prepared_charges || state_->molecule()->report;
    for (const auto& [name, value] : state_->arguments.items())
      if (parameter(name).group == ParameterGroup::device) moved.arguments[name] = value;
    return entry_from(std::move(moved));
  });
}

Entry Entry::with_map(const GridMap& map) const {
  EntryState changed = *state_;
  changed.map = map;
  return entry_from(std::move(changed));
}

Entry Entry::compared_with(const Entry& other) const {
  EntryState changed = *state_;
  changed.other = other;
  return entry_from(std::move(changed));
}

Entry Entry::compared_with(const GridMap& other) const { return compared_with(other.alone()); }

}  // namespace molvolt::api
