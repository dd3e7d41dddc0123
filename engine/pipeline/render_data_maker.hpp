#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>

#include "compute/analysis/line_tracer.hpp"
#include "compute/analysis/surface_maker.hpp"
#include "compute/field/field.hpp"
#include "engine/pipeline/render_data.hpp"

namespace molvolt {

// Memory that the device can write a frame to: mapped OpenGL buffers, or memory on the host.
struct RenderMemory {
  std::array<void*, kRenderParts> memory{};
  RenderBytes capacity{};
  std::function<void()> wait_until_free;  // where the last reader may still be at work; else empty

  bool holds(const RenderBytes& bytes) const;
};

// Makes frames of one structure.
class RenderDataMaker {
 public:
  RenderDataMaker(Device& device, std::shared_ptr<const Structure> structure);

  Field& field() { return field_; }
  const Atoms& atoms() const { return atoms_; }
  void set_atoms(std::vector<PointCharge> atoms);  // in the sum too

  // Other values on the sum's grid to make frames of; null goes back to the sum's.
  void show(const float* values) { shown_ = values; }
  MapView map() const { return {shown_ != nullptr ? shown_ : field_.map().values(), field_.map().grid()}; }

  // A frame of that map is sized, with isosurfaces if there are levels; perhaps dressed; and then written.
  RenderData plan(const std::optional<IsoLevels>& levels);
  // Adds the rough mesh, the surface and the lines. With a potential the surface is coloured from the charges, else
  // from the map.
  void add_details(RenderData& data, const AnalysisRequest& analysis, const FieldTask& task);
  void write(const RenderData& data, const RenderMemory& target);
  void write_mesh(const RenderData& data, void* vertices, void* triangles);  // that part alone
  PartReader keep(const RenderData& data);                                   // writes it to memory of the reader's own

  const SurfaceMaker& surface() const { return surface_; }

 private:
  MeshSize plan_rough(const IsoLevels& levels, Index triangles, Index wanted);

  Device& device_;
  std::shared_ptr<const Structure> structure_;
  Box bounds_ = bounding_box(structure_->positions);
  Atoms atoms_;
  Field field_;
  const float* shown_ = nullptr;
  std::unique_ptr<Mesher> mesher_, rough_mesher_;
  DeviceArray<float> rough_values_;
  SurfaceMaker surface_;
  LineTracer lines_;
};

}  // namespace molvolt
