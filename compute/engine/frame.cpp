#include "compute/engine/frame.hpp"

#include <algorithm>

namespace molvolt {

FrameBytes Frame::bytes() const {
  return {std::ssize(structure->atoms) * Index{sizeof(PointCharge)}, grid.points() * Index{sizeof(float)},
          mesh.vertices * Index{sizeof(MeshVertex)}, mesh.triangles * Index{sizeof(Triangle)}};
}

bool FrameTarget::holds(const FrameBytes& bytes) const {
  return std::ranges::equal(bytes, capacity, std::less_equal{});
}

FrameMaker::FrameMaker(Device& device, std::shared_ptr<const Structure> structure)
    : device_(device),
      structure_(std::move(structure)),
      sum_(device, centred_charges(*structure_)),
      mesher_(device.make_mesher()) {}

Frame FrameMaker::plan(const std::optional<IsoLevels>& levels) {
  return {.structure = structure_,
          .grid = sum_.grid(),
          .mesh = levels ? mesher_->count({sum_.values(), sum_.grid(), *levels}) : MeshSize{}};
}

void FrameMaker::write(const Frame& frame, const FrameTarget& target) {
  if (target.wait_until_free) target.wait_until_free();
  device_.copy(target.memory[kAtomsPart], sum_.charges(), frame.bytes()[kAtomsPart]);
  device_.copy(target.memory[kValuesPart], sum_.values(), frame.bytes()[kValuesPart]);
  write_mesh(frame, target.memory[kVerticesPart], target.memory[kTrianglesPart]);
}

void FrameMaker::write_mesh(const Frame& frame, void* vertices, void* triangles) {
  if (frame.mesh.triangles > 0) mesher_->write(static_cast<MeshVertex*>(vertices), static_cast<Triangle*>(triangles));
}

}  // namespace molvolt
