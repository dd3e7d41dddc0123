// These ops sort spheres into SphereCells without leaving the device. Spheres of negative radius are left out.
#pragma once

#include "compute/ops/atomics.hpp"
#include "compute/ops/sphere_cells.hpp"

namespace molvolt {

// A CellSort is what the four ops share, which run in the order below.
struct CellSort {
  SphereCells cells;  // only its geometry is read
  const Sphere* unsorted;
  int *in_cell, *in_column, *in_plane;  // counts, which start at 0
  int* starts;
  int* placed;  // the spheres' numbers by cell, in no order within one
  Sphere* sorted;
  int* numbers;

  MOLVOLT_HOST_DEVICE int column_of(const Vec3f& point) const {
    return cells.cell_along(0, point) * cells.shape.y + cells.cell_along(1, point);
  }
  MOLVOLT_HOST_DEVICE int cell_of(const Vec3f& point) const {
    return column_of(point) * cells.shape.z + cells.cell_along(2, point);
  }
};

struct CountInCells : CellSort {
  MOLVOLT_HOST_DEVICE void operator()(Index n) const {
    const Sphere sphere = unsorted[n];
    if (sphere.radius < 0) return;
    atomic_add(in_cell[cell_of(sphere.centre)], 1);
    atomic_add(in_column[column_of(sphere.centre)], 1);
    atomic_add(in_plane[cells.cell_along(0, sphere.centre)], 1);
  }
};

// An item is a column of cells. The counts of planes and columns spare a scan over all cells.
struct StartCells : CellSort {
  MOLVOLT_HOST_DEVICE void operator()(Index column) const {
    const Index plane = column / cells.shape.y;
    int start = 0;
    for (Index before = 0; before < plane; ++before) start += in_plane[before];
    for (Index before = plane * cells.shape.y; before < column; ++before) start += in_column[before];
    if (column == 0) starts[0] = 0;
    for (Index cell = column * cells.shape.z; cell < (column + 1) * cells.shape.z; ++cell)
      starts[cell + 1] = start += in_cell[cell];
  }
};

struct PlaceInCells : CellSort {
  MOLVOLT_HOST_DEVICE void operator()(Index n) const {
    if (unsorted[n].radius < 0) return;
    const int cell = cell_of(unsorted[n].centre);
    placed[starts[cell] + atomic_add(in_cell[cell], -1) - 1] = static_cast<int>(n);
  }
};

// It orders each cell by the spheres' numbers, so that every run gives the same bits.
struct OrderInCells : CellSort {
  MOLVOLT_HOST_DEVICE void operator()(Index n) const {
    if (unsorted[n].radius < 0) return;
    const int cell = cell_of(unsorted[n].centre);
    int place = starts[cell];
    for (int other = starts[cell]; other < starts[cell + 1]; ++other) place += placed[other] < n ? 1 : 0;
    sorted[place] = unsorted[n];
    numbers[place] = static_cast<int>(n);
  }
};

}  // namespace molvolt
