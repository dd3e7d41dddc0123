#include "compute/engine/frame_maker.hpp"

#include <algorithm>
#include <cmath>

#include "compute/physics/steps.hpp"

namespace molvolt {

bool FrameTarget::holds(const FrameBytes& bytes) const {
  return std::ranges::equal(bytes, capacity, std::less_equal{});
}

FrameMaker::FrameMaker(Device& device, std::shared_ptr<const Structure> structure)
    : device_(device),
      structure_(std::move(structure)),
      atoms_(std::make_shared<const std::vector<PointCharge>>(centred_charges(*structure_))),
      sum_(device, *atoms_),
      mesher_(device.make_mesher()),
      rough_mesher_(device.make_mesher()),
      rough_values_(device),
      surface_(device),
      lines_(device) {}

void FrameMaker::set_atoms(std::vector<PointCharge> atoms) {
  sum_.upload_charges(atoms);
  atoms_ = std::make_shared<const std::vector<PointCharge>>(std::move(atoms));
}

Frame FrameMaker::plan(const std::optional<IsoLevels>& levels) {
  return {.structure = structure_,
          .atoms = atoms_,
          .extent = length(bounds_.high - bounds_.low),
          .grid = sum_.grid(),
          .mesh = levels ? mesher_->count({map().values, sum_.grid(), *levels}) : MeshSize{}};
}

MeshSize FrameMaker::plan_rough(const IsoLevels& levels, Index triangles, Index wanted) {
  constexpr float kPastLevel = 4;
  const auto shrinks = [&](Index count, double power) {
    return std::pow(static_cast<double>(count) / static_cast<double>(wanted), 1 / power);
  };
  // Detail falls with the stride's square on a smooth surface, and with its cube in a froth.
  for (auto stride = std::max<Index>(2, std::llround(shrinks(triangles, 3)));;) {
    Roughen step{map(), stride, kPastLevel * levels.negative, kPastLevel * levels.positive};
    if (step.grid().points() == 0) return {};
    step.values = rough_values_.resize(step.grid().points());
    device_.apply({step}, step.grid().points());
    const MeshSize size = rough_mesher_->count({step.values, step.grid(), levels});
    if (size.triangles <= wanted) return size;
    stride = std::max(stride + 1, static_cast<Index>(static_cast<double>(stride) * shrinks(size.triangles, 3)));
  }
}

void FrameMaker::dress(Frame& frame, const Study& study, const std::optional<Potential>& potential,
                       const MethodSettings& method) {
  if (study.levels && study.rough_triangles > 0 && frame.mesh.triangles > 2 * study.rough_triangles)
    frame.rough = plan_rough(*study.levels, frame.mesh.triangles, study.rough_triangles);
  if (study.surface && !atoms_->empty()) {
    surface_.shape(*structure_, atoms_, frame.drawn, *study.surface);
    potential ? surface_.colour(sum_.charges(), sum_.charge_count(), *potential, method) : surface_.colour(map());
    frame.surface = surface_.size();
    frame.surface_spacing = surface_.spacing();
  }
  if (study.lines > 0) frame.lines = lines_.trace(map(), *structure_, *atoms_, study.lines);
}

void FrameMaker::write(const Frame& frame, const FrameTarget& target) {
  if (target.wait_until_free) target.wait_until_free();
  device_.copy(target.memory[kAtomsPart], sum_.charges(), frame.bytes()[kAtomsPart]);
  device_.copy(target.memory[kValuesPart], map().values, frame.bytes()[kValuesPart]);
  write_mesh(frame, target.memory[kVerticesPart], target.memory[kTrianglesPart]);
  if (frame.rough && frame.rough->triangles > 0)
    rough_mesher_->write(static_cast<MeshVertex*>(target.memory[kRoughVerticesPart]),
                         static_cast<Triangle*>(target.memory[kRoughTrianglesPart]));
  if (frame.surface.vertices > 0) {
    surface_.vertices().copy_to(target.memory[kSurfaceVerticesPart]);
    surface_.triangles().copy_to(target.memory[kSurfaceTrianglesPart]);
  }
  if (frame.lines > 0) lines_.points().copy_to(target.memory[kLinesPart]);
}

void FrameMaker::write_mesh(const Frame& frame, void* vertices, void* triangles) {
  if (frame.mesh.triangles > 0) mesher_->write(static_cast<MeshVertex*>(vertices), static_cast<Triangle*>(triangles));
}

PartReader FrameMaker::keep(const Frame& frame) {
  std::array<std::shared_ptr<void>, kFrameParts> parts;
  FrameTarget target;
  for (int part = 0; part < kFrameParts; ++part)
    target.memory[part] = (parts[part] = device_.allocate(frame.bytes()[part])).get();
  write(frame, target);
  return [&device = device_, parts](FramePart part, Index offset, Index bytes, void* to) {
    device.copy(to, static_cast<const char*>(parts[part].get()) + offset, bytes);
  };
}

}  // namespace molvolt
