#include "compute/analysis/patches.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "compute/analysis/persistence.hpp"
#include "compute/core/disjoint_sets.hpp"

namespace molvolt {
namespace {

// A Tabulator adds up a surface's vertices into regions, weighting each by its area.
class Tabulator {
 public:
  Tabulator(const Structure& structure, std::span<const SurfaceVertex> vertices, std::span<const Triangle> triangles)
      : structure_(structure), vertices_(vertices), areas_(vertex_areas(vertices, triangles)) {}

  std::span<const double> areas() const { return areas_; }
  double area() const { return std::reduce(areas_.begin(), areas_.end()); }
  int residue_of(int vertex) const { return structure_.atoms[vertices_[vertex].atom].residue; }

  // A region for each label that has an area. A vertex labelled -1 is in none.
  std::vector<Region> regions(const std::vector<int>& labels) const {
    std::vector<std::vector<int>> members(labels.empty() ? 0 : std::ranges::max(labels) + 1);
    for (int v = 0; v < std::ssize(labels); ++v)
      if (labels[v] >= 0 && areas_[v] > 0 && !std::isnan(vertices_[v].potential)) members[labels[v]].push_back(v);
    std::vector<Region> result;
    for (const std::vector<int>& vertices : members)
      if (!vertices.empty()) result.push_back(region_of(vertices));
    return result;
  }

 private:
  Region region_of(const std::vector<int>& members) const {
    Region region{.least = INFINITY, .most = -INFINITY, .vertex = members[0]};
    std::map<int, double> by_residue;
    Vec3d middle;
    for (const int v : members) {
      const SurfaceVertex& vertex = vertices_[v];
      region.area += areas_[v];
      region.mean += areas_[v] * vertex.potential;
      region.least = std::min<double>(region.least, vertex.potential);
      region.most = std::max<double>(region.most, vertex.potential);
      region.normal += vertex.normal.as<double>() * areas_[v];
      middle += vertex.position.as<double>() * areas_[v];
      by_residue[residue_of(v)] += areas_[v];
    }
    region.mean /= region.area;
    region.normal = region.normal * (1 / region.area);
    middle = middle * (1 / region.area);
    const auto from_middle = [&](int v) { return length(vertices_[v].position.as<double>() - middle); };
    region.centre = vertices_[std::ranges::min(members, {}, from_middle)].position.as<double>();
    for (const auto& [residue, area] : by_residue) region.residues.push_back(residue);
    std::ranges::stable_sort(region.residues, std::greater{}, [&](int residue) { return by_residue[residue]; });
    return region;
  }

  const Structure& structure_;
  std::span<const SurfaceVertex> vertices_;
  std::vector<double> areas_;
};

// Each vertex's patch, numbered from 0, by union and find.
std::vector<int> label_patches(std::span<const SurfaceVertex> vertices, std::span<const Triangle> triangles,
                               double level) {
  const auto side = [&](std::uint32_t v) {
    return vertices[v].potential > level ? 1 : vertices[v].potential < -level ? -1 : 0;
  };
  DisjointSets patches(vertices.size());
  for (const auto& [corners] : triangles) {
    for (int edge = 0; edge < 3; ++edge) {
      const std::uint32_t a = corners[edge];
      const std::uint32_t b = corners[(edge + 1) % 3];
      if (side(a) != 0 && side(a) == side(b)) patches.join(b, a);
    }
  }
  std::vector<int> labels(vertices.size(), -1);
  int count = 0;
  for (std::uint32_t v = 0; v < labels.size(); ++v) {
    if (side(v) == 0) continue;
    if (labels[patches.root(v)] < 0) labels[patches.root(v)] = count++;
    labels[v] = labels[patches.root(v)];
  }
  return labels;
}

}  // namespace

SurfaceTables tabulate(const Structure& structure, std::span<const SurfaceVertex> vertices,
                       std::span<const Triangle> triangles, double patch_level, const Mask& over) {
  const Tabulator tabulator(structure, vertices, triangles);
  std::vector<int> residues(vertices.size());
  for (int v = 0; v < std::ssize(residues); ++v) residues[v] = tabulator.residue_of(v);
  SurfaceTables tables{tabulator.area(), sum_surface(vertices, tabulator.areas(), patch_level, over),
                       tabulator.regions(residues), tabulator.regions(label_patches(vertices, triangles, patch_level))};
  std::erase_if(tables.patches, [](const Region& patch) { return patch.area < kLeastPatchArea; });
  std::ranges::sort(tables.patches, {},
                    [](const Region& patch) { return std::pair(patch.mean < 0, -patch.area * std::abs(patch.mean)); });
  find_persistence(tables.patches, vertices, triangles, patch_level);
  return tables;
}

SurfaceTotals sum_surface(std::span<const SurfaceVertex> vertices, std::span<const double> areas, double patch_level,
                          const Mask& over) {
  SurfaceTotals totals;
  for (std::size_t v = 0; v < vertices.size(); ++v) {
    const double potential = vertices[v].potential;
    if (std::isnan(potential) || !holds(over, vertices[v].atom)) continue;
    (potential > 0 ? totals.positive_integral : totals.negative_integral) += areas[v] * potential;
    if (std::abs(potential) > patch_level) (potential > 0 ? totals.positive_area : totals.negative_area) += areas[v];
  }
  return totals;
}

}  // namespace molvolt
