#pragma once

#include <functional>

#include "compute/analysis/request.hpp"
#include "compute/analysis/sphere_sorter.hpp"
#include "compute/core/method.hpp"
#include "compute/core/point_charges.hpp"
#include "compute/field/multilevel_sum.hpp"
#include "compute/ops/map_view.hpp"

namespace molvolt {

// A SurfaceMaker meshes and colours the solvent-excluded surface of some atoms, in a device's memory.
class SurfaceMaker {
 public:
  explicit SurfaceMaker(Device& device, bool is_lit = true);  // a surface that is only measured needs no light

  // Meshes the surface of the atoms in the mask, without the water unless that is all there is. Does nothing if all is
  // as it was. With a solver's radii, the surface is that solver's: of all the atoms that it gives a radius.
  void shape(const Structure& structure, const Atoms& atoms, const Mask& mask, const SurfaceSettings& settings,
             const Radii& radii = nullptr);

  // The atoms that the surface leaves out: water, and any that got no charges.
  std::span<const int> water() const { return water_; }

  void colour(const MapView& map);
  void paint(const std::function<void(std::span<SurfaceVertex>)>& on_host);  // with any values, in place of a potential
  // The charges must be those of the atoms that shape() was last given.
  void colour(std::span<const PointCharge> charges, const PairPotential& potential, const MethodSettings& method);

  MeshSize size() const { return {.vertices = vertices_.size(), .triangles = triangles_.size()}; }
  float spacing() const { return spacing_; }  // more than was asked for, around a large molecule
  const DeviceArray<SurfaceVertex>& vertices() const { return vertices_; }
  const DeviceArray<Triangle>& triangles() const { return triangles_; }

 private:
  Targets targets() const { return {.vertices = vertices_.data(), .offset = static_cast<float>(settings_.offset)}; }
  bool colour_by_levels(std::span<const PointCharge> charges, const PairPotential& potential, double accuracy);
  std::optional<double> colour_error(std::span<const PointCharge> charges, const PairPotential& potential);

  Device& device_;
  bool is_lit_;
  SphereSorter sorter_, small_probe_sorter_;
  std::unique_ptr<Mesher> mesher_;
  DeviceArray<float> distances_;
  DeviceArray<MeshVertex> mesh_;
  DeviceArray<SurfaceVertex> vertices_;
  DeviceArray<Triangle> triangles_;

  float spacing_ = 0;
  Atoms atoms_;
  Mask mask_, solute_;
  std::vector<int> water_;
  Radii radii_;
  SurfaceSettings settings_;
  Grid grid_{};
  std::optional<std::pair<PairPotential, MethodSettings>> coloured_in_;
  std::optional<MultilevelSum> levels_;
  std::optional<std::tuple<PairPotential, double, SurfaceSettings>> checked_;  // what grade_ has been checked for
  std::size_t grade_ = 0;
};

}  // namespace molvolt
