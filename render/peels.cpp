#include "render/peels.hpp"

#include <fmt/format.h>

namespace molvolt {

void Peels::blend(const glm::vec4& background) const {
  const auto bind_all = [&](bool binds) {
    for (int n = 0; n < kCount; ++n) {
      program_.set_texture(fmt::format("colours[{}]", n).c_str(), n, binds ? peels_[n].colour() : 0);
      program_.set_texture(fmt::format("depths[{}]", n).c_str(), kCount + n, binds ? peels_[n].depth() : 0);
    }
  };
  program_.use();
  program_.set("background", background);
  bind_all(true);
  glBindVertexArray(no_attributes_.id());
  glDrawArrays(GL_TRIANGLES, 0, 6);
  bind_all(false);
  gl::check("blending translucent things");
}

}  // namespace molvolt
