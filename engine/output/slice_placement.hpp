#pragma once

#include "engine/settings/camera.hpp"
#include "engine/settings/look.hpp"

namespace molvolt {

// A SlicePlacement says where the slice lies in the scene.
struct SlicePlacement {
  glm::vec3 centre, normal;
  float radius;  // reaches every corner of the grid
  float reach;   // how far an offset of 1 moves the slice

  // Two directions in its plane, each as long as the radius.
  glm::vec3 up() const {
    return glm::normalize(glm::cross(normal, std::abs(normal.x) < 0.9F ? glm::vec3(1, 0, 0) : glm::vec3(0, 1, 0))) *
           radius;
  }
  glm::vec3 right() const { return glm::cross(up(), normal); }
};

SlicePlacement place_slice(const Grid& grid, const Look& look, const Viewpoint& viewpoint);

// The slice's plane as (normal, offset), with the viewer on its positive side.
glm::vec4 slice_plane(const Grid& grid, const Look& look, const Viewpoint& viewpoint);

}  // namespace molvolt
