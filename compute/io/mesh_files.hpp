#pragma once

#include <array>
#include <cstdint>
#include <ostream>
#include <span>
#include <string>
#include <vector>

#include "compute/core/mesh.hpp"

namespace molvolt {

// A PaintedMesh is a surface as it is exported, with a colour and a potential at each vertex.
struct PaintedMesh {
  struct Vertex {
    Vec3f position, normal;              // in Å; and of unit length
    std::array<std::uint8_t, 4> colour;  // sRGB, with opacity
    float potential;                     // in the file's unit; 0 where there is none
  };
  std::string name;
  std::vector<Vertex> vertices;
  std::vector<Triangle> triangles;  // one or more
  std::vector<int> atoms;           // that the vertices lie on, if they lie on any
  std::vector<bool> is_known;       // whether each vertex has a potential
};

// `note` is one line, for the header.
void write_ply(std::ostream& out, std::span<const PaintedMesh> meshes, const std::string& note);  // as one mesh
void write_glb(std::ostream& out, std::span<const PaintedMesh> meshes, const std::string& note);

}  // namespace molvolt
