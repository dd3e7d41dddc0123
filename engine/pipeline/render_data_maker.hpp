#pragma once

#include <array>
#include <deque>
#include <functional>
#include <memory>
#include <optional>

#include "compute/analysis/line_tracer.hpp"
#include "compute/analysis/surface_maker.hpp"
#include "compute/field/field.hpp"
#include "engine/pipeline/render_data.hpp"

namespace molvolt {

// RenderMemory is where the device can write the parts of a RenderData: mapped OpenGL buffers, or memory on the host.
struct RenderMemory {
  std::array<void*, kRenderParts> memory{};
  RenderBytes capacity{};
  std::function<void()> wait_until_free;  // where the last reader may still be at work; else empty

  bool holds(const RenderBytes& bytes) const;
};

// A Painting gives the surface of some atoms other values than the potential.
struct Painting {
  SurfaceScale scale;
  Mask enclosed;
  std::function<void(std::span<SurfaceVertex>)> paint;
};

// A RenderDataMaker owns one structure's field, and makes the render data of its map, surface and field lines.
class RenderDataMaker {
 public:
  RenderDataMaker(Device& device, std::shared_ptr<const Structure> structure);

  Field& field() { return field_; }
  const Atoms& atoms() const { return atoms_; }
  // It uploads them to the field too. Those that are not present lose their charges and radii.
  void set_atoms(std::vector<PointCharge> atoms, const Mask& present = nullptr);

  // Shows other values on the field's grid in place of its map; null goes back to the field's own.
  void show(const float* values) { shown_ = values; }
  MapView map() const { return {shown_ != nullptr ? shown_ : field_.map().values(), field_.map().grid()}; }

  // Render data is made in three calls: plan, perhaps add_details, and write. This one sizes the map, and the
  // isosurfaces if there are levels.
  RenderData plan(const std::optional<IsoLevels>& levels);
  // Adds the rough mesh, the surface and the lines. If the map on show is a sum over pairs, the surface is coloured
  // from the charges, and else from the map.
  void add_details(RenderData& data, const AnalysisRequest& analysis, const FieldTask& task,
                   const std::optional<Painting>& painting);
  void write(const RenderData& data, const RenderMemory& target);
  void write_mesh(const RenderData& data, void* vertices, void* triangles);  // the isosurfaces alone
  PartReader keep(const RenderData& data);  // writes all parts to memory that the returned reader owns

  SurfaceMesh download_surface(const RenderData& data);

 private:
  MeshSize plan_rough(const IsoLevels& levels, Index triangles, Index wanted);
  std::span<const PointCharge> colouring_charges(const SurfaceMaker& surface);
  void add_surfaces(RenderData& data, const AnalysisRequest& analysis, const FieldTask& task,
                    const std::optional<Painting>& painting);
  void write_surfaces(const RenderData& data, void* vertices, void* triangles) const;

  Device& device_;
  std::shared_ptr<const Structure> structure_;
  Box bounds_ = bounding_box(structure_->positions);
  Atoms atoms_;
  Field field_;
  const float* shown_ = nullptr;
  std::unique_ptr<Mesher> mesher_, rough_mesher_;
  DeviceArray<float> rough_values_;
  std::deque<SurfaceMaker> surfaces_;
  std::optional<std::tuple<SurfaceSettings, std::vector<Mask>, Index>>
      last_full_;  // those surfaces, and their triangles
  LineTracer lines_;
  DeviceArray<PointCharge> dry_charges_;
};

}  // namespace molvolt
