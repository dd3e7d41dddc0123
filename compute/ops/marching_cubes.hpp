#pragma once

#include <cstdint>

#include "compute/core/mesh.hpp"

// Marching cubes (Lorensen and Cline, 1987), one row of the grid at a time as in Flying Edges
// (Schroeder, Maynard and Geveci, 2015): count each row, scan the counts, write each row. Vertices
// are shared, the order is the same on every device, and the scratch memory is per row.
namespace molvolt {

// A CubeCase lists the triangles in a cell, by the edges that their vertices lie on. A cell's corner c lies at (c >> 2
// & 1, c >> 1 & 1, c & 1). Its edge along `axis` that starts at corner c has the number 8 axis + c.
struct CubeCase {
  static constexpr int kMaxTriangles = 5;
  std::uint8_t triangle_count;
  std::uint8_t edge[kMaxTriangles][3];
};

struct CubeTable {
  CubeCase of[256];  // bit c is set where corner c is inside
};

const CubeTable& cube_table();

// RowCounts count the vertices and triangles of one row of the grid. A row owns the edges that start at its points, and
// the cells between it and the next rows.
struct RowCounts {
  std::uint32_t vertices[3];  // by the axis of their edge
  std::uint32_t triangles;

  MOLVOLT_HOST_DEVICE std::uint32_t all_vertices() const { return vertices[0] + vertices[1] + vertices[2]; }
  MOLVOLT_HOST_DEVICE RowCounts operator+(const RowCounts& b) const {
    return {{vertices[0] + b.vertices[0], vertices[1] + b.vertices[1], vertices[2] + b.vertices[2]},
            triangles + b.triangles};
  }
};

// Each row of the grid counts twice: the negative surface's rows come first, then the positive one's.
MOLVOLT_HOST_DEVICE Index mesh_rows(const Grid& grid) { return 2 * grid.shape.x * grid.shape.y; }

// `half` and `all` are the scanned counts after the first half of the rows, and after all of them.
inline MeshSize mesh_size(const RowCounts& half, const RowCounts& all) {
  return {.vertices = all.all_vertices(), .negative_triangles = half.triangles, .triangles = all.triangles};
}

// A MeshRow counts or writes the part of one isosurface that one row of the grid owns.
class MeshRow {
 public:
  MOLVOLT_HOST_DEVICE MeshRow(const MeshJob& job, const CubeTable& table, Index row)
      : job_(job), table_(table), row_(row), i_(row / job.grid.shape.y % job.grid.shape.x), j_(row % job.grid.shape.y) {
    const bool negative = row < mesh_rows(job.grid) / 2;
    sign_ = negative ? -1.0F : 1.0F;
    level_ = negative ? -job.levels.negative : job.levels.positive;
    // Past the grid's side a row stands in for its missing neighbour, so no edge there is crossed.
    step_x_ = i_ + 1 < job.grid.shape.x ? job.grid.plane_points() : 0;
    step_y_ = j_ + 1 < job.grid.shape.y ? job.grid.shape.z : 0;
    values_ = job.values + job.grid.offset(i_, j_, 0);
  }

  MOLVOLT_HOST_DEVICE RowCounts count() const {
    RowCounts counts{};
    unsigned corners = inside_at(0) << 1;
    for (Index k = 0; k < job_.grid.shape.z; ++k) {
      corners = next_corners(corners, k);
      if (corners == 0 || corners == 255) continue;
      MOLVOLT_UNROLL
      for (int axis = 0; axis < 3; ++axis) counts.vertices[axis] += crossed(corners, axis, 0);
      if (has_cell(k)) counts.triangles += table_.of[corners].triangle_count;
    }
    return counts;
  }

  // `before[row]` is the sum of the counts of all earlier rows; it has one entry past the last row.
  MOLVOLT_HOST_DEVICE void write(const RowCounts* before, MeshVertex* vertices, Triangle* triangles) const {
    std::uint32_t triangle = before[row_].triangles;
    if (before[row_ + 1].triangles == triangle && before[row_ + 1].all_vertices() == before[row_].all_vertices())
      return;

    // The number of the next vertex on each of the cell's edges that start in its lower face.
    std::uint32_t next[3][4];
    for (int side = 0; side < 4; ++side) {
      const Index row = row_ + (side >> 1 != 0 && step_x_ != 0 ? job_.grid.shape.y : 0) + (step_y_ != 0 ? side & 1 : 0);
      std::uint32_t first = before[row].all_vertices();
      for (int axis = 0; axis < 3; ++axis) {
        next[axis][side] = first;
        first += before[row + 1].vertices[axis] - before[row].vertices[axis];
      }
    }

    unsigned corners = inside_at(0) << 1;
    for (Index k = 0; k < job_.grid.shape.z; ++k) {
      corners = next_corners(corners, k);
      if (corners == 0 || corners == 255) continue;
      for (int axis = 0; axis < 3; ++axis)
        if (crossed(corners, axis, 0) != 0) vertices[next[axis][0]] = vertex(k, axis);
      const CubeCase& cell = table_.of[has_cell(k) ? corners : 0];
      for (int t = 0; t < cell.triangle_count; ++t, ++triangle) {
        for (int v = 0; v < 3; ++v) {
          const int axis = cell.edge[t][v] >> 3;
          const int corner = cell.edge[t][v] & 7;
          // An edge in the upper face comes after the one below it, if that is crossed.
          const unsigned skip = (corner & 1) != 0 ? crossed(corners, axis, corner - 1) : 0;
          triangles[triangle].vertex[v] = next[axis][corner >> 1] + skip;
        }
      }
      for (int axis = 0; axis < 3; ++axis)
        for (int side = 0; side < 4; ++side) next[axis][side] += crossed(corners, axis, 2 * side);
    }
  }

 private:
  MOLVOLT_HOST_DEVICE static unsigned crossed(unsigned corners, int axis, int corner) {
    return (corners >> corner ^ corners >> (corner | 4 >> axis)) & 1;
  }

  MOLVOLT_HOST_DEVICE unsigned inside(Index at) const { return sign_ * values_[at] > level_ ? 1 : 0; }

  // The four corners of a cell's lower face.
  MOLVOLT_HOST_DEVICE unsigned inside_at(Index k) const {
    return inside(k) | inside(k + step_y_) << 2 | inside(k + step_x_) << 4 | inside(k + step_x_ + step_y_) << 6;
  }

  // Cell k's corners, from those of cell k - 1.
  MOLVOLT_HOST_DEVICE unsigned next_corners(unsigned corners, Index k) const {
    return (corners >> 1 & 0x55) | inside_at(k + 1 < job_.grid.shape.z ? k + 1 : k) << 1;
  }

  MOLVOLT_HOST_DEVICE bool has_cell(Index k) const { return step_x_ != 0 && step_y_ != 0 && k + 1 < job_.grid.shape.z; }

  // By central differences, one-sided at the grid's faces.
  MOLVOLT_HOST_DEVICE Vec3f gradient(const Vec3<Index>& at) const {
    const Grid& grid = job_.grid;
    const Vec3<Index> stride{grid.plane_points(), grid.shape.z, 1};
    const float* value = job_.values + grid.offset(at.x, at.y, at.z);
    Vec3f result;
    MOLVOLT_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const int back = at[axis] > 0 ? 1 : 0;
      const int ahead = at[axis] + 1 < grid.shape[axis] ? 1 : 0;
      const float span = static_cast<float>(grid.spacing[axis]) * (back + ahead == 2 ? 2.0F : 1.0F);
      result[axis] = (value[ahead * stride[axis]] - value[-back * stride[axis]]) / span;
    }
    return result;
  }

  MOLVOLT_HOST_DEVICE MeshVertex vertex(Index k, int axis) const {
    const Vec3<Index> from{i_, j_, k};
    const Vec3<Index> to{i_ + (axis == 0 ? 1 : 0), j_ + (axis == 1 ? 1 : 0), k + (axis == 2 ? 1 : 0)};
    const float a = sign_ * values_[k];
    const float b = sign_ * job_.values[job_.grid.offset(to.x, to.y, to.z)];
    const float t = (level_ - a) / (b - a);
    const Vec3f start = job_.grid.point(from.x, from.y, from.z).as<float>();
    const Vec3f end = job_.grid.point(to.x, to.y, to.z).as<float>();
    return {start + (end - start) * t, (gradient(from) * (1 - t) + gradient(to) * t) * -sign_};
  }

  const MeshJob& job_;
  const CubeTable& table_;
  Index row_, i_, j_, step_x_, step_y_;
  const float* values_;
  float sign_, level_;
};

}  // namespace molvolt
