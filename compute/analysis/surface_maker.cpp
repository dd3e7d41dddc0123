#include "compute/analysis/surface_maker.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "compute/field/accuracy.hpp"
#include "compute/ops/device_op.hpp"
#include "compute/topology/residue_kinds.hpp"

namespace molvolt {
namespace {

constexpr double kLeastGrowth = 1;  // Å

// The grid's points lie on multiples of the spacing, so that atoms that stand still keep their triangles.
Grid grid_around(const Box& box, double spacing) {
  constexpr double kMostPoints = 48e6, kCoarsest = 4;
  const Vec3d extent = box.high - box.low;
  while ((extent.x / spacing + 4) * (extent.y / spacing + 4) * (extent.z / spacing + 4) > kMostPoints) spacing *= 1.1;
  if (spacing > kCoarsest) throw std::runtime_error("the atoms lie too far apart for one surface; draw fewer of them");
  Grid grid{.spacing = {spacing, spacing, spacing}};
  for (int axis = 0; axis < 3; ++axis) {
    const double first = std::floor(box.low[axis] / spacing) - 1;
    grid.origin[axis] = first * spacing;
    grid.shape[axis] = static_cast<Index>(std::ceil(box.high[axis] / spacing) - first) + 2;
  }
  return grid;
}

// With any atoms that got no charges. Nothing, if that is all that the mask holds.
std::vector<int> water_left_out(const Structure& structure, const Mask& mask) {
  const std::vector<ResidueKind> kinds = residue_kinds(structure);
  std::vector<int> water;
  bool has_other = false;
  for (int i = 0; i < std::ssize(structure.atoms); ++i) {
    if (kinds[structure.atoms[i].residue] == ResidueKind::water || structure.is_outside_surface(i)) {
      water.push_back(i);
    } else if (holds(mask, i)) {
      has_other = true;
    }
  }
  return has_other ? water : std::vector<int>{};
}

Mask without(std::span<const int> water, const Mask& mask, std::size_t atoms) {
  std::vector<bool> solute = mask ? *mask : std::vector(atoms, true);
  for (const int atom : water) solute[atom] = false;
  return std::make_shared<const std::vector<bool>>(std::move(solute));
}

}  // namespace

SurfaceMaker::SurfaceMaker(Device& device, bool is_lit)
    : device_(device),
      is_lit_(is_lit),
      sorter_(device),
      small_probe_sorter_(device),
      mesher_(device.make_mesher()),
      distances_(device),
      mesh_(device),
      vertices_(device),
      triangles_(device) {}

void SurfaceMaker::shape(const Structure& structure, const Atoms& atoms, const Mask& mask,
                         const SurfaceSettings& settings, const Radii& radii) {
  const bool same = atoms == atoms_ && mask == mask_ && radii == radii_ &&
                    settings.probe_radius == settings_.probe_radius && settings.spacing == settings_.spacing;
  if (!same || settings != settings_) coloured_in_.reset();
  settings_ = settings;
  if (same) return;
  if (!atoms_ || mask != mask_ || atoms->size() != atoms_->size() || radii != radii_) {
    water_ = water_left_out(structure, mask);
    solute_ = without(water_, mask, structure.atoms.size());
  }
  atoms_.reset();  // until the surface is whole
  mask_ = mask;
  radii_ = radii;

  // Marching cubes needs distances on both sides of the surface, so the spheres grow even for a smaller probe.
  const double growth = std::max(settings.probe_radius, kLeastGrowth);
  std::vector<AtomSphere> spheres = radii ? spheres_of(*radii, *atoms, mask, growth) : std::vector<AtomSphere>{};
  if (spheres.empty()) spheres = spheres_of(structure, *atoms, solute_, growth);  // as of a box's water alone
  const SphereCells cells = sorter_.sort(spheres);
  const Grid grid = grid_ = grid_around(bounds_of(spheres), settings.spacing);
  const auto probe = static_cast<float>(growth);
  spacing_ = static_cast<float>(grid.spacing.x);
  const float cap = probe + 1.6F * spacing_;  // the normals look this far
  float* distances = distances_.resize(grid.points());
  device_.apply({Fill{distances, cap}}, grid.points());
  if (const auto spare = static_cast<float>(growth - settings.probe_radius); spare == 0) {
    device_.apply({FindDistances{cells, grid, cap, distances}}, grid.points());
  } else {
    for (AtomSphere& one : spheres) one.sphere.radius -= spare;
    device_.apply({FindDistances{small_probe_sorter_.sort(spheres), grid, cap, distances}}, grid.points());
    device_.apply({ExtendDistances{cells, grid, spare, settings.probe_radius == 0, distances}}, grid.points());
  }

  const MeshSize size = mesher_->count({distances, grid, {-1, probe}});
  mesh_.resize(size.vertices);
  triangles_.resize(size.triangles);
  if (size.triangles > 0) mesher_->write(mesh_.data(), triangles_.data());
  device_.apply(
      {DescribeVertices{mesh_.data(), cells, {distances, grid}, probe, vertices_.resize(size.vertices), is_lit_}},
      size.vertices);
  atoms_ = atoms;
}

void SurfaceMaker::colour(const MapView& map) {
  coloured_in_.reset();
  device_.apply({ColourFromMap{map, static_cast<float>(settings_.offset), vertices_.data()}}, vertices_.size());
}

void SurfaceMaker::paint(const std::function<void(std::span<SurfaceVertex>)>& on_host) {
  coloured_in_.reset();
  std::vector<SurfaceVertex> vertices = vertices_.download();
  on_host(vertices);
  if (!vertices.empty()) vertices_.upload(vertices);
}

std::optional<double> SurfaceMaker::colour_error(std::span<const PointCharge> charges, const PairPotential& potential) {
  const Index count = std::min<Index>(vertices_.size(), 256);
  std::vector<SurfaceVertex> samples(count);
  std::vector<Vec3d> points(count);
  for (Index n = 0; n < count; ++n) {
    device_.copy(&samples[n], vertices_.data() + n * vertices_.size() / count, sizeof(SurfaceVertex));
    points[n] = samples[n].outside(static_cast<float>(settings_.offset)).as<double>();
  }
  const std::vector<double> exact = exact_potentials(device_, charges, potential, points);
  Misfit misfit;
  for (Index n = 0; n < count; ++n)
    if (!std::isnan(exact[n])) misfit.add_point(samples[n].potential, exact[n]);
  return misfit.relative();
}

// As with a map, the first colouring for these settings is checked, and made more finely until it meets the accuracy.
// Returns false if no grade does.
bool SurfaceMaker::colour_by_levels(std::span<const PointCharge> charges, const PairPotential& potential,
                                    double accuracy) {
  const auto offset = static_cast<float>(settings_.offset);
  const auto margin = static_cast<Index>(std::ceil(offset / spacing_)) + 1;
  const Grid wider{grid_.shape + Vec3<Index>{2, 2, 2} * margin, grid_.point(-margin, -margin, -margin), grid_.spacing};
  MultilevelSum& levels = levels_ ? *levels_ : levels_.emplace(device_);
  const std::tuple subject{potential, accuracy, settings_};
  const bool is_checked = checked_ == subject;
  if (!is_checked) checked_.reset();
  for (grade_ = is_checked ? grade_ : 0; grade_ < kGrades.size(); ++grade_) {
    // Outside the atoms the potential is weaker, and the same error a larger share of it.
    if (5 * kGrades[grade_].error > accuracy) continue;
    levels.take(charges.data(), std::ssize(charges), coarsened(wider, std::max(1.0, 1.5 / spacing_)), potential,
                static_cast<int>(grade_));
    levels.sum_at(targets(), vertices_.size());
    if (is_checked || !is_wrong(colour_error(charges, potential), accuracy)) break;
  }
  checked_ = subject;
  return grade_ < kGrades.size();
}

void SurfaceMaker::colour(std::span<const PointCharge> charges, const PairPotential& potential,
                          const MethodSettings& method) {
  const Index count = std::ssize(charges);
  if (coloured_in_ == std::pair(potential, method)) return;
  if (method.method == Method::direct || count <= kMostAtomsColouredDirectly ||
      !colour_by_levels(charges, potential, method.accuracy))
    device_.apply({SumAtTargets{charges.data(), count, potential, targets()}}, vertices_.size());
  coloured_in_ = {potential, method};
}

}  // namespace molvolt
