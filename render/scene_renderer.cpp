#include "render/scene_renderer.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

namespace molvolt {
namespace {

constexpr int kSamples = 4;  // OpenGL 3.3 promises this many

float scene_radius(const RenderData& data) {
  const glm::vec3 grid = glm::max(glm::abs(gl::to_glm(data.grid.origin)), glm::abs(gl::to_glm(data.grid.last_point())));
  // With room for atoms to move.
  return 2 * std::max(glm::length(grid), static_cast<float>(data.extent)) + 5 +
         glm::length(gl::to_glm(data.placement.shift));
}

// In the first entry's coordinates. The slice whose plane may cut is that of `leading`.
Viewpoint scene_viewpoint(const RenderData& leading, float radius, const Shot& shot) {
  const Look& look = shot.look;
  Viewpoint viewpoint = shot.camera.viewpoint(static_cast<float>(shot.size.x) / static_cast<float>(shot.size.y), radius,
                                              look.orthographic);
  viewpoint.line_pixels = shot.line_pixels;
  if (look.slab) viewpoint.clip = {viewpoint.backward, -glm::dot(viewpoint.backward, shot.camera.target) - *look.slab};
  if (!look.clip) return viewpoint;
  const Viewpoint own = viewpoint.of(leading.placement);
  viewpoint.clip = slice_plane(leading.grid, look, own);
  if (leading.placement != Transform{}) viewpoint.clip = viewpoint.clip * glm::inverse(own.view) * viewpoint.view;
  return viewpoint;
}

// Makes the part of the view from `corner` to `corner + size`, as shares of it, fill the viewport.
Shading cropped(Shading shading, glm::vec2 corner, glm::vec2 size) {
  const glm::mat4 zoom = glm::scale(glm::mat4(1), glm::vec3(1.0F / size, 1));
  shading.projection = glm::translate(zoom, glm::vec3(1.0F - 2.0F * corner - size, 0)) * shading.projection;
  return shading;
}

Shading whole_shading(std::span<const RenderView> views, const Shot& shot) {
  float radius = 0, extent = 0;
  for (const RenderView& view : views) {
    radius = std::max(radius, scene_radius(view));
    extent = std::max(extent, static_cast<float>(view.extent));
  }
  Shading shading{scene_viewpoint(views[0], radius, shot)};
  shading.whole_projection = shading.projection;
  const float distance = shot.camera.distance;
  if (shot.look.slab && !shot.look.clip) shading.cap_z = std::min(*shot.look.slab - distance, -0.01F);
  // Things fade from the target backwards, over the molecule's depth, or the view's width if that is less.
  constexpr float kStrength = 0.45F;
  const float depth = std::max(std::min(0.45F * extent, 2 * shot.camera.half_side()), 5.0F);
  if (shot.look.depth_cue) shading.depth_cue = {-distance, -distance - depth, kStrength};
  shading.depth_cue_colour = shot.background == Background::dark ? kBackgroundColour : glm::vec3(1);
  return shading;
}

// Translucent things are in no map.
Shading without_maps(Shading shading) {
  shading.light_map = shading.depth_map = 0;
  shading.outline_pixels = 0;
  return shading;
}

template <class Pass>
Pass& made(std::optional<Pass>& pass) {
  return pass ? *pass : pass.emplace();
}

}  // namespace

Viewpoint viewpoint_of(const RenderData& data, const Shot& shot) {
  return scene_viewpoint(data, scene_radius(data), shot).of(data.placement);
}

void SceneRenderer::begin(std::span<const RenderView> views, const Shot& shot) {
  const Tile tile = shot.tile.value_or(Tile{{0, 0}, shot.size});
  const Look& look = shot.look;
  const bool is_multisampled = shot.antialiased && !look.is_translucent();
  work_.resize(tile.size, is_multisampled ? kSamples : 1);
  const glm::vec2 whole = shot.size;
  Job job{{views.begin(), views.end()},
          shot,
          cropped(whole_shading(views, shot), glm::vec2(tile.corner) / whole, glm::vec2(tile.size) / whole),
          shot.has_light_maps && (look.occlusion || look.shadows || look.silhouettes)};
  job.shading.is_multisampled = is_multisampled;
  molecules_.resize(views.size());
  for (std::size_t n = 0; n < views.size(); ++n) {
    RenderView& view = job.views[n];
    molecules_[n].update(view, look, shot.highlight.of == view.structure ? shot.highlight.atoms : nullptr);
    if (shot.most_atoms == 0 || !view.rough) continue;
    view.mesh = *view.rough;
    view.buffers[kVerticesPart] = view.buffers[kRoughVerticesPart];
    view.buffers[kTrianglesPart] = view.buffers[kRoughTrianglesPart];
  }
  job_ = std::move(job);
}

void SceneRenderer::proceed(Index triangles) {
  if (!job_) return;
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  glEnable(GL_CLIP_DISTANCE0);
  Job& job = *job_;
  bool whole = false;
  do {
    if (std::exchange(job.lacks_light_maps, false)) {
      make_light_maps(job);
    } else {
      whole = job.shot.look.is_translucent() ? proceed_in_peels(job) : proceed_directly(job, triangles);
    }
  } while (!whole && triangles == kAllAtOnce);
  for (const GLenum mode : {GL_BLEND, GL_DEPTH_TEST, GL_CLIP_DISTANCE0}) glDisable(mode);
  if (whole) {
    job_.reset();
    picture_.resize(work_.size(), 1);
    work_.copy_to(picture_.id(), {0, 0});
  }
  gl::check("drawing the scene");
}

void SceneRenderer::make_light_maps(Job& job) {
  const Shot& shot = job.shot;
  LightMaps& maps = made(light_maps_);
  const auto draw = [&](const Shading& shading) { draw_solids(job, shading); };
  if (shot.look.occlusion || shot.look.shadows) {
    float radius = 0;
    for (const RenderView& view : job.views)
      radius = std::max(radius, scene_radius(view) / 2 + glm::length(shot.camera.target));
    if (!shot.tile || shot.tile->corner == glm::ivec2(0))
      maps.map_light(whole_shading(job.views, shot), shot.size, {shot.camera.distance, shot.camera.half_side(), radius},
                     shot.look, draw);
    job.shading.light_map = maps.light();
  }
  if (!shot.look.silhouettes) return;
  const int width = std::max(static_cast<int>(std::lround(shot.line_pixels)), 1);
  const glm::vec2 margin = static_cast<float>(width) / glm::vec2(work_.size());
  job.shading.depth_map =
      maps.map_depths(cropped(job.shading, -margin, 1.0F + 2.0F * margin), work_.size() + 2 * width, draw);
  job.shading.outline_pixels = width;
}

void SceneRenderer::draw_atoms_and_cartoons(const Job& job, const Shading& shading, bool are_opaque) {
  for (std::size_t n = 0; n < job.views.size(); ++n) {
    const Shading own = shading.placed(job.views[n].placement);
    for (const MoleculeBuffers::Mesh& cartoon : molecules_[n].cartoons)
      if ((cartoon.opacity == 1) == are_opaque) made(meshes_).draw(cartoon, own);
    for (const MoleculeBuffers::AtomSet& set : molecules_[n].atom_sets)
      if ((set.opacity == 1) == are_opaque) atoms_.draw(job.views[n], set, own, job.shot.most_atoms);
    if (!are_opaque) continue;
    atoms_.draw(molecules_[n].rims, own);
    atoms_.draw(molecules_[n].gaps, own);
    // A pocket's bonds go through its wall, which must not hide them. They are too thin for a shadow or an outline.
    if (shading.writes_depths) continue;
    if (const Look& look = job.shot.look; look.slab && look.hydrogen_bonds == look.focus) glDepthFunc(GL_ALWAYS);
    atoms_.draw(molecules_[n].dashes, without_maps(own));
    glDepthFunc(GL_LEQUAL);
  }
}

void SceneRenderer::draw_surfaces(const Job& job, const Shading& shading, bool are_opaque) {
  for (std::size_t n = 0; n < job.views.size(); ++n) {
    const RenderView& view = job.views[n];
    const std::vector<MoleculeBuffers::SurfaceStyle>& styles = molecules_[n].surfaces;
    Shading own = shading.placed(view.placement);
    // The slab is to clear the way to a part, so it must not cut the colours off that.
    const Look& look = job.shot.look;
    const bool is_uncut = look.complementarity && view.surface_scale && !look.clip;
    if (is_uncut) {
      own.cap_z.reset();
      own.clip = Viewpoint{}.clip;
    }
    for (std::size_t piece = 0; piece < std::min(styles.size(), view.surfaces.size()); ++piece)
      if ((styles[piece].opacity == 1) == are_opaque)
        made(meshes_).draw_surface(view, piece, styles[piece], look, job.shot.highlight.level, own);
  }
}

// The residues that line a pocket lie behind its wall.
void SceneRenderer::draw_through_surfaces(const Job& job, const Shading& shading) {
  constexpr float kOpacity = 0.5F;
  glDepthFunc(GL_GREATER);
  glDepthMask(GL_FALSE);
  glEnable(GL_BLEND);
  glBlendColor(0, 0, 0, kOpacity);
  glBlendFuncSeparate(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA, GL_ZERO, GL_ONE);
  for (std::size_t n = 0; n < job.views.size(); ++n)
    for (const MoleculeBuffers::AtomSet& set : molecules_[n].atom_sets)
      if (set.shows_through) atoms_.draw(job.views[n], set, without_maps(shading).placed(job.views[n].placement), 0);
  glDisable(GL_BLEND);
  glDepthMask(GL_TRUE);
  glDepthFunc(GL_LEQUAL);
}

void SceneRenderer::draw_solids(const Job& job, const Shading& shading) {
  draw_surfaces(job, shading, true);
  if (job.shot.look.slab && !shading.writes_depths) draw_through_surfaces(job, shading);
  draw_atoms_and_cartoons(job, shading, true);
  for (const RenderView& view : job.views)
    if (job.shot.look.lines && !shading.writes_depths)
      made(lines_).draw(view, job.shot.look, shading.placed(view.placement));
}

void SceneRenderer::draw_slice_and_membranes(const Job& job, const Shading& shading) {
  glEnable(GL_CULL_FACE);
  for (std::size_t n = 0; n < job.views.size(); ++n)
    if (molecules_[n].membrane.triangle_count > 0)
      made(meshes_).draw(molecules_[n].membrane, without_maps(shading).placed(job.views[n].placement));
  glDisable(GL_CULL_FACE);
  if (job.shot.look.slice) slice_.draw(job.views[0], job.shot.look, shading.placed(job.views[0].placement));
}

// It does the draws from `first` to `end` of all the views', and returns how many there are in all.
Index SceneRenderer::draw_isosurfaces(const Job& job, const Look& look, const Shading& shading, Index first,
                                      Index end) {
  Index before = 0;
  Look own = look;
  for (const RenderView& view : job.views) {
    const Index count = look.isosurface ? IsosurfacePass::draw_count(view.mesh) : 0;
    isosurfaces_.draw(view, own, shading.placed(view.placement), std::max<Index>(first - before, 0),
                      std::min(end - before, count));
    before += count;
    own.slice = false;
  }
  return before;
}

bool SceneRenderer::proceed_directly(Job& job, Index triangles) {
  work_.bind();
  if (job.drawn == 0) {
    const glm::vec4 background = colour_of(job.shot.background);
    glClearColor(background.r, background.g, background.b, background.a);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    draw_solids(job, job.shading);
  }
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  if (job.drawn == 0) {
    glDepthMask(GL_FALSE);  // isosurfaces behind them still show
    draw_slice_and_membranes(job, job.shading);
    glDepthMask(GL_TRUE);
  }
  const Index end = job.drawn + std::min(triangles, kAllAtOnce - job.drawn);
  return draw_isosurfaces(job, job.shot.look, job.shading, std::exchange(job.drawn, end), end) <= end;
}

// The solids, the slice, the nearest isosurface and the nearest translucent atom or cartoon are a peel each, and the
// rest are peeled off the translucent surfaces (Everitt, 2001). Each call draws them all once, shifted by a part of a
// pixel, and the picture is the mean.
bool SceneRenderer::proceed_in_peels(Job& job) {
  constexpr std::array<glm::vec2, kSamples> kShifts{
      {{-0.125F, -0.375F}, {0.375F, -0.125F}, {0.125F, 0.375F}, {-0.375F, 0.125F}}};
  constexpr int kFirstOfSurfaces = 4;
  const glm::ivec2 size = work_.size();
  const Shading solid =
      cropped(job.shading, job.shot.antialiased ? kShifts[job.drawn] / glm::vec2(size) : glm::vec2(0), {1, 1});
  Shading clear = without_maps(solid);
  Look look = job.shot.look;
  look.slice = false;  // which is sorted with the isosurfaces here
  Peels& peels = made(peels_);
  glDisable(GL_BLEND);
  for (const GLenum mode : {GL_DEPTH_TEST, GL_CLIP_DISTANCE0}) glEnable(mode);
  peels[0].begin(size);
  draw_solids(job, solid);
  peels[1].begin(size);
  draw_slice_and_membranes(job, clear);
  peels[2].begin(size);
  draw_isosurfaces(job, look, clear, 0, kAllAtOnce);
  peels[3].begin(size);
  draw_atoms_and_cartoons(job, clear, false);
  for (int peel = kFirstOfSurfaces; peel < Peels::kCount; ++peel) {
    peels[peel].begin(size);
    draw_surfaces(job, clear, false);
    clear.peeled = peels[peel].depth();
  }

  work_.bind();
  for (const GLenum mode : {GL_DEPTH_TEST, GL_CLIP_DISTANCE0}) glDisable(mode);
  glEnable(GL_BLEND);
  glBlendColor(0, 0, 0, 1 / static_cast<float>(++job.drawn));
  glBlendFunc(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA);
  peels.blend(colour_of(job.shot.background));
  return job.drawn == (job.shot.antialiased ? kSamples : 1);
}

}  // namespace molvolt
