// The level is lowered from the strongest potential to zero, and the pieces beyond it grow and merge: a merge tree.
#include "compute/analysis/persistence.hpp"

#include <algorithm>
#include <cmath>

#include "compute/analysis/patches.hpp"
#include "compute/core/disjoint_sets.hpp"

namespace molvolt {
namespace {

// A patch that takes in, or loses, a piece of less than this share of its area is still the same patch.
constexpr double kLeastShareOfMerge = 0.2;

// An edge joins its two vertices at the weaker one's potential.
struct LevelEdge {
  float level;
  std::uint32_t weaker, stronger;
};

std::vector<LevelEdge> edges_by_level(std::span<const SurfaceVertex> vertices, std::span<const Triangle> triangles) {
  std::vector<LevelEdge> edges;
  for (const auto& [corners] : triangles) {
    for (int n = 0; n < 3; ++n) {
      const std::uint32_t a = corners[n], b = corners[(n + 1) % 3];
      const float first = vertices[a].potential, second = vertices[b].potential;
      if (a > b || !(first * second > 0)) continue;  // a closed surface has each edge twice
      edges.push_back(std::abs(first) < std::abs(second) ? LevelEdge{std::abs(first), a, b}
                                                         : LevelEdge{std::abs(second), b, a});
    }
  }
  std::ranges::sort(edges, std::greater{}, &LevelEdge::level);
  return edges;
}

class MergeTree {
 public:
  explicit MergeTree(std::span<const double> areas) : sets_(areas.size()) {
    pieces_.reserve(areas.size());
    for (const double area : areas) pieces_.push_back({area});
  }

  void follow(Region& patch, double level) {
    Piece& piece = pieces_[sets_.root(patch.vertex)];
    piece.patch = &patch;
    patch.highest_level = std::max(piece.since, level);
  }

  void join(const LevelEdge& edge) {
    std::uint32_t large = sets_.root(edge.stronger), small = sets_.root(edge.weaker);
    if (large == small) return;
    if (pieces_[large].area < pieces_[small].area) std::swap(large, small);
    Piece &kept = pieces_[large], &lost = pieces_[small];
    const bool is_merge = lost.area >= std::max(kLeastPatchArea, kLeastShareOfMerge * kept.area);
    end(lost, edge.level);
    if (is_merge) end(kept, edge.level);
    if (is_merge || kept.area < kLeastPatchArea) kept.since = edge.level;
    kept.area += lost.area;
    sets_.join(large, small);
  }

 private:
  struct Piece {
    double area;
    double since = 0;  // the level at which it became the patch that it is
    Region* patch = nullptr;
  };

  static void end(Piece& piece, double level) {
    if (piece.patch != nullptr) piece.patch->lowest_level = level;
    piece.patch = nullptr;
  }

  DisjointSets sets_;
  std::vector<Piece> pieces_;
};

}  // namespace

std::vector<double> vertex_areas(std::span<const SurfaceVertex> vertices, std::span<const Triangle> triangles) {
  std::vector<double> areas(vertices.size());
  for (const auto& [corners] : triangles) {
    const Vec3f first = vertices[corners[0]].position;
    const double area = length(cross(vertices[corners[1]].position - first, vertices[corners[2]].position - first)) / 2;
    for (const std::uint32_t corner : corners) areas[corner] += area / 3;
  }
  return areas;
}

void find_persistence(std::span<Region> patches, std::span<const SurfaceVertex> vertices,
                      std::span<const Triangle> triangles, double patch_level) {
  if (patches.empty()) return;
  MergeTree tree(vertex_areas(vertices, triangles));
  const std::vector<LevelEdge> edges = edges_by_level(vertices, triangles);
  auto edge = edges.begin();
  for (; edge != edges.end() && edge->level > patch_level; ++edge) tree.join(*edge);
  for (Region& patch : patches) tree.follow(patch, patch_level);
  for (; edge != edges.end(); ++edge) tree.join(*edge);
}

}  // namespace molvolt
