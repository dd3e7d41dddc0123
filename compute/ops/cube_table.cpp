// Derives the marching-cubes table. On each face of the cube the surface cuts off the inside
// corners; neighbouring cells see the same face and cut it alike, so the mesh has no holes. The
// cuts join into loops, and each loop becomes a fan of triangles.
#include <algorithm>
#include <array>
#include <map>
#include <stdexcept>
#include <vector>

#include "compute/ops/marching_cubes.hpp"

namespace molvolt {
namespace {

int axis_bit(int axis) { return 4 >> (axis % 3); }

int edge_between(int a, int b) {
  const int axis = (a ^ b) == 4 ? 0 : (a ^ b) == 2 ? 1 : 2;
  return 8 * axis + (a & b);
}

// A face's corners, anticlockwise as seen from outside the cube.
std::array<int, 4> face_corners(int axis, bool far) {
  const int base = far ? axis_bit(axis) : 0;
  const int u = axis_bit(far ? axis + 1 : axis + 2);
  const int v = axis_bit(far ? axis + 2 : axis + 1);
  return {base, base | u, base | u | v, base | v};
}

// For each crossed edge, the edge at the other end of the cut that starts there.
std::map<int, int> cuts_of(unsigned corners) {
  std::map<int, int> cuts;
  for (int face = 0; face < 6; ++face) {
    const std::array<int, 4> ring = face_corners(face / 2, face % 2 == 1);
    const auto inside = [&](int place) { return (corners >> ring[place % 4] & 1) != 0; };
    const auto edge = [&](int place) { return edge_between(ring[place % 4], ring[(place + 1) % 4]); };
    for (int enter = 0; enter < 4; ++enter) {
      if (inside(enter) || !inside(enter + 1)) continue;
      int leave = enter + 1;
      while (inside(leave + 1)) ++leave;
      cuts[edge(enter)] = edge(leave);
    }
  }
  return cuts;
}

bool share_a_face(int a, int b) {
  for (int axis = 0; axis < 3; ++axis)
    if (axis != a / 8 && axis != b / 8 && ((a ^ b) & axis_bit(axis)) == 0) return true;
  return false;
}

// A diagonal that lay in a face could meet one from the next cell, and pinch the surface there.
void turn_to_clean_fan(std::vector<int>& loop) {
  for (std::size_t turn = 0; turn < loop.size(); ++turn) {
    if (std::none_of(loop.begin() + 2, loop.end() - 1, [&](int edge) { return share_a_face(loop.front(), edge); }))
      return;
    std::rotate(loop.begin(), loop.begin() + 1, loop.end());
  }
  throw std::logic_error("a marching-cubes loop has no clean fan");
}

CubeCase derive_case(unsigned corners) {
  CubeCase result{};
  std::map<int, int> cuts = cuts_of(corners);
  while (!cuts.empty()) {
    std::vector<int> loop;
    for (auto cut = cuts.extract(cuts.begin()); !cut.empty(); cut = cuts.extract(cut.mapped()))
      loop.push_back(cut.key());
    turn_to_clean_fan(loop);
    for (std::size_t i = 2; i < loop.size(); ++i) {
      if (result.triangle_count == CubeCase::kMaxTriangles) throw std::logic_error("too many triangles in a cell");
      std::ranges::copy(std::array{loop[0], loop[i - 1], loop[i]}, result.edge[result.triangle_count++]);
    }
  }
  return result;
}

}  // namespace

const CubeTable& cube_table() {
  static const CubeTable table = [] {
    CubeTable result{};
    for (unsigned corners = 0; corners < 256; ++corners) result.of[corners] = derive_case(corners);
    return result;
  }();
  return table;
}

}  // namespace molvolt
