#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compute/model/topology.hpp"
#include "compute/model/vec3.hpp"

namespace molvolt {

struct Residue {
  std::string name, chain;
  std::string number;  // as written, with any insertion code
  bool operator==(const Residue&) const = default;
};

struct Atom {
  std::string name;
  int residue = 0;
  std::uint8_t element = 0;  // atomic number; 0 if unknown
  double charge = 0;
  double radius = 0;
};

using AtomPair = std::array<int, 2>;

struct Structure {
  std::string source;  // the file that the atoms came from
  std::vector<Atom> atoms;
  std::vector<Residue> residues;
  std::vector<Vec3d> positions;   // of the first frame
  std::vector<Vec3d> velocities;  // Å/ps; empty where the file has none
  double time = 0;                // of the first frame, where the file gives it
  Index frame_count = 0;
  std::vector<AtomPair> bonds;  // for drawing; empty until someone looks for them
  std::optional<Topology> topology;
  std::vector<std::string> notes;  // what the user should know about how the file was read
};

struct Box {
  Vec3d low, high;
  Vec3d centre() const { return (low + high) * 0.5; }
};

Vec3d centroid(std::span<const Vec3d> positions);
Box bounding_box(std::span<const Vec3d> positions);
double net_charge(const Structure& structure);
Vec3d dipole(const Structure& structure);  // Σ q x about the coordinate origin, e Å

// As "atom 12 (CA of ALA 2)", counting from 1.
std::string describe_atom(const Structure& structure, Index atom);

}  // namespace molvolt
