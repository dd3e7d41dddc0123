#pragma once

#include <memory>

#include "compute/model/grid.hpp"
#include "compute/model/mesh.hpp"
#include "compute/model/structure.hpp"
#include "render/gl.hpp"

namespace molvolt {

// A finished frame in OpenGL's memory. It owns none of the objects it names.
struct FrameView {
  std::shared_ptr<const Structure> structure;
  Grid grid;
  MeshSize mesh;
  GLuint atoms;      // a buffer of PointCharge
  GLuint map;        // a 3D texture, with the grid's z along its width
  GLuint vertices;   // a buffer of MeshVertex
  GLuint triangles;  // a buffer of Triangle
};

}  // namespace molvolt
