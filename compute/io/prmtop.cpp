// The meaning of an Amber topology's sections, after the Amber file format specification.
#include "compute/io/prmtop.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>

#include "compute/core/elements.hpp"
#include "compute/core/limits.hpp"
#include "compute/io/amber_extra_points.hpp"
#include "compute/io/prmtop_sections.hpp"

namespace molvolt {
namespace {

constexpr double kChargeScale = 18.2223;
constexpr double kHuge = 1e30;
constexpr Index kMaxTypes = 2000;

// Places in POINTERS, under Amber's names.
enum Pointer : std::uint8_t {
  NATOM = 0,
  NTYPES = 1,
  NBONH = 2,
  NTHETH = 4,
  NPHIH = 6,
  NPARM = 9,
  NNB = 10,
  NRES = 11,
  NBONA = 12,
  NTHETA = 13,
  NPHIA = 14,
  IFPERT = 20,
  IFBOX = 27,
  IFCAP = 29,
  NUMEXTRA = 30
};

// Sections that stand for terms we do not compute.
constexpr std::array<std::pair<const char*, const char*>, 9> kForeignSections{{
    {"CHARMM_CMAP_COUNT", "CHARMM's CMAP terms"},
    {"CHARMM_UREY_BRADLEY_COUNT", "CHARMM's Urey-Bradley terms"},
    {"CHARMM_NUM_IMPROPERS", "CHARMM's harmonic impropers"},
    {"LENNARD_JONES_14_ACOEF", "CHARMM's own 1-4 parameters"},
    {"LENNARD_JONES_CCOEF", "12-6-4 terms"},
    {"LENNARD_JONES_DCOEF", "pairwise 12-6-4 terms"},
    {"AMOEBA_FORCEFIELD", "the AMOEBA force field"},
    {"VIRTUAL_SITE_FRAMES", "extra points with frames of their own"},
    {"IPOL", "polarisable atoms"},
}};

// A PrmtopReader turns the sections of an Amber topology into atoms, residues and the force field's terms.
class PrmtopReader {
 public:
  explicit PrmtopReader(const std::filesystem::path& path)
      : file_(path), pointers_(file_.any_size("POINTERS")), atoms_(pointers_.integer(NATOM, 1, kMaxAtoms)) {}

  Structure read() && {
    structure_.source = file_.file();
    structure_.has_charges = true;
    read_atoms();
    read_residues();
    read_elements();
    read_bonds("BONDS_INC_HYDROGEN", NBONH);
    read_bonds("BONDS_WITHOUT_HYDROGEN", NBONA);
    find_extra_points(topology_, atom_types());
    find_unsupported_terms();
    if (topology_.unsupported.empty()) {
      read_lennard_jones();
      read_exclusions();
      read_angles("ANGLES_INC_HYDROGEN", NTHETH);
      read_angles("ANGLES_WITHOUT_HYDROGEN", NTHETA);
      read_torsions("DIHEDRALS_INC_HYDROGEN", NPHIH);
      read_torsions("DIHEDRALS_WITHOUT_HYDROGEN", NPHIA);
      if (file_.has("CMAP_COUNT")) read_cmaps();
    }
    structure_.topology = std::move(topology_);
    return std::move(structure_);
  }

 private:
  Index pointer(Pointer place) const {
    return place == NUMEXTRA && pointers_.numbers.size() <= NUMEXTRA ? 0 : pointers_.integer(place, 0, INT_MAX);
  }

  std::vector<double> per_atom(const char* flag, double least, double most) const {
    const PrmtopSection& section = file_.numbers(flag, atoms_);
    for (int i = 0; i < atoms_; ++i) section.real(i, least, most);
    return section.numbers;
  }

  void read_atoms() {
    const std::vector<std::string>& names = file_.names("ATOM_NAME", atoms_);
    topology_.charges = per_atom("CHARGE", -kMaxCharge * kChargeScale, kMaxCharge * kChargeScale);
    // Topologies converted from CHARMM are scaled by the root of CHARMM's Coulomb constant.
    const double scale = file_.has("CTITLE") ? std::sqrt(332.0716) : kChargeScale;
    for (double& charge : topology_.charges) charge /= scale;
    topology_.masses = per_atom("MASS", 0, kHuge);
    if (file_.has("RADII")) topology_.born_radii = per_atom("RADII", 0, kMaxRadius);
    if (file_.has("SCREEN")) topology_.born_screens = per_atom("SCREEN", -kMaxRadius, kMaxRadius);
    for (int i = 0; i < atoms_; ++i) {
      structure_.atoms.push_back({.name = names[i],
                                  .charge = topology_.charges[i],
                                  .radius = file_.has("RADII") ? topology_.born_radii[i] : 0});
    }
  }

  void read_residues() {
    const int count = pointers_.integer(NRES, 1, atoms_);
    const std::vector<std::string>& names = file_.names("RESIDUE_LABEL", count);
    const PrmtopSection& starts = file_.numbers("RESIDUE_POINTER", count);
    int first = starts.integer(0, 1, 1);
    for (int r = 0; r < count; ++r) {
      const int next = r + 1 < count ? starts.integer(r + 1, first + 1, atoms_) : atoms_ + 1;
      for (; first < next; ++first) structure_.atoms[first - 1].residue = r;
      structure_.residues.push_back({.name = names[r], .number = std::to_string(r + 1)});
    }
  }

  void read_elements() {
    const PrmtopSection* numbers = file_.has("ATOMIC_NUMBER") ? &file_.numbers("ATOMIC_NUMBER", atoms_) : nullptr;
    for (int i = 0; i < atoms_; ++i) {
      Atom& atom = structure_.atoms[i];
      if (numbers != nullptr) atom.element = static_cast<std::uint8_t>(std::max(0, numbers->integer(i, -1, 118)));
      if (atom.element == 0)
        atom.element = guess_element(atom.name, structure_.residues[atom.residue].name, topology_.masses[i]);
    }
  }

  // None if they cannot be told apart, as CHARMM's long ones may not.
  std::span<const std::string> atom_types() const {
    if (!file_.has("AMBER_ATOM_TYPE")) return {};
    const std::span names(file_.any_size("AMBER_ATOM_TYPE").names);
    return std::ssize(names) == atoms_ ? names : names.first(0);
  }

  void find_unsupported_terms() {
    std::vector<std::string>& found = topology_.unsupported;
    for (const auto& [flag, name] : kForeignSections) {
      if (file_.has(flag) && std::ranges::any_of(file_.any_size(flag).numbers, [](double value) { return value != 0; }))
        found.emplace_back(name);
    }
    if (found.empty() && std::ssize(topology_.extra_points) < pointer(NUMEXTRA))
      found.emplace_back("extra points that have mass, and no type of Amber's for them");
    topology_.periodic = pointer(IFBOX) > 0;

    if (pointer(IFCAP) > 0) found.emplace_back("a solvent cap");
    if (pointer(IFPERT) > 0) found.emplace_back("perturbed atoms");
    if (pointer(NPARM) > 0) found.emplace_back("locally enhanced sampling");
  }

  // A term names an atom by its place in an array of x, y and z. Torsions use the sign as a flag.
  template <class Term>
  void read_term_atoms(const PrmtopSection& list, Index first, Term& term) const {
    const Index last = 3 * Index{atoms_ - 1};
    for (int a = 0; a < Term::kAtoms; ++a) {
      const int place = std::abs(list.integer(first + a, -last, last));
      if (place % 3 != 0) list.fail(first + a, fmt::format("has {} for an atom, which is not a multiple of 3", place));
      term.atom[a] = place / 3;
      if (std::find(term.atom, term.atom + a, term.atom[a]) != term.atom + a)
        list.fail(first + a, fmt::format("has atom {} twice in one term", term.atom[a] + 1));
    }
  }

  template <class Term>
  bool has_extra_point(const Term& term) const {
    return std::ranges::any_of(term.atom, [&](int atom) { return owners_.is_point(atom); });
  }

  // The entry of the section `flag` that value n of `list` points to, counting from 1.
  double look_up(const char* flag, const PrmtopSection& list, Index n, double least = -kHuge) const {
    const PrmtopSection& table = file_.any_size(flag);
    return table.real(list.integer(n, 1, std::ssize(table.numbers)) - 1, least, kHuge);
  }

  void read_bonds(const char* flag, Pointer count) {
    const PrmtopSection& list = file_.numbers(flag, 3 * pointer(count));
    for (Index n = 0; n < std::ssize(list.numbers); n += 3) {
      Bond bond{.stiffness = look_up("BOND_FORCE_CONSTANT", list, n + 2),
                .length = look_up("BOND_EQUIL_VALUE", list, n + 2, 0),
                .to_hydrogen = count == NBONH};
      read_term_atoms(list, n, bond);
      topology_.bonds.push_back(bond);
    }
  }

  void read_angles(const char* flag, Pointer count) {
    const PrmtopSection& list = file_.numbers(flag, 4 * pointer(count));
    for (Index n = 0; n < std::ssize(list.numbers); n += 4) {
      Angle angle{.stiffness = look_up("ANGLE_FORCE_CONSTANT", list, n + 3),
                  .radians = look_up("ANGLE_EQUIL_VALUE", list, n + 3)};
      read_term_atoms(list, n, angle);
      if (!has_extra_point(angle)) topology_.angles.push_back(angle);
    }
  }

  void read_torsions(const char* flag, Pointer count) {
    const PrmtopSection& list = file_.numbers(flag, 5 * pointer(count));
    const auto scale_factor = [&](const char* table, Index n, double usual) {
      constexpr double kLeastFactor = 1e-6;
      return file_.has(table) ? look_up(table, list, n, kLeastFactor) : usual;
    };
    for (Index n = 0; n < std::ssize(list.numbers); n += 5) {
      Torsion torsion{.height = look_up("DIHEDRAL_FORCE_CONSTANT", list, n + 4),
                      .periodicity = std::abs(look_up("DIHEDRAL_PERIODICITY", list, n + 4)),
                      .phase = look_up("DIHEDRAL_PHASE", list, n + 4)};
      read_term_atoms(list, n, torsion);
      if (has_extra_point(torsion)) continue;
      if (torsion.height != 0) topology_.torsions.push_back(torsion);
      if (list.numbers[n + 2] < 0 || list.numbers[n + 3] < 0) continue;  // a repeat, or an improper

      const double scee = scale_factor("SCEE_SCALE_FACTOR", n + 4, Topology::kUsualScee);
      const double scnb = scale_factor("SCNB_SCALE_FACTOR", n + 4, Topology::kUsualScnb);
      for (const int i : owners_.with_points(torsion.atom[0]))
        for (const int j : owners_.with_points(torsion.atom[3])) topology_.add_pair14(i, j, scee, scnb);
    }
  }

  void read_cmaps() {
    const PrmtopSection& counts = file_.numbers("CMAP_COUNT", 2);
    const Index terms = counts.integer(0, 0, INT_MAX);
    if (terms == 0) return;
    const int grids = counts.integer(1, 1, INT_MAX);
    for (int n = 0; n < grids; ++n) {
      const int size = file_.numbers("CMAP_RESOLUTION", grids).integer(n, 2, 360);
      const PrmtopSection& values = file_.numbers(fmt::format("CMAP_PARAMETER_{:02}", n + 1), Index{size} * size);
      for (Index at = 0; at < std::ssize(values.numbers); ++at) values.real(at, -kHuge, kHuge);
      topology_.cmap_grids.push_back({size, values.numbers});
    }
    const PrmtopSection& list = file_.numbers("CMAP_INDEX", 6 * terms);
    for (Index n = 0; n < 6 * terms; n += 6) {
      Cmap& cmap = topology_.cmaps.emplace_back(Cmap{{}, list.integer(n + 5, 1, grids) - 1});
      for (int a = 0; a < Cmap::kAtoms; ++a) cmap.atom[a] = list.integer(n + a, 1, atoms_) - 1;
    }
  }

  void read_lennard_jones() {
    const int types = topology_.type_count = pointers_.integer(NTYPES, 1, kMaxTypes);
    const PrmtopSection& atom_types = file_.numbers("ATOM_TYPE_INDEX", atoms_);
    for (int i = 0; i < atoms_; ++i) topology_.types.push_back(atom_types.integer(i, 1, types) - 1);

    const PrmtopSection& places = file_.numbers("NONBONDED_PARM_INDEX", Index{types} * types);
    bool has_10_12 = false;
    for (Index n = 0; n < std::ssize(places.numbers); ++n) {
      if (places.numbers[n] >= 0) {
        topology_.lennard_jones.push_back(
            {look_up("LENNARD_JONES_ACOEF", places, n), look_up("LENNARD_JONES_BCOEF", places, n)});
        continue;
      }
      // A 10-12 pair. Water's has coefficients of zero.
      const int place = -places.integer(n, -INT_MAX, -1) - 1;
      for (const char* flag : {"HBOND_ACOEF", "HBOND_BCOEF"})
        has_10_12 |= file_.any_size(flag).real(place, -kHuge, kHuge) != 0;
      topology_.lennard_jones.push_back({0, 0});
    }
    if (has_10_12) topology_.unsupported.emplace_back("10-12 hydrogen-bond terms");
  }

  void read_exclusions() {
    const PrmtopSection& counts = file_.numbers("NUMBER_EXCLUDED_ATOMS", atoms_);
    const PrmtopSection& list = file_.numbers("EXCLUDED_ATOMS_LIST", pointer(NNB));
    topology_.exclusions.resize(atoms_);
    Index n = 0;
    for (int i = 0; i < atoms_; ++i) {
      for (const Index end = n + counts.integer(i, 0, std::ssize(list.numbers) - n); n < end; ++n) {
        const int j = list.integer(n, 0, atoms_) - 1;  // 0 holds the place of an empty list
        if (j >= 0 && j != i) topology_.exclusions[std::min(i, j)].push_back(std::max(i, j));
      }
    }
    owners_.share_exclusions(topology_.exclusions);
    for (std::vector<int>& later : topology_.exclusions) {
      std::ranges::sort(later);
      later.erase(std::ranges::unique(later).begin(), later.end());
    }
  }

  PrmtopSections file_;
  const PrmtopSection& pointers_;
  int atoms_;
  Structure structure_;
  Topology topology_;
  ExtraPointOwners owners_{topology_};
};

}  // namespace

Structure read_prmtop(const std::filesystem::path& path) { return PrmtopReader(path).read(); }

}  // namespace molvolt
