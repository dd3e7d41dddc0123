#include "render/slice_pass.hpp"

#include <cmath>

namespace molvolt {

SlicePlacement place_slice(const Grid& grid, const Look& look, const Viewpoint& viewpoint) {
  const glm::vec3 half = gl::to_glm(grid.last_point() - grid.origin) / 2.0F;
  const glm::vec3 normal = look.slice_axis == SliceAxis::view   ? viewpoint.backward
                           : look.slice_axis == SliceAxis::free ? look.slice_normal
                                                                : glm::mat3(1)[static_cast<int>(look.slice_axis)];
  const float reach = glm::dot(half, glm::abs(normal));
  return {gl::to_glm(grid.origin) + half + normal * (look.slice_offset * reach), normal, glm::length(half), reach};
}

glm::vec4 slice_plane(const Grid& grid, const Look& look, const Viewpoint& viewpoint) {
  const SlicePlacement slice = place_slice(grid, look, viewpoint);
  const glm::vec4 plane(slice.normal, -glm::dot(slice.normal, slice.centre));
  return glm::dot(slice.normal, viewpoint.eye - slice.centre) < 0 ? -plane : plane;
}

void SlicePass::draw(const RenderView& data, const Look& look, const Viewpoint& viewpoint) const {
  constexpr int kFaces = 6;
  const SlicePlacement slice = place_slice(data.grid, look, viewpoint);
  const glm::vec3 aside = std::abs(slice.normal.x) < 0.9F ? glm::vec3(1, 0, 0) : glm::vec3(0, 1, 0);
  const glm::vec3 up = glm::normalize(glm::cross(slice.normal, aside)) * slice.radius;

  program_.use(viewpoint);
  program_.set("centre", slice.centre);
  program_.set("up", up);
  program_.set("right", glm::cross(up, slice.normal));
  program_.set("grid_origin", gl::to_glm(data.grid.origin));
  program_.set("grid_spacing", gl::to_glm(data.grid.spacing));
  program_.set("grid_shape", gl::to_glm(data.grid.shape));
  program_.set_colour_range(look.colour_range);
  program_.set("arrow_cells", look.arrows ? 22.0F : 0.0F);
  program_.set("contours", look.contours ? float{kContoursPerSide} : 0.0F);
  program_.set("opacity", look.slice_opacity);
  program_.set("sliced_range", data.sliced == Sliced::potential ? 0.0F : data.sliced_range);
  const SliceColours colours = colours_of(data.sliced);
  program_.set("sliced_negative", colours.negative);
  program_.set("sliced_zero", colours.zero);
  program_.set("sliced_positive", colours.positive);
  program_.set("sliced", 1);
  glActiveTexture(GL_TEXTURE1);
  glBindTexture(GL_TEXTURE_3D, data.sliced_map);
  glActiveTexture(GL_TEXTURE0);
  glBindTexture(GL_TEXTURE_3D, data.map);
  glBindVertexArray(no_attributes_.id());

  for (int face = 1; face < kFaces; ++face) glEnable(GL_CLIP_DISTANCE0 + face);  // the first is on for every pass
  glDrawArrays(GL_TRIANGLES, 0, 6);
  for (int face = 1; face < kFaces; ++face) glDisable(GL_CLIP_DISTANCE0 + face);
  gl::check("drawing the slice");
}

}  // namespace molvolt
