#include "render/interop/display_buffers.hpp"

#include <algorithm>
#include <utility>

namespace molvolt {

GridBudget drawing_budget(Devices& devices) {
  // These bytes a point cover, on the host, the copy that is checked and the slots' staging memory; and on the device,
  // the map, two slots, the texture and meshes.
  GridBudget budget = devices.grid_budget(16, 24);
  budget.max_points = std::min(budget.max_points, static_cast<double>(kMaxMeshedPoints));
  budget.max_edge = gl::limit(GL_MAX_3D_TEXTURE_SIZE);
  budget.reason = "drawing with " + budget.reason;
  return budget;
}

DisplayBuffers::DisplayBuffers(Route route)
    : route_(std::move(route)), slots_{route_.make_slot(), route_.make_slot()} {}

DisplayBuffers::MapTexture::MapTexture() {
  glBindTexture(GL_TEXTURE_3D, texture.id());
  for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
    glTexParameteri(GL_TEXTURE_3D, filter, GL_LINEAR);
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
    glTexParameteri(GL_TEXTURE_3D, axis, GL_CLAMP_TO_EDGE);
  gl::check("making the map's texture");
}

RenderMemory DisplayBuffers::open(const RenderBytes& bytes) {
  constexpr Index kLeastBytes = 1 << 16, kMostSpareBytes = 1 << 25;
  if (std::exchange(is_open_, false)) slots_[1]->close({});
  RenderBytes capacity = std::exchange(capacity_, {});  // after a failure, the next starts small
  for (int part = 0; part < kRenderParts; ++part) {
    // A mesh changes size with every map, so it gets room to spare.
    const Index spare = part >= kVerticesPart && part != kSlicedPart
                            ? std::min(bytes[part] / 2, bytes[part] / 16 + kMostSpareBytes)
                            : 0;
    const Index wanted = std::max(bytes[part] + spare, kLeastBytes);
    if (capacity[part] < std::max(bytes[part], kLeastBytes)) capacity[part] = wanted;
  }
  const RenderMemory target = slots_[1]->open(capacity);
  capacity_ = capacity;
  is_open_ = true;
  return target;
}

const RenderView& DisplayBuffers::show(const RenderData& data) {
  is_open_ = false;
  DisplaySlot& slot = *slots_[1];
  slot.close(data.bytes());
  are_textures_filled_ = false;
  std::swap(slots_[0], slots_[1]);
  RenderView view{data, {}, map_.texture.id(), sliced_.texture.id(), [this] { fill_textures(); }};
  view.serial = shown_ ? shown_->serial + 1 : 0;
  for (int part = 0; part < kRenderParts; ++part) view.buffers[part] = slot.buffer(static_cast<RenderPart>(part));
  return shown_.emplace(std::move(view));
}

void DisplayBuffers::fill_textures() {
  if (are_textures_filled_ || !shown_) return;
  map_.update(shown_->grid, shown_->buffers[kValuesPart]);
  if (shown_->sliced != Sliced::potential) sliced_.update(shown_->grid, shown_->buffers[kSlicedPart]);
  are_textures_filled_ = true;
}

// From a buffer to a texture is a copy within the GPU.
void DisplayBuffers::MapTexture::update(const Grid& grid, GLuint values) {
  const Vec3<GLsizei> size = grid.shape.as<GLsizei>();
  glBindTexture(GL_TEXTURE_3D, texture.id());
  if (std::exchange(shape, {}) != grid.shape)
    glTexImage3D(GL_TEXTURE_3D, 0, GL_R32F, size.z, size.y, size.x, 0, GL_RED, GL_FLOAT, nullptr);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, values);
  glTexSubImage3D(GL_TEXTURE_3D, 0, 0, 0, 0, size.z, size.y, size.x, GL_RED, GL_FLOAT, nullptr);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  gl::check("copying the map to its texture");
  shape = grid.shape;
}

}  // namespace molvolt
