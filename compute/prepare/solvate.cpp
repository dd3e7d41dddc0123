#include "compute/prepare/solvate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "assets/embedded.hpp"
#include "compute/chemistry/built_in_json.hpp"
#include "compute/core/elements.hpp"
#include "compute/core/errors.hpp"
#include "compute/core/limits.hpp"
#include "compute/core/text.hpp"
#include "compute/prepare/water_models.hpp"
#include "compute/topology/bonds.hpp"
#include "compute/topology/cell_list.hpp"
#include "compute/topology/renumbering.hpp"
#include "compute/topology/residue_kinds.hpp"

namespace molvolt {
namespace {

using Water = std::array<Vec3d, 3>;
constexpr int kExtraPoint = 3;  // its place among a water's atoms

Cell cell_around(std::span<const Vec3d> solute, const Vec3d& centre, const Solvation& settings) {
  constexpr double kLeastWidth = 22;  // so that the usual cutoff fits after the box has shrunk
  if (settings.shape == BoxShape::rectangular) {
    const Box box = bounding_box(solute);
    const auto side = [&](int axis) {
      return std::max(box.high[axis] - box.low[axis] + 2 * settings.padding, kLeastWidth);
    };
    return {{side(0), 0, 0}, {0, side(1), 0}, {0, 0, side(2)}};
  }
  double radius = 0;
  for (const Vec3d& at : solute) radius = std::max(radius, length(at - centre));
  const double d = std::max(2 * (radius + settings.padding), std::numbers::sqrt2 * kLeastWidth);
  return {{d, 0, 0}, {0, d, 0}, {d / 2, d / 2, d / std::numbers::sqrt2}};
}

// PeriodicAtoms tell whether a point is near any of some atoms in a periodic box. They hold each atom's images that lie
// in or near the box's brick, the rectangular cell that tiles space as the box does.
class PeriodicAtoms {
 public:
  explicit PeriodicAtoms(const Cell& cell) : cell_(cell) {}

  void add(const Vec3d& position) {
    const Vec3d half = cell_.brick() * 0.5 + Vec3d{kReach, kReach, kReach};
    const Vec3d inside = position - cell_.home_of(position);
    for (int n = 0; n < 27; ++n) {
      const Vec3d at = inside + cell_.at(Vec3<int>{n / 9 - 1, n / 3 % 3 - 1, n % 3 - 1}.as<double>());
      if (std::abs(at.x) > half.x || std::abs(at.y) > half.y || std::abs(at.z) > half.z) continue;
      cells_.insert(static_cast<int>(images_.size()), at);
      images_.push_back(at);
    }
  }

  bool come_within(double distance, const Vec3d& position) const {
    const Vec3d at = position - cell_.home_of(position);
    return cells_.any(at, distance, [&](int n) { return length(images_[n] - at) < distance; });
  }

 private:
  static constexpr double kReach = 5;
  Cell cell_;
  CellList cells_{3};
  std::vector<Vec3d> images_;
};

// Tiles the brick about the origin with copies of a box of liquid water, leaving out waters that clash.
std::vector<Water> fill(const Cell& cell, const PeriodicAtoms& solute) {
  constexpr double kFromSolute = 2.7, kFromWater = 2.2;  // Å, between heavy atoms; the minimiser does the rest
  constexpr double kSqueeze = 0.98;                      // makes up for the waters that are lost at the seams
  const auto liquid = parse_built_in(embedded("water_box.json"));
  const double side = kSqueeze * liquid["side"].get<double>();
  const Vec3d corner = cell.brick() * -0.5;
  const Vec3<int> copies = (cell.brick() * (1 / side) + Vec3d{1, 1, 1}).as<int>();
  std::vector<Water> waters;
  PeriodicAtoms placed(cell);
  for (int n = 0; n < copies.x * copies.y * copies.z; ++n) {
    const Vec3d shift =
        corner + Vec3<int>{n / copies.z / copies.y, n / copies.z % copies.y, n % copies.z}.as<double>() * side;
    for (const auto& row : liquid["waters"]) {
      Water water;
      const Vec3d place = shift + Vec3d{row[0], row[1], row[2]} * (kSqueeze - 1);
      for (std::size_t a = 0; a < 3; ++a) water[a] = place + Vec3d{row[3 * a], row[3 * a + 1], row[3 * a + 2]};
      if (cell.home_of(water[0]) != Vec3d{} || solute.come_within(kFromSolute, water[0]) ||
          placed.come_within(kFromWater, water[0]))
        continue;
      placed.add(water[0]);
      waters.push_back(water);
    }
  }
  return waters;
}

// Each ion takes the place of the water where its energy is lowest, among those at least 5 Å from the solute and the
// other ions.
std::vector<Vec3d> make_room_for_ions(std::vector<Water>& waters, const Structure& solute, const Vec3d& centre,
                                      PeriodicAtoms others, int count, double charge) {
  constexpr double kClearance = 5;
  std::vector<double> energies(count > 0 ? waters.size() : 0);
  std::vector<std::pair<Vec3d, double>> residues(solute.residues.size());  // a position and a net charge for each
  for (Index i = 0; i < solute.charged(); ++i)
    residues[solute.atoms[i].residue] = {solute.positions[i] - centre,
                                         residues[solute.atoms[i].residue].second + solute.atoms[i].charge};
  const auto add_energies_from = [&](const Vec3d& at, double source) {
    for (std::size_t w = 0; w < energies.size() && std::abs(source) > 0.1; ++w)
      energies[w] += charge * source / length(nearest_image(solute.cell.value_or(Cell{}), waters[w][0] - at));
  };
  for (const auto& [at, source] : residues) add_energies_from(at, source);

  std::vector<Vec3d> ions;
  while (std::ssize(ions) < count) {
    const auto best = std::ranges::min_element(energies) - energies.begin();
    if (energies.empty() || energies[best] == INFINITY)
      throw InputError(solute.source, fmt::format("the box has no room for {} ions; add padding", count));
    energies[best] = INFINITY;
    if (others.come_within(kClearance, waters[best][0])) continue;
    others.add(ions.emplace_back(waters[best][0]));
    waters.erase(waters.begin() + best);
    energies.erase(energies.begin() + best);
    add_energies_from(ions.back(), charge);
  }
  return ions;
}

// A SolventAppender adds waters and ions, from their templates, to the end of a structure and its topology.
class SolventAppender {
 public:
  SolventAppender(Structure& structure, Topology& topology, const ParameterSet& parameters)
      : parameters_(parameters), structure_(structure), topology_(topology) {}

  void add(const char* template_name, const char* name, std::span<const Vec3d> positions) {
    const Template& residue_template = *parameters_.find(template_name);
    const int first = topology_.atom_count();
    structure_.residues.push_back(
        {.name = name, .number = std::to_string(structure_.residues.size() + 1), .hetero = true});
    for (const TemplateAtom& atom : residue_template.atoms) {
      const Born born = parameters_.born(atom.element, false);
      structure_.atoms.push_back({.name = atom.name,
                                  .residue = static_cast<int>(structure_.residues.size()) - 1,
                                  .element = atom.element,
                                  .charge = atom.charge,
                                  .radius = atom.element > 0 ? born.radius : 0});
      topology_.charges.push_back(atom.charge);
      topology_.masses.push_back(parameters_.type(atom.type).mass);
      topology_.types.push_back(type_for(atom.type));
      std::vector<int>& later = topology_.exclusions.emplace_back();
      for (int j = topology_.atom_count(); j < first + std::ssize(residue_template.atoms); ++j) later.push_back(j);
    }
    structure_.positions.insert(structure_.positions.end(), positions.begin(), positions.end());
    for (const auto& [i, j, order] : residue_template.bonds) {
      const std::vector<double>& values =
          *parameters_.parameters({residue_template.atoms[i].type, residue_template.atoms[j].type});
      topology_.bonds.push_back({{first + i, first + j}, values[0], values[1], std::max(i, j) < kExtraPoint});
    }
    if (std::ssize(residue_template.atoms) <= kExtraPoint) return;
    const auto length_of = [&](int i, int j) { return bond_length(parameters_, residue_template, i, j); };
    topology_.extra_points.push_back(ExtraPoint::of_water(first + kExtraPoint, first, {first + 1, first + 2},
                                                          topology_.charges.back(), length_of(0, kExtraPoint),
                                                          length_of(0, 1), length_of(1, 2)));
  }

 private:
  // For a new type, the topology's Lennard-Jones table gains a row and a column. The radius and depth of each old type
  // are recovered from its pair with itself.
  int type_for(int in_set) {
    const auto [known, is_new] = types_.try_emplace(in_set, topology_.type_count);
    if (!is_new) return known->second;
    const Index old = topology_.type_count++;
    const AtomType& added = parameters_.type(in_set);
    std::vector<LennardJones> table((old + 1) * (old + 1), mix(added, added));
    for (Index s = 0; s < old; ++s) {
      std::copy_n(&topology_.lennard_jones[s * old], old, &table[s * (old + 1)]);
      const auto [a, b] = topology_.lennard_jones[s * old + s];
      table[s * (old + 1) + old] = table[old * (old + 1) + s] =
          a > 0 && b > 0 ? mix(added, {.radius = std::pow(2 * a / b, 1.0 / 6) / 2, .depth = b * b / (4 * a)})
                         : LennardJones{0, 0};
    }
    topology_.lennard_jones = std::move(table);
    return known->second;
  }

  const ParameterSet& parameters_;
  Structure& structure_;
  Topology& topology_;
  std::map<int, int> types_;  // the topology's index for each of the parameter set's that it has gained
};

// The structure's own waters become the box's model, each in its place among the atoms. With TIP3P, those of three
// points stay as they are. Returns how many have changed.
Index convert_waters(Structure& structure, Topology& topology, const std::vector<ResidueKind>& kinds,
                     SolventAppender& appender, const ParameterSet& parameters, WaterModel model) {
  const int count = topology.atom_count();
  std::vector<int> kept;
  Index converted = 0;
  for (int first = 0, end = 0; first < count; first = end) {
    const int residue = structure.atoms[first].residue;
    std::vector<Vec3d> corners;
    for (; end < count && structure.atoms[end].residue == residue; ++end) {
      const std::uint8_t element = structure.atoms[end].element;
      if (element > 0) corners.insert(element == kOxygen ? corners.begin() : corners.end(), structure.positions[end]);
    }
    if (kinds[residue] != ResidueKind::water || corners.size() != 3 ||
        (model == WaterModel::tip3p && end - first == 3)) {
      for (int atom = first; atom < end; ++atom) kept.push_back(atom);
      continue;
    }
    const int first_new = topology.atom_count();
    appender.add(kWaterTemplate, "", water_in_place_of({corners[0], corners[1], corners[2]}, parameters));
    structure.residues.pop_back();
    for (int atom = first_new; atom < topology.atom_count(); ++atom)
      structure.atoms[kept.emplace_back(atom)].residue = residue;
    ++converted;
  }
  if (converted > 0) keep_atoms(structure, topology, kept);
  return converted;
}

}  // namespace

Structure solvate(Structure structure, const Solvation& settings, const ParameterSet& given) {
  const ParameterSet parameters = with_water_model(given, settings.water);
  const char* model = title_of(settings.water);
  const bool is_usual = settings.water == WaterModel::tip3p;
  const double atoms_per_volume = 0.1 * static_cast<double>(parameters.find(kWaterTemplate)->atoms.size()) / 3;
  if (!structure.topology || structure.topology->periodic)
    throw InputError(structure.source, "it cannot be solvated: it has a periodic box already");
  if (structure.topology->exclusions.empty())
    throw InputError(structure.source,
                     "it is so large that it was prepared with no force field; solvate it as it is opened");
  Topology topology = std::move(*structure.topology);
  if (structure.frame_count > 1)
    structure.notes.push_back(fmt::format("only the first of its {} frames is solvated", structure.frame_count));
  keep_only_frame(structure, 0);
  const std::span solute = std::span(structure.positions).first(structure.charged());
  const Vec3d centre = bounding_box(solute).centre();
  const Cell cell = cell_around(solute, centre, settings);
  if (atoms_per_volume * cell.volume() > kMaxDynamicsAtoms)
    throw InputError(structure.source,
                     fmt::format("in water it would have about {:.0f} atoms, over the limit of {} for forces",
                                 atoms_per_volume * cell.volume(), kMaxDynamicsAtoms));
  structure.cell = cell;
  structure.wrapping_cell.reset();

  PeriodicAtoms obstacles(cell);
  for (std::size_t i = 0; i < solute.size(); ++i)
    if (structure.atoms[i].element != kHydrogen) obstacles.add(solute[i] - centre);
  std::vector<Water> waters = fill(cell, obstacles);
  const auto net = static_cast<int>(std::lround(net_charge(structure)));
  const std::vector<Vec3d> ions =
      make_room_for_ions(waters, structure, centre, obstacles, std::abs(net), net > 0 ? -1 : 1);

  const std::vector<ResidueKind> kinds = residue_kinds(structure);
  std::erase_if(structure.bonds,
                [&](const ChemicalBond& bond) { return std::max(bond.first, bond.second) >= structure.charged(); });

  // Atoms with no charges stay last.
  const std::vector<Atom> last_atoms(structure.atoms.begin() + structure.charged(), structure.atoms.end());
  const std::vector<Vec3d> last_positions(structure.positions.begin() + structure.charged(), structure.positions.end());
  structure.positions.resize(structure.charged());
  structure.atoms.resize(structure.charged());
  SolventAppender appender(structure, topology, parameters);
  if (const Index converted = convert_waters(structure, topology, kinds, appender, parameters, settings.water))
    structure.notes.push_back(fmt::format("its own water becomes {} too: {}", model, counted(converted, "molecule")));
  if (!is_usual && std::ranges::count(kinds, ResidueKind::ion) > 0)
    structure.notes.push_back(fmt::format("its own ions keep their parameters, which may not be those for {}", model));
  const std::vector<ChemicalBond> solute_bonds = std::move(structure.bonds);
  const char* ion = net > 0 ? kChlorideTemplate : kSodiumTemplate;
  for (const Vec3d& at : ions) appender.add(ion, ion, std::array{centre + at});
  for (Water water : waters) {
    for (Vec3d& at : water) at = centre + at;
    is_usual ? appender.add(kWaterTemplate, "WAT", water)
             : appender.add(kWaterTemplate, "WAT", water_in_place_of(water, parameters));
  }
  structure.atoms.insert(structure.atoms.end(), last_atoms.begin(), last_atoms.end());
  structure.positions.insert(structure.positions.end(), last_positions.begin(), last_positions.end());

  topology.periodic = true;
  topology.born_radii = topology.born_screens = {};
  structure.bonds = bonds_in(topology);
  copy_orders(solute_bonds, structure.bonds);
  structure.topology = std::move(topology);
  structure.velocities.clear();
  structure.is_solvated = true;
  const Vec3d sides = lengths_of(cell);
  structure.notes.push_back(
      fmt::format("solvated with {} and {} {}, in a box of {:.1f} × {:.1f} × {:.1f} Å",
                  counted(std::ssize(waters), is_usual ? "water" : fmt::format("{} water", model)), ions.size(),
                  net > 0 ? "Cl-" : "Na+", sides.x, sides.y, sides.z));
  return structure;
}

}  // namespace molvolt
