#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "compute/core/grid.hpp"
#include "compute/core/vec3.hpp"

namespace molvolt {

struct MeshVertex {
  Vec3f position;
  Vec3f normal;  // towards the weaker potential; not of unit length
};

struct Triangle {
  std::uint32_t vertex[3];  // anticlockwise, seen from the weaker potential
};

// A SurfaceVertex is a vertex of the molecular surface, or of a cartoon.
struct SurfaceVertex {
  Vec3f position;
  float potential;  // a little way outside; NaN where there is none
  Vec3f normal;     // outwards, of unit length
  float openness;   // from 0 in a closed pocket to 1
  int atom;         // the nearest atom

  MOLVOLT_HOST_DEVICE Vec3f outside(float offset) const { return position + normal * offset; }
};

struct SurfaceMesh {
  std::vector<SurfaceVertex> vertices;
  std::vector<Triangle> triangles;
};

// A field line has this many points, with its seed in the middle. They follow the field, and repeat past its ends.
constexpr Index kLinePoints = 161;

struct LinePoint {
  Vec3f position;
  float potential;
};

// IsoLevels are the potentials of a map's two isosurfaces, in kcal/(mol e).
struct IsoLevels {
  float negative = -1, positive = 1;
  bool operator==(const IsoLevels&) const = default;
};

// A MeshSize counts a mesh's vertices and triangles. The negative surface's triangles come first.
struct MeshSize {
  Index vertices = 0, negative_triangles = 0, triangles = 0;
};

struct MeshJob {
  const float* values;  // in the memory of the mesher's device
  Grid grid;
  IsoLevels levels;
};

// With at most this many grid points, a mesh's vertices and triangles can be numbered in 32 bits.
constexpr Index kMaxMeshedPoints = 400'000'000;

// A Mesher turns a map into the triangles of its isosurfaces. It first counts them and then writes them, so that the
// caller can find room in between.
class Mesher {
 public:
  virtual ~Mesher() = default;
  virtual MeshSize count(const MeshJob& job) = 0;
  // Writes the mesh of the job last counted, and returns when it is there.
  virtual void write(MeshVertex* vertices, Triangle* triangles) = 0;
};

}  // namespace molvolt
