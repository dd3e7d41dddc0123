// From a program's own arrays to a structure, as a reader makes one from a file.
#include <fmt/ranges.h>

#include <algorithm>

#include "compute/core/elements.hpp"
#include "compute/core/limits.hpp"
#include "compute/io/fields.hpp"
#include "compute/io/matching.hpp"
#include "compute/io/sites.hpp"
#include "library/handles.hpp"

namespace molvolt::api {

struct AtomsState {
  Structure placed;  // with its source, its positions and its frames, but with no atoms yet
  std::map<std::string, std::vector<double>> numbers;
  std::map<std::string, std::vector<std::string>> texts;
  std::vector<ChemicalBond> bonds;

  Index count() const { return std::ssize(placed.positions); }
};

namespace {

struct NumberColumn {
  const char* name;
  Bounds bounds;
};
constexpr std::array<NumberColumn, 8> kNumberColumns{{{"charge", {-kMaxCharge, kMaxCharge}},
                                                      {"radius", {0, kMaxRadius}},
                                                      {"element", {0, 118}},
                                                      {"mass", {0, 1e6}},
                                                      {"formal_charge", {-9, 9}},
                                                      {"occupancy", {-1e6, 1e6}},
                                                      {"b_factor", {-1e6, 1e6}},
                                                      {"hetero", {0, 1}}}};
constexpr std::array kTextColumns{"name", "element", "residue_name", "residue_number", "chain", "segment", "location"};

// This trajectory asks the program for each frame. The engine asks for a frame's positions and then for its box, so the
// last frame is kept.
class ProgramsTrajectory final : public Trajectory {
 public:
  ProgramsTrajectory(const Structure& first, std::function<Atoms::Frame(std::int64_t)> read)
      : source_(first.source), atoms_(std::ssize(first.positions)), read_(std::move(read)) {}

  std::vector<Vec3d> read(Index frame) override {
    const std::scoped_lock lock(reading_);
    std::vector<Vec3d> positions = points_in(fetch(frame).positions);
    require_usable(positions, source_, frame);
    return positions;
  }

  std::optional<Cell> cell(Index frame) override {
    const std::scoped_lock lock(reading_);
    return cell_from(fetch(frame).box);
  }

 private:
  const Atoms::Frame& fetch(Index frame) {
    if (frame == last_number_) return last_;
    Atoms::Frame fetched = read_(frame);
    if (std::ssize(fetched.positions) != 3 * atoms_)
      throw molvolt::InputError(source_, fmt::format("frame {} has {} coordinates, for {} atoms", frame + 1,
                                                     fetched.positions.size(), atoms_));
    last_number_ = frame;
    return last_ = std::move(fetched);
  }

  std::string source_;
  Index atoms_;
  std::function<Atoms::Frame(std::int64_t)> read_;
  std::mutex reading_;  // several entries may share these frames
  Index last_number_ = -1;
  Atoms::Frame last_;
};

void give_frames(Structure& structure, Index count, std::function<Atoms::Frame(std::int64_t)> read) {
  structure.frame_count = count;
  structure.is_trajectory = count > 1;
  structure.frames = count > 1 ? std::make_shared<ProgramsTrajectory>(structure, std::move(read)) : nullptr;
}

// An AtomRow reads one atom's values from the columns.
struct AtomRow {
  const AtomsState& all;
  Index index;

  double number(const char* column, double otherwise = 0) const {
    const auto found = all.numbers.find(column);
    return found == all.numbers.end() ? otherwise : found->second[index];
  }

  std::string text(const char* column, const char* otherwise = "") const {
    const auto found = all.texts.find(column);
    return found == all.texts.end() ? otherwise : std::string(trimmed(found->second[index]));
  }

  Residue residue() const {
    return {text("residue_name", "UNK"), text("chain"), text("residue_number", "1"), text("segment"),
            number("hetero") != 0};
  }

  Atom atom() const {
    Atom atom{.name = text("name"),
              .element = static_cast<std::uint8_t>(number("element")),
              .formal_charge = static_cast<std::int8_t>(number("formal_charge")),
              .charge = number("charge"),
              .radius = number("radius"),
              .b_factor = static_cast<float>(number("b_factor"))};
    if (const std::string symbol = text("element"); !symbol.empty()) {
      atom.element = element_of_symbol(symbol);
      if (atom.element == 0 && atom.name.empty())
        throw InputError(fmt::format("{}: {} is no element", all.placed.source, excerpt(symbol)));
    }
    if (atom.element == 0 && all.numbers.contains("mass"))
      atom.element = atom.name.empty() ? element_of_mass(number("mass"))
                                       : guess_element(atom.name, text("residue_name"), number("mass"));
    if (atom.name.empty()) atom.name = atom.element == 0 ? "X" : element_symbol(atom.element);
    return atom;
  }
};

Structure in_residues(const AtomsState& all) {
  SiteCollector collector;
  for (Index i = 0; i < all.count(); ++i) {
    const AtomRow row{all, i};
    collector.add({row.atom(),
                   row.residue(),
                   all.placed.positions[i],
                   {row.text("location")[0], static_cast<float>(row.number("occupancy", 1))}});
  }
  Structure structure = std::move(collector).finish(all.placed.source);
  if (structure.passed_over > 0 && (all.placed.frames || !all.bonds.empty()))
    throw InputError(all.placed.source +
                     ": it has alternate locations, so its frames or bonds would not fit; select one location");
  return structure;
}

Structure in_one_residue(const AtomsState& all) {
  Structure structure{
      .source = all.placed.source, .residues = {AtomRow{all, 0}.residue()}, .positions = all.placed.positions};
  structure.atoms.reserve(all.count());
  for (Index i = 0; i < all.count(); ++i) structure.atoms.push_back(AtomRow{all, i}.atom());
  return structure;
}

}  // namespace

PeriodicBox box_of(const std::optional<Cell>& cell) {
  if (!cell) return {};
  const Vec3d lengths = lengths_of(*cell), degrees = degrees_of(*cell);
  return {lengths.x, lengths.y, lengths.z, degrees.x, degrees.y, degrees.z};
}

std::optional<Cell> cell_from(const PeriodicBox& box) {
  return cell_of({box[0], box[1], box[2]}, {box[3], box[4], box[5]});
}

void place_atoms(Structure& structure, const Array& positions) {
  const Index atoms = structure.atoms.empty() ? -1 : std::ssize(structure.atoms);
  const std::string name = "the positions of " + structure.source;
  const bool has_frames = positions.shape.size() == 3;
  has_frames ? require_shape(positions, name, {-1, atoms, 3}) : require_shape(positions, name, {atoms, 3});
  const Index count = positions.shape[has_frames ? 1 : 0];
  if (positions.size() == 0 || count > kMaxAtoms)
    throw InputError(fmt::format("{}: there must be 1 to {} atoms, and a frame or more", name, kMaxAtoms));

  const auto numbers = std::make_shared<const std::vector<double>>(positions.to_vector());
  structure.positions = points_in(std::span(*numbers).first(3 * count));
  structure.velocities.clear();
  require_usable(structure.positions, structure.source, 0);
  const PeriodicBox box = box_of(structure.cell);
  give_frames(structure, has_frames ? positions.shape[0] : 1, [=](std::int64_t frame) {
    const auto first = numbers->begin() + 3 * count * frame;
    return Atoms::Frame{{first, first + 3 * count}, box};
  });
}

void require_fitting_bonds(const Structure& structure) {
  constexpr Bounds kMedianLengths{0.5, 7};  // Å; a coarse-grained model's bonds are up to 5
  std::vector<double> lengths;
  lengths.reserve(structure.bonds.size());
  for (const ChemicalBond& bond : structure.bonds)
    lengths.push_back(length(structure.positions[bond.first] - structure.positions[bond.second]));
  if (lengths.empty()) return;
  const auto median = lengths.begin() + std::ssize(lengths) / 2;
  std::ranges::nth_element(lengths, median);
  if (*median < kMedianLengths.least || *median > kMedianLengths.most)
    throw InputError(
        fmt::format("{}: at these positions a typical bond is {:.3g} Å long; are they in another unit or order?",
                    structure.source, *median));
  require_plausible_bonds(structure, "the positions");
}

Atoms::Atoms(const Array& positions, const std::string& title) : state_(std::make_shared<AtomsState>()) {
  state_->placed.source = title;
  with_public_errors([&] { place_atoms(state_->placed, positions); });
}

void Atoms::set_numbers(const std::string& column, const Array& values) {
  const auto* known = std::ranges::find(kNumberColumns, column, &NumberColumn::name);
  if (known == kNumberColumns.end()) throw UsageError("atoms have no column of numbers named " + excerpt(column));
  const std::string name = fmt::format("the {} column of {}", column, state_->placed.source);
  require_shape(values, name, {state_->count()});
  std::vector<double> numbers = values.to_vector();
  const auto [least, most] = known->bounds;
  for (std::size_t i = 0; i < numbers.size(); ++i)
    if (!(numbers[i] >= least && numbers[i] <= most))
      throw InputError(fmt::format("{}: index {} has {:g}, and must have a number from {:g} to {:g}", name, i,
                                   numbers[i], least, most));
  state_->numbers[column] = std::move(numbers);
}

void Atoms::set_texts(const std::string& column, const std::vector<std::string>& values) {
  if (std::ranges::count(kTextColumns, column) == 0)
    throw UsageError("atoms have no column of texts named " + excerpt(column));
  require_shape({.shape = {std::ssize(values)}}, fmt::format("the {} column of {}", column, state_->placed.source),
                {state_->count()});
  state_->texts[column] = values;
}

void Atoms::set_bonds(const Array& pairs) {
  const std::string name = "the bonds of " + state_->placed.source;
  require_shape(pairs, name, {-1, 2});
  const std::vector<double> ends = pairs.to_vector();
  const auto is_atom = [&](double end) { return end >= 0 && end < static_cast<double>(state_->count()); };
  state_->bonds.clear();
  for (std::size_t n = 0; n < ends.size(); n += 2) {
    if (!is_atom(ends[n]) || !is_atom(ends[n + 1]) || ends[n] == ends[n + 1])
      throw InputError(fmt::format("{}: {:g} and {:g} are not two of its atoms", name, ends[n], ends[n + 1]));
    state_->bonds.push_back({static_cast<int>(ends[n]), static_cast<int>(ends[n + 1])});
  }
}

void Atoms::set_box(const PeriodicBox& box) { state_->placed.wrapping_cell = cell_from(box); }

void Atoms::set_frames(std::int64_t count, std::function<Frame(std::int64_t)> read) {
  if (count < 1 || !read) throw UsageError("a trajectory needs a frame or more, and a function that reads them");
  give_frames(state_->placed, count, std::move(read));
}

// As with files, a box is periodic if it comes with a topology or a trajectory. Otherwise preparation decides.
Structure structure_from(const Atoms& atoms) {
  const AtomsState& all = Access::state(atoms);
  const bool has_residues = all.texts.contains("residue_name") || all.texts.contains("residue_number");
  Structure structure = has_residues ? in_residues(all) : in_one_residue(all);
  structure.has_charges = all.numbers.contains("charge");
  structure.bonds = all.bonds;
  structure.frame_count = all.placed.frame_count;
  structure.frames = all.placed.frames;
  structure.is_trajectory = all.placed.is_trajectory;
  structure.wrapping_cell = all.placed.wrapping_cell;
  if (structure.has_charges || structure.frames) structure.cell = structure.wrapping_cell;
  require_fitting_bonds(structure);
  return structure;
}

}  // namespace molvolt::api
