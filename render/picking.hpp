#pragma once

#include <optional>

#include "render/scene_renderer.hpp"

namespace molvolt {

// Places in a picture are shares of it, from its upper left corner. A point behind the viewer has none.
std::optional<glm::vec2> project(const Viewpoint& viewpoint, const glm::vec3& point);

// A Pick is what a picture shows at one place.
struct Pick {
  Vec3f point;
  int atom = -1;                    // the one that was hit, or whose surface or cartoon was
  std::optional<double> potential;  // on the slice, or the surface's colour; in kcal/(mol e)
  Vec3f normal;                     // of the surface; else zero
  float distance = 0;               // from the viewer
};

// A Picker finds what a picture shows at a place. It looks through isosurfaces and lines.
class Picker {
 public:
  std::optional<Pick> pick(const RenderView& data, const Shot& shot, glm::vec2 place);

 private:
  void measure_atoms(const Depiction& depiction);

  std::optional<DepictionKey> depicted_;
  std::vector<float> radii_;
  std::vector<bool> is_uncut_;
  bool has_clear_surface_ = false;
  Index serial_ = -1;
  std::vector<SurfaceVertex> surface_;
};

}  // namespace molvolt
