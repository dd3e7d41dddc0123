#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compute/core/structure.hpp"

namespace molvolt {

// A ligand is any other whole molecule that has a template. `other` is for a residue that has none.
enum class Kind : std::uint8_t { protein, nucleic, ion, water, ligand, other };

struct AtomType {
  std::string name;
  double mass, radius, depth;  // the radius is half the distance of the Lennard-Jones minimum
  bool planar;
};

// Lorentz and Berthelot's rules.
inline LennardJones mix(const AtomType& a, const AtomType& b) {
  const double r6 = std::pow(a.radius + b.radius, 6);
  const double depth = std::sqrt(a.depth * b.depth);
  return {depth * r6 * r6, 2 * depth * r6};
}

// A TemplateAtom is one atom of a Template, with its force-field type and its place in an ideal conformation.
struct TemplateAtom {
  std::string name;
  int type;
  std::uint8_t element;
  double charge;
  Vec3d position;
  std::vector<int> bonded;  // ParameterSet::add_template fills this in from the bonds
};

// A Template is what the force field knows of one residue: its atoms, charges, bonds and impropers. The templates for
// a chain's ends are named as Amber names them: NALA and CALA, DA5 and DA3. Neutral ends are nALA and cALA.
struct Template {
  static constexpr int kPrevious = -1, kNext = -2;  // in an improper: the atoms bonded to the head and to the tail

  std::string name;  // in capitals, unless it is an ion's or a neutral end's
  Kind kind = Kind::ligand;
  int head = -1, tail = -1;  // the atoms that bond to the neighbouring residues, or -1
  std::vector<TemplateAtom> atoms;
  std::vector<ChemicalBond> bonds;
  std::vector<Torsion> impropers;

  int find(std::string_view atom_name) const;  // -1 if there is none
  int hydrogens_on(int atom) const;
  bool in_ring(int first, int second) const;  // whether the bond between these two atoms is part of a ring
  BondOrder order_between(int first, int second) const;
};

// An element's radius and screening factor in the generalized Born model.
struct Born {
  double radius, screen;
};

struct TorsionTerm {  // K (1 + cos(nφ - γ))
  double height, periodicity, phase_radians;
};

// A ParameterSet is a force field: atom types, the bonded parameters between them, and residues' templates. It is a
// plain value, so a copy of amber_parameters() can be extended without changing anyone else's.
class ParameterSet {
 public:
  const Template* find(std::string_view residue_name) const;  // null if there is none
  const std::map<std::string, Template, std::less<>>& templates() const { return templates_; }
  const AtomType& type(int index) const { return types_[index]; }
  int type_index(std::string_view name) const;  // throws std::invalid_argument if there is none
  Born born(std::uint8_t element, bool on_nitrogen) const;

  // The parameters for a path of two, three or four types, or null: {K, r0}, {K, θ0}, or {K, n, γ} for each term.
  const std::vector<double>* parameters(std::initializer_list<int> types) const;

  int add_type(AtomType type);  // returns its index; throws std::invalid_argument if the name is taken

  // These take the place of any parameters for the same types, in either direction. Amber's formulas have no ½.
  void add_bond(const std::array<int, 2>& types, double stiffness, double length);
  void add_angle(const std::array<int, 3>& types, double stiffness, double radians);
  void add_torsion(const std::array<int, 4>& types, std::span<const TorsionTerm> terms);
  void add_born(const std::string& symbol, const Born& born);  // an element's, or "H-N" for hydrogen on nitrogen

  // Takes the place of any template of the same name. Its types and their bonds must be in the set already, since atoms
  // are placed by those; else it throws std::invalid_argument. A missing angle or torsion only rules out forces.
  void add_template(Template added);

 private:
  void add_parameters(std::span<const int> types, const std::vector<double>& values);

  std::vector<AtomType> types_;
  std::map<std::string, int, std::less<>> type_indices_;
  std::map<std::string, Template, std::less<>> templates_;
  std::map<std::string, Born, std::less<>> born_;
  std::unordered_map<std::uint64_t, std::vector<double>> parameters_;
};

// Amber's ff14SB, OL15, OL3, TIP3P and ions, with mbondi2 radii. They are read from assets/force_field.json on first
// use.
const ParameterSet& amber_parameters();

}  // namespace molvolt
