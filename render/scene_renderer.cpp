#include "render/scene_renderer.hpp"

#include <algorithm>

namespace molvolt {
namespace {

constexpr int kSamples = 4;  // OpenGL 3.3 promises this many

float scene_radius(const FrameView& frame) {
  const Box box = bounding_box(frame.structure->positions);
  const glm::vec3 grid =
      glm::max(glm::abs(gl::to_glm(frame.grid.origin)), glm::abs(gl::to_glm(frame.grid.last_point())));
  return 2 * std::max(glm::length(grid), static_cast<float>(length(box.high - box.low))) + 5;  // atoms move
}

}  // namespace

void SceneRenderer::begin(const FrameView& frame, const Shot& shot) {
  work_.resize(shot.size, shot.antialiased ? kSamples : 1);
  const float aspect = static_cast<float>(shot.size.x) / static_cast<float>(shot.size.y);
  job_ = {frame, shot, shot.camera.viewpoint(aspect, scene_radius(frame))};
}

void SceneRenderer::proceed(Index triangles) {
  if (!job_) return;
  Job& job = *job_;
  work_.bind();
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  if (job.drawn == 0) draw_atoms_and_slice(job);

  const Index all = job.shot.look.isosurface ? SurfacePass::draw_count(job.frame.mesh) : 0;
  const Index end = job.drawn + std::min(triangles, all - job.drawn);
  glEnable(GL_BLEND);
  surfaces_.draw(job.frame, job.shot.look, job.viewpoint, job.drawn, end);
  glDisable(GL_BLEND);
  glDisable(GL_DEPTH_TEST);
  job.drawn = end;
  if (end == all) finish(job.shot.size);
  gl::check("drawing the scene");
}

void SceneRenderer::draw_atoms_and_slice(const Job& job) {
  glClearColor(kBackgroundColour.r, kBackgroundColour.g, kBackgroundColour.b, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  if (job.shot.look.atoms) atoms_.draw(job.frame, job.shot.look, job.viewpoint);
  glEnable(GL_BLEND);
  if (job.shot.look.slice) slice_.draw(job.frame, job.shot.look, job.viewpoint);
}

void SceneRenderer::finish(glm::ivec2 size) {
  job_.reset();
  picture_.resize(size, 1);
  work_.copy_to(picture_.id(), {0, 0});
}

}  // namespace molvolt
