#include "render/scene_renderer.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

namespace molvolt {
namespace {

constexpr int kSamples = 4;  // OpenGL 3.3 promises this many

float scene_radius(const RenderData& data) {
  const glm::vec3 grid = glm::max(glm::abs(gl::to_glm(data.grid.origin)), glm::abs(gl::to_glm(data.grid.last_point())));
  return 2 * std::max(glm::length(grid), static_cast<float>(data.extent)) + 5;  // with room for atoms to move
}

// Makes the part of the view from `corner` to `corner + size`, as shares of it, fill the viewport.
Viewpoint cropped(Viewpoint viewpoint, glm::vec2 corner, glm::vec2 size) {
  const glm::mat4 zoom = glm::scale(glm::mat4(1), glm::vec3(1.0F / size, 1));
  viewpoint.projection = glm::translate(zoom, glm::vec3(1.0F - 2.0F * corner - size, 0)) * viewpoint.projection;
  return viewpoint;
}

template <class Pass>
Pass& made(std::optional<Pass>& pass) {
  return pass ? *pass : pass.emplace();
}

}  // namespace

Viewpoint viewpoint_of(const RenderData& data, const Shot& shot) {
  Viewpoint viewpoint =
      shot.camera.viewpoint(static_cast<float>(shot.size.x) / static_cast<float>(shot.size.y), scene_radius(data));
  if (shot.look.clip) viewpoint.clip = slice_plane(data.grid, shot.look, viewpoint);
  viewpoint.line_pixels = shot.line_pixels;
  return viewpoint;
}

void SceneRenderer::begin(const RenderView& data, const Shot& shot) {
  const Tile tile = shot.tile.value_or(Tile{{0, 0}, shot.size});
  work_.resize(tile.size, shot.antialiased && !shot.look.is_layered() ? kSamples : 1);
  const glm::vec2 whole = shot.size;
  job_ = {data, shot, cropped(viewpoint_of(data, shot), glm::vec2(tile.corner) / whole, glm::vec2(tile.size) / whole)};
  if (shot.most_atoms == 0 || !data.rough) return;
  RenderView& drawn = job_->data;
  drawn.mesh = *data.rough;
  drawn.buffers[kVerticesPart] = data.buffers[kRoughVerticesPart];
  drawn.buffers[kTrianglesPart] = data.buffers[kRoughTrianglesPart];
}

void SceneRenderer::proceed(Index triangles) {
  if (!job_) return;
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  glEnable(GL_CLIP_DISTANCE0);
  Job& job = *job_;
  bool whole = false;
  do whole = job.shot.look.is_layered() ? proceed_in_layers(job) : proceed_directly(job, triangles);
  while (!whole && triangles == kAllAtOnce);
  for (const GLenum mode : {GL_BLEND, GL_DEPTH_TEST, GL_CLIP_DISTANCE0}) glDisable(mode);
  if (whole) {
    job_.reset();
    picture_.resize(work_.size(), 1);
    work_.copy_to(picture_.id(), {0, 0});
  }
  gl::check("drawing the scene");
}

void SceneRenderer::draw_solids(const Job& job, const Viewpoint& viewpoint) {
  const Look& look = job.shot.look;
  if (look.surface && !look.is_layered()) made(meshes_).draw_surface(job.data, look, job.shot.highlight, viewpoint);
  if (look.cartoon) made(meshes_).draw_cartoon(job.data, look, viewpoint);
  if (look.atoms || look.cartoon || (look.surface && !job.data.structure->encloses_uncharged))
    atoms_.draw(job.data, look, job.shot.highlight.atoms, viewpoint, job.shot.antialiased && !look.is_layered(),
                job.shot.most_atoms);
  if (look.lines) made(lines_).draw(job.data, look, viewpoint);
}

bool SceneRenderer::proceed_directly(Job& job, Index triangles) {
  const Look& look = job.shot.look;
  work_.bind();
  if (job.drawn == 0) {
    const glm::vec4 background = colour_of(job.shot.background);
    glClearColor(background.r, background.g, background.b, background.a);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    draw_solids(job, job.viewpoint);
  }
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  if (job.drawn == 0 && look.slice) {
    glDepthMask(GL_FALSE);  // isosurfaces behind it still show
    slice_.draw(job.data, look, job.viewpoint);
    glDepthMask(GL_TRUE);
  }
  const Index all = look.isosurface ? IsosurfacePass::draw_count(job.data.mesh) : 0;
  const Index end = job.drawn + std::min(triangles, all - job.drawn);
  isosurfaces_.draw(job.data, look, job.viewpoint, job.drawn, end);
  job.drawn = end;
  return end == all;
}

// The solids, the slice and the nearest isosurface are a layer each, and the rest are peeled off the molecular surface
// (Everitt, 2001). Each call draws them all once, shifted by a part of a pixel, and the picture is the mean.
bool SceneRenderer::proceed_in_layers(Job& job) {
  constexpr std::array<glm::vec2, kSamples> kShifts{
      {{-0.125F, -0.375F}, {0.375F, -0.125F}, {0.125F, 0.375F}, {-0.375F, 0.125F}}};
  constexpr int kFirstPeel = 3;
  const Viewpoint viewpoint = cropped(
      job.viewpoint, job.shot.antialiased ? kShifts[job.drawn] / glm::vec2(work_.size()) : glm::vec2(0), {1, 1});
  Look look = job.shot.look;
  Layers& layers = made(layers_);
  layers.resize(work_.size());
  glDisable(GL_BLEND);
  for (const GLenum mode : {GL_DEPTH_TEST, GL_CLIP_DISTANCE0}) glEnable(mode);
  layers.begin(0);
  draw_solids(job, viewpoint);
  layers.begin(1);
  if (std::exchange(look.slice, false)) slice_.draw(job.data, look, viewpoint);
  layers.begin(2);
  if (look.isosurface) isosurfaces_.draw(job.data, look, viewpoint, 0, IsosurfacePass::draw_count(job.data.mesh));
  for (int layer = kFirstPeel; layer < Layers::kCount; ++layer) {
    layers.begin(layer);
    made(meshes_).draw_surface(job.data, look, job.shot.highlight, viewpoint,
                               layer > kFirstPeel ? layers.depth(layer - 1) : 0);
  }

  work_.bind();
  for (const GLenum mode : {GL_DEPTH_TEST, GL_CLIP_DISTANCE0}) glDisable(mode);
  glEnable(GL_BLEND);
  glBlendColor(0, 0, 0, 1 / static_cast<float>(++job.drawn));
  glBlendFunc(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA);
  layers.blend(colour_of(job.shot.background));
  return job.drawn == (job.shot.antialiased ? kSamples : 1);
}

}  // namespace molvolt
