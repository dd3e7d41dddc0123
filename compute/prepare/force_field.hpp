#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compute/core/structure.hpp"

// Amber's ff14SB, OL15, OL3, TIP3P and ions, from assets/force_field.json.
namespace molvolt {

enum class Kind : std::uint8_t { protein, nucleic, ion, water, other };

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

struct TemplateAtom {
  std::string name;
  int type;
  std::uint8_t element;
  double charge;
  Vec3d position;
  std::vector<int> bonded;
};

struct Template {
  static constexpr int kPrevious = -1, kNext = -2;  // in an improper: the atoms bonded to the head and to the tail

  std::string name;
  Kind kind;
  int head, tail;  // the atoms that bond to the neighbouring residues, or -1
  std::vector<TemplateAtom> atoms;
  std::vector<AtomPair> bonds;
  std::vector<Torsion> impropers;

  int find(std::string_view atom_name) const;  // -1 if there is none
  int hydrogens_on(int atom) const;
  bool in_ring(int first, int second) const;  // the bond between these two
};

struct Born {
  double radius, screen;
};

class ForceField {
 public:
  static const ForceField& amber();

  const Template* find(std::string_view residue_name) const;
  const std::map<std::string, Template, std::less<>>& templates() const { return templates_; }
  const AtomType& type(int index) const { return types_[index]; }
  Born born(std::uint8_t element, bool on_nitrogen) const;  // mbondi2

  // The parameters for a path of two, three or four types, or null: {K, r0}, {K, θ0}, or {K, n, γ} for each term.
  const std::vector<double>* parameters(std::initializer_list<int> types) const;

 private:
  ForceField();

  std::vector<AtomType> types_;
  std::map<std::string, Template, std::less<>> templates_;
  std::map<std::string, Born, std::less<>> born_;
  std::unordered_map<std::uint64_t, std::vector<double>> parameters_;
};

}  // namespace molvolt
