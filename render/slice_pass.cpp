#include "render/slice_pass.hpp"

namespace molvolt {

void SlicePass::draw(const RenderView& data, const Look& look, const Viewpoint& viewpoint) const {
  constexpr int kFaces = 6;
  const SlicePlacement slice = place_slice(data.grid, look, viewpoint);

  program_.use(viewpoint);
  program_.set("centre", slice.centre);
  program_.set("up", slice.up());
  program_.set("right", slice.right());
  program_.set("grid_origin", gl::to_glm(data.grid.origin));
  program_.set("grid_spacing", gl::to_glm(data.grid.spacing));
  program_.set("grid_shape", gl::to_glm(data.grid.shape));
  program_.set_colour_range(look.colour_range, potential_colours(look));
  program_.set("arrow_cells", look.arrows ? 22.0F : 0.0F);
  program_.set("contours", look.contours ? float{kContoursPerSide} : 0.0F);
  program_.set("opacity", look.slice_opacity);
  program_.set("sliced_range", data.sliced == Sliced::potential ? 0.0F : data.sliced_range);
  const SliceColours colours = colours_of(data.sliced, look.colour_map);
  program_.set("sliced_negative", colours.negative);
  program_.set("sliced_zero", colours.zero);
  program_.set("sliced_positive", colours.positive);
  program_.set("sliced", 1);
  glActiveTexture(GL_TEXTURE1);
  data.fill_textures();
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
