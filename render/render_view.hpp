#pragma once

#include <functional>

#include "engine/pipeline/render_data.hpp"
#include "render/gl.hpp"

namespace molvolt {

// A RenderView is a finished RenderData whose parts lie in OpenGL's memory. It owns none of the objects it names.
struct RenderView : RenderData {
  std::array<GLuint, kRenderParts> buffers;
  GLuint map;             // a 3D texture, with the grid's z along its width
  GLuint sliced_map = 0;  // the same, of what the slice shows in its place
  // Call this before reading those two. A picture with no slice then never pays for the copy.
  std::function<void()> fill_textures = [] {};

  PartReader reader() const {
    return [this](RenderPart part, Index offset, Index bytes, void* to) {
      glBindBuffer(GL_COPY_READ_BUFFER, buffers[part]);
      glGetBufferSubData(GL_COPY_READ_BUFFER, offset, bytes, to);
      gl::check("reading a buffer back");
    };
  }
};

}  // namespace molvolt
